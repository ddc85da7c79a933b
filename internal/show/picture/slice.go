package picture

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A picture has two axes, so it shows a slice of a model: every other feature
// is held at one typical value.

// mostPoints is how many rows are drawn; more would hide the regions.
const mostPoints = 2000

// A sample is some of a source's rows: the encoded features, and then the label.
type sample struct {
	rows  [][]float64
	total int
}

// readSample draws evenly from a source that has the axes' features. A feature
// or a label that it lacks is NULL.
func readSample(m *model.Model, source stream.Source, x, y *axis) (s sample, err error) {
	names, specs := stream.NamesOf(source), append(slices.Clone(m.Features), m.Label)
	wanted := slices.DeleteFunc(append(m.Trees[0].Tested(), len(m.Features)), func(i int) bool {
		_, err := names.Find(specs[schema.ColumnOf(specs, i)].Name)
		return err != nil || i == x.number || i == y.number
	})
	binding, err := schema.Bind(names, specs, append(wanted, x.number, y.number))
	if err != nil {
		return s, err
	}
	random := rand.New(rand.NewPCG(0, 0))
	err = stream.Each(source, binding.Columns, func(values []value.Value) error {
		s.total++
		slot := len(s.rows)
		if slot < mostPoints {
			s.rows = append(s.rows, slices.Repeat([]float64{math.NaN()}, len(m.Features)+1))
		} else if slot = random.IntN(s.total); slot >= mostPoints {
			return nil
		}
		row := s.rows[slot]
		err := binding.Encode(values, row)
		for _, a := range []*axis{x, y} {
			if err == nil && specs[a.number].HasNoCategories() && row[a.number] == schema.Unseen {
				row[a.number], err = a.meet(values[slices.Index(binding.Features, a.number)], s.rows)
			}
		}
		return err
	})
	return s, err
}

// typical is the sample's median or commonest value of a feature. Without
// one, it is a value from the largest branch of the largest test on it.
func (s sample) typical(m *model.Model, feature int) float64 {
	isCategory := m.Features[feature].Kind == schema.Categorical
	var values []float64
	counts := map[float64]int{}
	for _, row := range s.rows {
		if x := row[feature]; x == x && !(isCategory && x == schema.Unseen) {
			values, counts[x] = append(values, x), counts[x]+1
		}
	}
	slices.Sort(values)
	if len(values) > 0 && isCategory {
		return slices.MaxFunc(values, func(a, b float64) int { return counts[a] - counts[b] })
	} else if len(values) > 0 {
		return values[len(values)/2]
	}

	var largest *model.Node
	for t, i := m.Trees[0], 1; i < len(t); i++ {
		if int(t[t[i].Parent].Feature) == feature && (largest == nil || t[i].Support > largest.Support) {
			largest = &t[i]
		}
	}
	switch when := &largest.When; {
	case len(when.Codes) > 0:
		return float64(when.Codes[0])
	case when.HasHigh() && when.Holds(math.Floor(when.High)):
		return math.Floor(when.High)
	case when.HasHigh():
		return when.High
	case when.HasLow():
		return max(math.Floor(when.Low)+1, math.Nextafter(when.Low, math.MaxFloat64))
	case when.HasNumbers():
		return 0
	}
	return math.NaN()
}

// A patch is the part of the plane that a node answers for.
type patch struct {
	node int
	x, y *model.Condition // nil for all values
}

// patches lists the nodes at which rows of the slice end, each after its parent.
func patches(t model.Tree, x, y *axis, held map[int]float64) []patch {
	var list []patch
	for node, region := range t.Regions() {
		isOutside := slices.ContainsFunc(region, func(b model.Bound) bool {
			value, isHeld := held[b.Feature]
			return isHeld && !b.Holds(value)
		})
		if isOutside {
			continue
		}
		region = slices.Clone(region)
		area := patch{node, region.On(x.number), region.On(y.number)}
		switch feature := int(t[node].Feature); feature {
		case model.None:
		case x.number:
			area.x = x.withoutBranch(t, node, area.x)
		case y.number:
			area.y = y.withoutBranch(t, node, area.y)
		default:
			if hasBranch(t, node, held[feature]) {
				continue
			}
		}
		list = append(list, area)
	}
	slices.Reverse(list)
	return list
}

func hasBranch(t model.Tree, node int, x float64) bool {
	for child := range t.Children(node) {
		if t[child].When.Holds(x) {
			return true
		}
	}
	return false
}

// withoutBranch is the values within a condition that stop at a split on the axis.
func (a *axis) withoutBranch(t model.Tree, node int, within *model.Condition) *model.Condition {
	if a.Cuts != nil { // an interval that no row had has no branch, and its neighbours are drawn over the rest
		return within
	}
	stopping := &model.Condition{}
	for code := range a.Categories {
		if x := float64(code); (within == nil || within.Holds(x)) && !hasBranch(t, node, x) {
			stopping.Codes = append(stopping.Codes, int32(code))
		}
	}
	return stopping
}

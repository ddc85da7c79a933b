package ranges

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// The scale is a product of steps, which are added one at a time while one explains the sizes of the errors beyond
// luck. Sizes are compared by their square roots, whose mean is steady even where the errors have long tails.
const (
	mostSteps = 40
	mostBins  = 16
	// rate is the part of each step that is taken, which leaves room for its neighbours.
	rate = 0.6
	// fewRows on one side of a step, or fewer, cannot show their scale.
	fewRows = 10
)

// A fitting has what the steps so far leave of each answer's error.
type fitting struct {
	answers        []evaluate.Answer
	roots, weights []float64 // the weights have a mean of 1
	columns        []column
	inflation      float64
}

// A column is one feature of the answers, in bins. NULL has the last bin.
type column struct {
	feature int
	bins    []uint16
	// values has the code of each bin of a category, or the least number of each bin.
	values     []float64
	isCategory bool
}

func newFitting(answers []evaluate.Answer, s Settings, unit float64) *fitting {
	f, total := &fitting{answers: answers, inflation: s.Inflation}, 0.0
	for _, a := range answers {
		total += a.Weight
	}
	for _, a := range answers {
		f.roots = append(f.roots, math.Sqrt(math.Abs(a.Actual-a.Prediction)/unit))
		f.weights = append(f.weights, a.Weight/total*float64(len(answers)))
	}
	f.columns = append(f.columns, newColumn(answers, model.None, false))
	for _, feature := range s.Testable {
		f.columns = append(f.columns, newColumn(answers, feature, s.Features[feature].Kind == schema.Categorical))
	}
	return f
}

func newColumn(answers []evaluate.Answer, feature int, isCategory bool) column {
	cells := make([]float64, len(answers))
	for i, a := range answers {
		if cells[i] = a.Prediction; feature != model.None {
			cells[i] = a.Row[feature]
		}
	}
	c := column{feature: feature, isCategory: isCategory, bins: make([]uint16, len(cells))}
	sorted := slices.DeleteFunc(slices.Clone(cells), math.IsNaN)
	slices.Sort(sorted)
	if c.values = slices.Compact(slices.Clone(sorted)); !isCategory && len(c.values) > mostBins {
		// The second value has a bin too, so that a column that is mostly 0 can be parted from the rest.
		c.values = c.values[:2]
		for bin := 1; bin < mostBins; bin++ {
			c.values = append(c.values, max(c.values[1], sorted[bin*len(sorted)/mostBins]))
		}
		c.values = slices.Compact(c.values)
	}
	for i, x := range cells {
		bin, isLeast := slices.BinarySearch(c.values, x)
		if math.IsNaN(x) {
			bin = len(c.values)
		} else if !isLeast {
			bin--
		}
		c.bins[i] = uint16(bin)
	}
	return c
}

// A total sums the roots of some answers.
type total struct{ weight, sum float64 }

func (t total) plus(other total) total  { return total{t.weight + other.weight, t.sum + other.sum} }
func (t total) minus(other total) total { return total{t.weight - other.weight, t.sum - other.sum} }

// explained is the part of the squared roots that their mean accounts for.
func (t total) explained() float64 { return t.sum * t.sum / max(t.weight, math.SmallestNonzeroFloat64) }

// A candidate is a step without its factors.
type candidate struct {
	model.RangeStep
	yes, no, null total
	surplus       float64 // of its χ² over what luck gives
}

// steps returns the steps that explain the sizes of some of the errors.
func (f *fitting) steps(takes func(miss float64) bool) (steps []model.RangeStep) {
	var rows []int
	for i, a := range f.answers {
		if takes(a.Actual - a.Prediction) {
			rows = append(rows, i)
		}
	}
	for len(steps) < mostSteps {
		all, noise := f.measure(rows)
		var best candidate
		for i := 0; i < len(f.columns) && noise > 0; i++ {
			if c := f.bestStep(&f.columns[i], rows, all, noise); c.surplus > best.surplus {
				best = c
			}
		}
		if best.surplus == 0 {
			break
		}
		step := best.RangeStep
		step.Yes, step.No, step.Null = factor(best.yes, all), factor(best.no, all), factor(best.null, all)
		for _, i := range rows {
			f.roots[i] /= math.Sqrt(step.Factor(f.answers[i].Row, f.answers[i].Prediction))
		}
		steps = append(steps, step)
	}
	return steps
}

// measure returns the rows' total, and how much of the squares one parting of them explains by luck.
func (f *fitting) measure(rows []int) (all total, noise float64) {
	for _, i := range rows {
		all = all.plus(total{f.weights[i], f.weights[i] * f.roots[i]})
	}
	for _, i := range rows {
		deviation := f.weights[i] * (f.roots[i] - all.sum/all.weight)
		noise += deviation * deviation / all.weight
	}
	const rounding = 1e-12
	return all, max(noise*f.inflation, rounding*all.explained())
}

// factor moves a part's scale towards its own errors, the less so the fewer they are.
func factor(part, all total) float32 {
	const priorRows = 5
	root := 1 + rate*((part.sum/(all.sum/all.weight)+priorRows)/(part.weight+priorRows)-1)
	return float32(root * root)
}

func (f *fitting) bestStep(c *column, rows []int, all total, noise float64) (best candidate) {
	totals := make([]total, len(c.values)+1)
	for _, i := range rows {
		t := &totals[c.bins[i]]
		t.weight, t.sum = t.weight+f.weights[i], t.sum+f.weights[i]*f.roots[i]
	}
	// The prediction is the likeliest to matter, so it does not pay for the choice among the features.
	luck, order, null := 6.0, ints.UpTo(len(c.values)), totals[len(c.values)]
	if c.feature != model.None {
		luck += 2 * math.Log(float64(len(f.columns)))
	}
	if c.isCategory {
		order = slices.DeleteFunc(order, func(bin int) bool { return totals[bin].weight == 0 })
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(totals[b].sum/totals[b].weight, totals[a].sum/totals[a].weight) })
		luck += float64(max(0, len(order)-2))
	}
	passing, yes := 0, total{}
	for i, bin := range order {
		yes = yes.plus(totals[bin])
		no, isLast := all.minus(null).minus(yes), i == len(order)-1
		surplus := (yes.explained()+null.explained()-all.explained())/noise - luck
		fewest := min(yes.weight, null.weight)
		if !isLast { // where the step parts more than NULL from the rest
			surplus, fewest = surplus+no.explained()/noise, min(yes.weight, no.weight)
		}
		if fewest > fewRows && surplus > best.surplus {
			best, passing = candidate{model.RangeStep{Feature: c.feature, Limit: math.MaxFloat64}, yes, no, null, surplus}, i+1
		}
	}
	if c.isCategory {
		for _, bin := range slices.Sorted(slices.Values(order[:passing])) {
			best.Codes = append(best.Codes, int32(c.values[bin]))
		}
	} else if passing < len(order) {
		best.Limit = c.values[passing]
	}
	return best
}

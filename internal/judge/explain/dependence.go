package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// mostValues is how many values of a feature are tried.
const mostValues = 50

// A Point is the mean answer when a feature is given one value in every row.
type Point struct {
	Value   value.Value
	Encoded float64
	Support float64   // of the rows that have the value, or are nearest to it
	Answers []float64 // each class's probability, or the number
}

// Dependence is the partial dependence on a feature that the rows hold, in the order of its values.
// What is derived from a column follows it.
func (r *Background) Dependence(ctx context.Context, threads, feature int) ([]Point, error) {
	following := slices.DeleteFunc(schema.Derivations(r.model.Features, r.model.Tested), func(d *schema.Derivation) bool { return d.Column != feature })
	return r.dependence(ctx, threads, feature, following)
}

// Trend is Dependence, but what is derived from the column stays as it is in each row.
func (r *Background) Trend(ctx context.Context, threads, feature int) ([]Point, error) {
	return r.dependence(ctx, threads, feature, nil)
}

func (r *Background) dependence(ctx context.Context, threads, feature int, following []*schema.Derivation) (points []Point, err error) {
	points = r.grid(feature)
	varied, settings := []int{feature}, make([][]float64, len(points))
	for _, d := range following {
		varied = append(varied, ints.UpTo(d.First + d.Size)[d.First:]...)
	}
	for i := range points {
		settings[i] = make([]float64, len(r.model.Features))
		settings[i][feature] = points[i].Encoded
		for _, d := range following {
			d.Fill(settings[i], &points[i].Value)
		}
	}
	f := &r.model.Features[feature]
	part, isPart := derive.FormOf(f).(derive.Part)
	// What moves with a part of a date differs from row to row, and so does whether the date is NULL.
	dependsOnRow := isPart && (!part.IsFree() || slices.ContainsFunc(points, func(p Point) bool { return math.IsNaN(p.Encoded) }))
	if !dependsOnRow {
		if sweep := r.model.NewSweep(varied, settings); sweep != nil {
			return points, r.sweep(ctx, threads, sweep, points)
		}
	}
	for i := 0; err == nil && i < len(points); i++ {
		work.Phase(ctx, fmt.Sprintf("trying value %d of %d", i+1, len(points)))
		points[i].Answers, err = r.meanAnswers(ctx, threads, func(row []float64) {
			if isPart {
				derive.SetPart(row, f, points[i].Encoded, r.model.Forecast != nil)
				return
			}
			for _, feature := range varied {
				row[feature] = settings[i][feature]
			}
		})
	}
	return points, err
}

// grid chooses the values to try. NULL is one of them if some row has it.
func (r *Background) grid(feature int) []Point {
	f, column := &r.model.Features[feature], slices.Index(r.features, feature)
	supports, null := map[float64]float64{}, Point{Encoded: math.NaN()}
	for i, weight := range r.weights {
		if x := r.at(i, column); x == x {
			supports[x] += weight
		} else {
			null.Support += weight
		}
	}
	var points []Point
	if null.Support > 0 {
		points = append(points, null)
	}
	values, room := slices.Sorted(maps.Keys(supports)), mostValues-len(points)
	if len(values) > room && f.Kind == schema.Categorical {
		slices.SortStableFunc(values, func(a, b float64) int { return cmp.Compare(supports[b], supports[a]) })
		values = values[:room]
	} else if len(values) > room {
		values, supports = quantiles(values, supports, room)
	}
	areWhole := !slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) || math.Abs(x) > 1<<53 })
	for _, x := range values {
		p := Point{Encoded: x, Support: supports[x]}
		switch {
		case f.Kind == schema.Categorical && x < 0 && r.unseen == nil: // rows that were only Set
			p.Value = value.Text("any new value")
		case f.Kind == schema.Categorical && x < 0:
			p.Value, p.Encoded = r.unseen[int(schema.Unseen-x)], schema.Unseen
		case f.Kind == schema.Numeric && areWhole && !f.IsClock():
			p.Value = value.Int(int64(x))
		default:
			p.Value = f.Decode(x)
		}
		points = append(points, p)
	}
	slices.SortStableFunc(points, func(a, b Point) int {
		if f.Derivation != nil { // as Monday comes before Friday
			return cmp.Compare(a.Encoded, b.Encoded)
		}
		return value.Compare(a.Value, b.Value)
	})
	return points
}

// quantiles takes the middle value of each of n equal parts of the rows, and
// gives each row's weight to the nearest of those.
func quantiles(values []float64, supports map[float64]float64, n int) (chosen []float64, nearest map[float64]float64) {
	total, below, passed := 0.0, 0.0, 0.0
	for _, x := range values {
		total += supports[x]
	}
	for _, x := range values {
		below += supports[x]
		if reached := math.Floor(below/total*float64(n) + 0.5); reached > passed {
			chosen, passed = append(chosen, x), reached
		}
	}
	nearest, i := map[float64]float64{}, 0
	for _, x := range values {
		for i+1 < len(chosen) && x > info.Midpoint(chosen[i], chosen[i+1]) {
			i++
		}
		nearest[chosen[i]] += supports[x]
	}
	return chosen, nearest
}

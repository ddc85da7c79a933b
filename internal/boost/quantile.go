package boost

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Quantile is the pinball loss, whose best answer has that share of the labels
// below it. At 0.5 it is half the absolute error.
type Quantile float64

func (Quantile) Link() model.Link                                           { return model.Identity }
func (Quantile) bounds(*Table, *state, []int32) (gradient, hessian float64) { return 1, 1 }

func (q Quantile) start(t *Table, rows []int32) []float64 {
	return []float64{q.OfErrors(t, rows, func(int) float64 { return 0 })}
}

func (q Quantile) Of(t *Table, row int32, scores []float64) float64 {
	miss := t.labels[row] - scores[0]
	return max(float64(q)*miss, (float64(q)-1)*miss)
}

func (q Quantile) derive(t *Table, s *state, _ int, rows []int32, out []derivatives) {
	for i, row := range rows {
		out[i] = derivatives{-float64(q), 1}
		if s.scores[0][row] > t.labels[row] {
			out[i].gradient++
		}
	}
}

func (q Quantile) refit(t *Table, scores []float64, rows []int32) float64 {
	return q.OfErrors(t, rows, func(i int) float64 { return scores[rows[i]] })
}

// OfErrors is the quantile of the rows' labels less their scores. Between two
// errors it is interpolated, as if a row of weight 3 were three rows.
func (q Quantile) OfErrors(t *Table, rows []int32, score func(i int) float64) float64 {
	errors, total := make([]weighed, len(rows)), int64(0)
	one := max(1, int64(math.Round(t.rowSupport/t.unitSupport)))
	for i, row := range rows {
		errors[i] = weighed{t.labels[row] - score(i), 1}
		if t.units != nil {
			errors[i].units = int64(t.units[row])
		}
		total += errors[i].units
	}
	place := float64(q) * float64(max(0, total-one))
	below := int64(place) / one * one
	low, high := selectAt(errors, below+min(one, total)/2), selectAt(errors, min(below+one+one/2, total-1))
	return low + (high-low)*(place-float64(below))/float64(one)
}

type weighed struct {
	x     float64
	units int64
}

// selectAt is the x that has that many units below it. It is quickselect, and reorders list.
func selectAt(list []weighed, units int64) float64 {
	for round := uint64(0); ; round++ {
		pivot := list[data.Mix(round, 0)%uint64(len(list))].x
		less, more, lessUnits, equalUnits := 0, len(list), int64(0), int64(0)
		for i := 0; i < more; {
			switch item := list[i]; {
			case item.x < pivot:
				list[i], list[less] = list[less], item
				i, less, lessUnits = i+1, less+1, lessUnits+item.units
			case item.x > pivot:
				more--
				list[i], list[more] = list[more], item
			default:
				i, equalUnits = i+1, equalUnits+item.units
			}
		}
		switch {
		case units < lessUnits:
			list = list[:less]
		case units < lessUnits+equalUnits || more == len(list):
			return pivot
		default:
			list, units = list[more:], units-lessUnits-equalUnits
		}
	}
}

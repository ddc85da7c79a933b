package boost

import (
	"iter"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Quantile is the pinball loss, whose best answer has that share of the labels
// below it. At 0.5 it is half the absolute error.
type Quantile float64

func (Quantile) Link() model.Link                                           { return model.Identity }
func (Quantile) bounds(*Table, *state, []int32) (gradient, hessian float64) { return 1, 1 }

func (q Quantile) start(t *Table, fitted parts) []float64 {
	return []float64{q.refit(t, func(yield func([]weighed) bool) {
		for part, rows := range fitted {
			if !yield(part.errorsOf(rows, func(int) float64 { return 0 })) {
				return
			}
		}
	})}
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

// OfErrors is the quantile of the rows' labels less their scores.
func (q Quantile) OfErrors(t *Table, rows []int32, score func(i int) float64) float64 {
	return q.refit(t, slices.Values([][]weighed{t.errorsOf(rows, score)}))
}

// residuals are errors, a list at a time. They can be gone through again.
type residuals = iter.Seq[[]weighed]

type weighed struct {
	x     float64
	units int64
}

func (t *Table) errorsOf(rows []int32, score func(i int) float64) []weighed {
	errors := make([]weighed, len(rows))
	for i, row := range rows {
		errors[i] = weighed{t.labels[row] - score(i), 1}
		if t.units != nil {
			errors[i].units = int64(t.units[row])
		}
	}
	return errors
}

// refit interpolates between two errors, as if a row of weight 3 were three rows.
func (q Quantile) refit(t *Table, errors residuals) float64 {
	one, total := max(1, int64(math.Round(t.weighing.Unit/t.unitSupport))), int64(0)
	for list := range errors {
		for _, e := range list {
			total += e.units
		}
	}
	place := float64(q) * float64(max(0, total-one))
	below := int64(place) / one * one
	find := func(units int64) float64 { return selectAmong(errors, units) }
	if t.file == nil {
		list := slices.Collect(errors)[0]
		find = func(units int64) float64 { return selectAt(list, units) + 0 }
	}
	low, high := find(below+min(one, total)/2), find(min(below+one+one/2, total-1))
	return low + (high-low)*(place-float64(below))/float64(one)
}

// selectAmong is selectAt for errors that need not fit in memory. Each pass learns
// more of the answer's leading bits, until the errors that have those are few.
func selectAmong(errors residuals, units int64) float64 {
	const mostKept, digitBits = 1 << 15, 8
	prefix, known := uint64(0), 0
	for {
		var byDigit [1 << digitBits]int64
		var kept []weighed
		for list := range errors {
			for _, e := range list {
				if key := data.OrderedBits(e.x + 0); known == 0 || key>>(64-known) == prefix {
					byDigit[key<<known>>(64-digitBits)] += e.units
					if len(kept) <= mostKept {
						kept = append(kept, e)
					}
				}
			}
		}
		if len(kept) <= mostKept || known == 64 {
			return selectAt(kept, units) + 0
		}
		digit := 0
		for ; units >= byDigit[digit]; digit++ {
			units -= byDigit[digit]
		}
		prefix, known = prefix<<digitBits|uint64(digit), known+digitBits
	}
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

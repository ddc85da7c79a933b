package boost

import (
	"iter"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

// residuals are errors, a list at a time, which is reused. They can be gone through again.
type residuals = iter.Seq[[]weighed]

// weighed is a row's error, and its support in the table's units.
type weighed struct {
	x     float64
	units int64
}

const weighedBytes = 16

func (t *targets) errorOf(row int32, score float64) weighed {
	return weighed{t.labels[row] - score, int64(atOr1(t.units, row))}
}

// errorsFrom are the labels of some rows, less a constant.
func errorsFrom(constant float64, all parts) residuals {
	return func(yield func([]weighed) bool) {
		var list []weighed
		for t, rows := range all {
			list = list[:0]
			for _, row := range rows {
				list = append(list, t.errorOf(row, constant))
			}
			if !yield(list) {
				return
			}
		}
	}
}

// A ranking finds errors by their rank, as if a row of weight 3 were three rows.
type ranking struct {
	rowUnits, allUnits int64
	find               func(unitsBelow int64) float64
}

// rank copies the errors if there is memory for them. If not, each find passes over them several times.
func (t *table) rank(errors residuals) ranking {
	r := ranking{rowUnits: max(1, int64(t.weighing.Unit/t.unitSupport+0.5))}
	var kept []weighed
	count := 0
	for list := range errors {
		for _, e := range list {
			r.allUnits += e.units
		}
		count += len(list)
		if count <= t.mostRanked {
			kept = append(kept, list...)
		}
	}
	r.find = func(units int64) float64 { return selectAt(kept, units) + 0 }
	if count > t.mostRanked {
		r.find = func(units int64) float64 { return selectAmong(errors, units) }
	}
	return r
}

// rows is how many rows the errors count for.
func (r ranking) rows() float64 { return float64(r.allUnits) / float64(r.rowUnits) }

// quantile interpolates between two errors.
func (r ranking) quantile(share float64) float64 {
	one := r.rowUnits
	place := share * float64(max(0, r.allUnits-one))
	below := int64(place) / one * one
	low, high := r.find(below+min(one, r.allUnits)/2), r.find(min(below+one+one/2, r.allUnits-1))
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
				if key := ints.OrderedBits(e.x + 0); known == 0 || key>>(64-known) == prefix {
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
		pivot := list[ints.Mix(round, 0)%uint64(len(list))].x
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

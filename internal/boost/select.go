package boost

import (
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// residuals are errors, a list at a time. They can be gone through again.
type residuals = iter.Seq[[]weighed]

// weighed is a row's error, and its support in the table's units.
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

// errorsFrom are the labels of some rows, less a constant.
func errorsFrom(constant float64, rows parts) residuals {
	return func(yield func([]weighed) bool) {
		for t, some := range rows {
			if !yield(t.errorsOf(some, func(int) float64 { return constant })) {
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

func (t *Table) rank(errors residuals) ranking {
	r := ranking{rowUnits: max(1, int64(t.weighing.Unit/t.unitSupport+0.5))}
	r.find = func(units int64) float64 { return selectAmong(errors, units) }
	if t.file == nil {
		list := slices.Collect(errors)[0]
		errors = slices.Values([][]weighed{list})
		r.find = func(units int64) float64 { return selectAt(list, units) + 0 }
	}
	for list := range errors {
		for _, e := range list {
			r.allUnits += e.units
		}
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

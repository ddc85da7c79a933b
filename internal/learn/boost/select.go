package boost

import (
	"iter"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// residuals are errors, a list at a time, which is reused. They can be gone through again.
type residuals = iter.Seq[[]weighed]

// weighed is a row's error, and its support in the table's units.
type weighed = info.Weighted

const weighedBytes = 16

func (t *targets) residualOf(row int32, score float64) weighed {
	return weighed{X: t.labels[row] - score, Units: int64(atOr1(t.units, row))}
}

// residualsFrom are the labels of some rows, less a constant.
func residualsFrom(constant float64, all parts) residuals {
	return func(yield func([]weighed) bool) {
		var list []weighed
		for t, rows := range all {
			list = list[:0]
			for _, row := range rows {
				list = append(list, t.residualOf(row, constant))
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
			r.allUnits += e.Units
		}
		count += len(list)
		if count <= t.mostRanked {
			kept = append(kept, list...)
		}
	}
	r.find = func(units int64) float64 { return info.Select(kept, units) + 0 }
	if count > t.mostRanked {
		r.find = func(units int64) float64 { return info.SelectStreaming(errors, units) }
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

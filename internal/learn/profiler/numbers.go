package profiler

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A weighted is a number, and how much of a column has it.
type weighted struct{ x, weight float64 }

// valuesAt lists the sample's numbers, ascending. Rows that differ only in weight are one pick, so it takes weights only from single rows.
func valuesAt(sample []pick, cells, weights *spill.Numbers) []weighted {
	values := make([]weighted, 0, len(sample))
	var cursor, weightCursor spill.Cursor
	for _, p := range sample {
		v := weighted{cursor.At(cells, p.row), float64(p.times)}
		if weights != nil && p.times == 1 {
			v.weight = weightCursor.At(weights, p.row)
		}
		if !math.IsNaN(v.x) {
			values = append(values, v)
		}
	}
	slices.SortFunc(values, func(a, b weighted) int {
		if a.x < b.x {
			return -1
		} else if a.x > b.x {
			return 1
		}
		return 0
	})
	return values
}

// placeOf is the first of some ascending values at which a share of their weight is reached.
func placeOf(values []weighted, share float64) int {
	total, below := 0.0, 0.0
	for _, v := range values {
		total += v.weight
	}
	for i, v := range values {
		if below += v.weight; below >= share*total {
			return i
		}
	}
	return len(values) - 1
}

func quantileOf(values []weighted, share float64) float64 { return values[placeOf(values, share)].x }

// spanOf is the least and the greatest number.
func spanOf(cells *spill.Numbers) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, numbers := range cells.All() {
		for _, x := range numbers {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// meanOf sums in 128 bits of fixed point, which gives the same bits in any order.
func meanOf(labels, weights *spill.Numbers) float64 {
	low, high := spanOf(labels)
	heaviest, halfSpan := 1.0, high/2-low/2
	if halfSpan == 0 {
		return low
	} else if weights != nil {
		_, heaviest = spanOf(weights)
	}
	var sum, total wide
	for chunk := range spill.Zip(labels, weights) {
		for i, x := range chunk[0] {
			weight := 1.0
			if weights != nil {
				weight = chunk[1][i] / heaviest
			}
			sum.add(weight * ((x/2 - low/2) / halfSpan))
			total.add(weight)
		}
	}
	share := sum.float() / total.float()
	return low*(1-share) + high*share
}

// A wide is a sum of numbers from 0 to 1.
type wide struct{ high, low uint64 }

func (w *wide) add(x float64) {
	var carry uint64
	w.low, carry = bits.Add64(w.low, uint64(int64(x*(1<<62))), 0)
	w.high += carry
}

func (w *wide) float() float64 { return float64(w.high)*(1<<64) + float64(w.low) }

package profiler

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/radix"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A weighted is a number, and how much of a column has it.
type weighted struct{ x, weight float64 }

// valuesAt returns a column's numbers in the sampled rows, ascending and without NULLs.
// On a wide, short table this sorting is much of the training time.
func valuesAt(sample []pick, cells *spill.Numbers) []weighted {
	values, sorted := make([]weighted, 0, len(sample)), make([]weighted, 0, len(sample))
	sorter := radix.Sorter{Keys: make([]uint64, 0, len(sample))}
	var cursor spill.Cursor
	for _, p := range sample {
		if x := cursor.At(cells, p.row); !math.IsNaN(x) {
			values, sorter.Keys = append(values, weighted{x, float64(p.times)}), append(sorter.Keys, ints.OrderedBits(x))
		}
	}
	for _, entry := range sorter.Sort() {
		sorted = append(sorted, values[entry.Row])
	}
	return sorted
}

// cutPoints returns the quantiles that cut values into parts of equal weight: the median
// for 2 parts, and the deciles for 10. values must be ascending and not empty.
func cutPoints(values []weighted, parts int) []float64 {
	total := 0.0
	for _, v := range values {
		total += v.weight
	}
	var found []float64
	i, weightSoFar := 0, values[0].weight
	for part := 1; part < parts; part++ {
		for i+1 < len(values) && weightSoFar < float64(part)/float64(parts)*total {
			i++
			weightSoFar += values[i].weight
		}
		found = append(found, values[i].x)
	}
	return found
}

// quantileOf returns the least number at which a share of a column's numbers, which are that many, is reached.
func quantileOf(cells *spill.Numbers, share float64, count int) float64 {
	return info.SelectStreaming(func(yield func([]info.Weighted) bool) {
		var list []info.Weighted
		for _, numbers := range cells.All() {
			list = list[:0]
			for _, x := range numbers {
				if !math.IsNaN(x) {
					list = append(list, info.Weighted{X: x, Units: 1})
				}
			}
			if !yield(list) {
				return
			}
		}
	}, int64(math.Ceil(share*float64(count)))-1)
}

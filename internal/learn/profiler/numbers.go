package profiler

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A weighted is a number, and how much of a column has it.
type weighted struct{ x, weight float64 }

// valuesAt returns a column's numbers in the sampled rows, ascending and without NULLs. It uses the
// tree learner's radix sort, because on a wide, short table this sorting is much of the training time.
func valuesAt(sample []pick, cells *spill.Numbers) []weighted {
	picked := dataset.Column{Feature: schema.Feature{Kind: schema.Numeric}}
	var cursor spill.Cursor
	for _, p := range sample {
		picked.Values.Append(cursor.At(cells, p.row))
	}
	values := make([]weighted, 0, len(sample))
	for _, entry := range exact.SortColumn(&picked, ints.UpTo(int32(len(sample)))) {
		i := int(entry.Row) // an index into sample, not a row of the table
		if x := picked.Values.At(i); !math.IsNaN(x) {
			values = append(values, weighted{x, float64(sample[i].times)})
		}
	}
	return values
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
	return info.SelectAmong(func(yield func([]info.Weighted) bool) {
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

package profiler

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/bucket"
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

// quantilesOf returns the least numbers at which 1, 2 … parts of a column's numbers are reached. It counts the numbers in each
// gap between those of the sample, and then gathers the few different ones of the gaps that hold a quantile.
func quantilesOf(cells *spill.Numbers, sample []weighted, parts int) (quantiles []float64) {
	tops := make([]float64, len(sample))
	for i, v := range sample {
		tops[i] = v.x
	}
	finder, counts, total := bucket.NewFinder(tops), make([]int, len(tops)+1), 0
	inBins(cells, finder, func(numbers []float64, bins []uint16) {
		for i, x := range numbers {
			if x == x {
				counts[bins[i]]++
				total++
			}
		}
	})
	type place struct{ bin, below int } // of a quantile, and how many in that bin lie below it
	var places []place
	gathered := make([]map[float64]int64, len(counts))
	for part := 1; part <= parts; part++ {
		p := place{below: int(math.Ceil(float64(part)/float64(parts)*float64(total))) - 1}
		for ; p.below >= counts[p.bin]; p.bin++ {
			p.below -= counts[p.bin]
		}
		places, gathered[p.bin] = append(places, p), map[float64]int64{}
	}
	inBins(cells, finder, func(numbers []float64, bins []uint16) {
		for i, x := range numbers {
			if times := gathered[bins[i]]; times != nil && x == x {
				times[x+0]++
			}
		}
	})
	for _, p := range places {
		var list []info.Weighted
		for x, times := range gathered[p.bin] {
			list = append(list, info.Weighted{X: x, Units: times})
		}
		quantiles = append(quantiles, info.Select(list, int64(p.below)))
	}
	return quantiles
}

// inBins shows a column's numbers with their bins, some at a time.
func inBins(cells *spill.Numbers, finder *bucket.Finder, visit func(numbers []float64, bins []uint16)) {
	room := make([]uint16, min(cells.Len(), 256))
	for _, chunk := range cells.All() {
		for numbers := range slices.Chunk(chunk, len(room)) {
			finder.Find(room[:len(numbers)], numbers, 1, 0)
			visit(numbers, room[:len(numbers)])
		}
	}
}

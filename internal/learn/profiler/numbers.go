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

// quantileOf is the least number at which a share of the cells is reached. They may be
// on file, so each pass over them learns one more byte of it.
func quantileOf(cells *spill.Numbers, share float64) (found float64) {
	prefix, left := uint64(0), 0.0
	for shift := 56; shift >= 0; shift -= 8 {
		var counts, example [256]float64
		for _, numbers := range cells.All() {
			for _, x := range numbers {
				if key := ints.OrderedBits(x) >> shift; key>>8 == prefix && x == x {
					counts[uint8(key)]++
					example[uint8(key)] = x
				}
			}
		}
		if shift == 56 {
			left = share * info.Total(counts[:])
		}
		var digit int
		digit, left = digitAt(&counts, left)
		prefix, found = prefix<<8|uint64(digit), example[digit]
	}
	return found
}

// digitAt finds the digit at which a number of cells is reached, and how far into that digit's own.
func digitAt(counts *[256]float64, cells float64) (digit int, within float64) {
	for next, count := range counts {
		if count > 0 {
			digit, within = next, cells
			if cells -= count; cells <= 0 {
				break
			}
		}
	}
	return digit, within
}

// A histogram has sixteen bins, so that a number finds its own in four steps, without a jump.
type histogram struct {
	tops      [16]float64
	counts    [16]int
	nulls     int
	low, high float64
}

func newHistogram(tops []float64) *histogram {
	h := &histogram{low: math.Inf(1), high: math.Inf(-1)}
	for i := copy(h.tops[:], tops); i < len(h.tops); i++ {
		h.tops[i] = math.Inf(1)
	}
	return h
}

func (h *histogram) add(numbers []float64) {
	for _, x := range numbers {
		if !(h.low <= x && x <= h.high) {
			if x != x {
				h.nulls++
				continue
			}
			h.low, h.high = min(h.low, x), max(h.high, x)
		}
		exceeds := func(top uint64) uint64 { return math.Float64bits(h.tops[top%16]-x) >> 63 }
		bin := exceeds(7) * 8
		bin += exceeds(bin+3) * 4
		bin += exceeds(bin+1) * 2
		h.counts[(bin+exceeds(bin))%16]++
	}
}

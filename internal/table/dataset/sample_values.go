package dataset

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/radix"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A sampler counts numbers. Small whole ones, which are most of those that
// repeat, need no sorting.
type sampler struct {
	small   [1 << 10]int
	drawn   []float64
	waiting []float64
	sorter  radix.Sorter
	values  []float64 // those that have been sorted
	counts  []int
	block   spill.Block
}

// ValuesPerBin is how many distinct values a sample should show for each bin.
const ValuesPerBin = 4

// SampleRows is how many rows are enough to cut that many bins.
func SampleRows(bins int) int { return max(1<<15, 128*bins) }

// sample gives the distinct values of some rows, ascending, and their counts.
// The rows are chosen by their hashes, so that the table's order cannot matter. If
// they show few values, more rows are taken, up to all.
func (t *sampler) sample(column *Column, hashes *spill.Table, bins int) (values []float64, counts []int) {
	all := column.Values.Len()
	for rows := SampleRows(bins); ; rows *= 32 {
		limit := uint64(math.MaxUint64)
		if rows < all {
			limit = limit / uint64(all) * uint64(rows)
		}
		t.values, t.counts = nil, nil
		for first, numbers := range column.Values.All() {
			hashes.Read(&t.block, first, len(numbers))
			for _, x := range t.draw(numbers, spill.Column[uint64](&t.block, 0), limit) {
				if x == x {
					t.add(x)
				}
			}
			if len(t.waiting) > max(1<<16, len(t.values)) {
				t.merge()
			}
		}
		t.merge()
		if rows >= all || len(t.values) > ValuesPerBin*bins {
			return t.values, t.counts
		}
	}
}

// draw returns the numbers whose hashes are at most limit. It has no jump, as one would often be mispredicted.
func (t *sampler) draw(numbers []float64, hashes []uint64, limit uint64) []float64 {
	t.drawn = slices.Grow(t.drawn[:0], len(numbers))[:len(numbers)]
	drawn, n := t.drawn, uint64(0)
	for i, hash := range hashes {
		_, exceeds := bits.Sub64(limit, hash, 0)
		drawn[n] = numbers[i]
		n += 1 - exceeds
	}
	return drawn[:n]
}

func smallIndex(x float64) (i uint, isSmall bool) {
	i = uint(int(x))
	return i, i < uint(len(sampler{}.small)) && float64(i) == x
}

func (t *sampler) add(x float64) {
	if i, isSmall := smallIndex(x); isSmall {
		t.small[i]++
	} else {
		t.waiting = append(t.waiting, x)
	}
}

// merge sorts what has been added into the values.
func (t *sampler) merge() {
	for i, count := range t.small {
		if count > 0 {
			t.waiting = append(t.waiting, float64(i))
		}
	}
	t.sorter.Keys = t.sorter.Keys[:0]
	for _, x := range t.waiting {
		t.sorter.Keys = append(t.sorter.Keys, ints.OrderedBits(x))
	}
	values, counts := t.values, t.counts
	t.values, t.counts = make([]float64, 0, len(values)+len(t.waiting)), make([]int, 0, len(values)+len(t.waiting))
	put := func(x float64, count int) {
		if last := len(t.values) - 1; last >= 0 && t.values[last] == x {
			t.counts[last] += count
		} else {
			t.values, t.counts = append(t.values, x), append(t.counts, count)
		}
	}
	for _, entry := range t.sorter.Sort() {
		x := t.waiting[entry.Row]
		for ; len(values) > 0 && values[0] <= x; values, counts = values[1:], counts[1:] {
			put(values[0], counts[0])
		}
		if i, isSmall := smallIndex(x); isSmall {
			put(x, t.small[i])
		} else {
			put(x, 1)
		}
	}
	for i, x := range values {
		put(x, counts[i])
	}
	t.small, t.waiting = [len(t.small)]int{}, t.waiting[:0]
}

package exact

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A sorter lists rows by value, with a radix sort. An entry has room for only
// 32 bits of a 64-bit key, so it is sorted by the 32 that vary most; the few
// entries that then tie are sorted again by the bits that were cut off.
type sorter struct {
	keys  []uint64 // of each row
	spare []split.Entry
}

// SortColumn lists rows by their values in one column.
func SortColumn(column *dataset.Column, rows []int32) []split.Entry {
	return new(sorter).sort(column, rows)
}

func (s *sorter) sort(column *dataset.Column, rows []int32) []split.Entry {
	list := make([]split.Entry, len(rows))
	s.keys, s.spare = resize(s.keys, len(rows)), resize(s.spare, len(rows))
	keys, present, nulls, whole := s.keys, 0, s.spare[:0], true
	for i, row := range rows {
		keys[i] = math.Float64bits(column.Values.At(int(row)))
	}
	for i, key := range keys {
		x := math.Float64frombits(key)
		if x != x {
			nulls = append(nulls, split.Entry{Row: uint32(i), Rank: split.NullRank})
			continue
		}
		if column.Cuts != nil {
			interval, _ := slices.BinarySearch(column.Cuts, x)
			x = float64(interval)
			keys[i] = math.Float64bits(x)
		}
		whole = whole && x == float64(int32(x))
		list[present] = split.Entry{Row: uint32(i), Rank: uint32(int32(x))} // a category is its own rank
		present++
	}
	copy(list[present:], nulls)
	if column.Kind == schema.Categorical {
		radixSort(list[:present], s.spare[:present], bits.Len(uint(len(column.Categories))))
		return list
	}
	for i, key := range keys {
		keys[i] = orderedKey(key, whole)
	}
	s.rank(list[:present], 0)
	return list
}

// orderedKey turns a float's bits into an integer with the same order. Small
// whole numbers keep their few bits and need fewer passes.
func orderedKey(floatBits uint64, whole bool) uint64 {
	if whole {
		return uint64(int64(math.Float64frombits(floatBits)) - math.MinInt32)
	}
	return ints.OrderedBits(math.Float64frombits(floatBits))
}

// rank sorts entries by key and gives them ranks from first up, without
// changing the order of equal ones.
func (s *sorter) rank(entries []split.Entry, first uint32) {
	const fewEntries = 40
	if len(entries) <= fewEntries {
		s.rankByInsertion(entries, first)
		return
	}
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, e := range entries {
		low, high = min(low, s.keys[e.Row]), max(high, s.keys[e.Row])
	}
	// A short list has few ties even on fewer bits.
	width := min(bits.Len64(high-low), bits.Len(uint(len(entries)))+12, 32)
	cutOff := bits.Len64(high-low) - width
	for i, e := range entries {
		entries[i].Rank = uint32((s.keys[e.Row] - low) >> cutOff)
	}
	radixSort(entries, s.spare[:len(entries)], width)

	for start := 0; start < len(entries); {
		end := start + 1
		for end < len(entries) && entries[end].Rank == entries[start].Rank {
			end++
		}
		if rank := first + uint32(start); cutOff > 0 && end-start > 1 {
			s.rank(entries[start:end], rank)
		} else {
			for i := start; i < end; i++ {
				entries[i].Rank = rank
			}
		}
		start = end
	}
}

func (s *sorter) rankByInsertion(entries []split.Entry, first uint32) {
	for i, e := range entries {
		for ; i > 0 && s.keys[entries[i-1].Row] > s.keys[e.Row]; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
	for i, e := range entries {
		entries[i].Rank = first + uint32(i)
		if i > 0 && s.keys[e.Row] == s.keys[entries[i-1].Row] {
			entries[i].Rank = entries[i-1].Rank
		}
	}
}

// radixSort sorts by the low width bits of Rank, least significant digit first.
func radixSort(entries, spare []split.Entry, width int) {
	const widestDigit = 11
	if width == 0 || len(entries) == 0 {
		return
	}
	digit := min(widestDigit, bits.Len(uint(len(entries))))
	passes := (width + digit - 1) / digit
	digit = (width + passes - 1) / passes
	mask := uint32(1)<<digit - 1

	var table [1 << widestDigit]uint32
	from, to := entries, spare
	for shift := uint(0); int(shift) < width; shift += uint(digit) {
		// claim counts an entry's digit, and later takes the next place for it.
		claim := func(e split.Entry) uint32 {
			next := &table[e.Rank>>(shift&31)&mask%(1<<widestDigit)]
			*next++
			return *next - 1
		}
		clear(table[:mask+1])
		for _, e := range from {
			claim(e)
		}
		start := uint32(0)
		for i, count := range table[:mask+1] {
			table[i], start = start, start+count
		}
		// Four at a time, so that the scattered writes overlap.
		rest := from
		for ; len(rest) >= 4; rest = rest[4:] {
			a, b, c, d := rest[0], rest[1], rest[2], rest[3]
			i, j, k, l := claim(a), claim(b), claim(c), claim(d)
			to[i], to[j], to[k], to[l] = a, b, c, d
		}
		for _, e := range rest {
			to[claim(e)] = e
		}
		from, to = to, from
	}
	if passes%2 == 1 {
		copy(entries, spare)
	}
}

// resize returns scratch space of length n, whatever it holds.
func resize[T any](scratch []T, n int) []T {
	if n > cap(scratch) {
		return make([]T, n)
	}
	return scratch[:n]
}

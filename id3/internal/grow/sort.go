package grow

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// A sorter lists rows by value, with a radix sort. An entry has room for only
// 32 bits of a 64-bit key, so it is sorted by the 32 that vary most; the few
// entries that then tie are sorted again by the bits that were cut off.
type sorter struct {
	keys  []uint64 // of each row
	spare []split.Entry
}

func (s *sorter) sort(column *data.Column, rows []int32) []split.Entry {
	list := make([]split.Entry, len(rows))
	s.keys, s.spare = resize(s.keys, len(rows)), resize(s.spare, len(rows))
	present, nulls, whole := 0, s.spare[:0], true
	for i, row := range rows {
		x := column.Values.At(int(row))
		if x != x {
			nulls = append(nulls, split.Entry{Row: uint32(i), Rank: split.NullRank})
			continue
		}
		if column.Cuts != nil {
			interval, _ := slices.BinarySearch(column.Cuts, x)
			x = float64(interval)
		}
		whole = whole && x == float64(int32(x))
		s.keys[i], list[present].Row = math.Float64bits(x), uint32(i)
		present++
	}
	copy(list[present:], nulls)
	for i, key := range s.keys {
		s.keys[i] = orderedKey(key, whole)
	}
	if present > 0 {
		s.rank(list[:present], 0)
	}
	return list
}

// orderedKey turns a float's bits into an integer with the same order. Small
// whole numbers, such as categories, keep their few bits and need fewer passes.
func orderedKey(floatBits uint64, whole bool) uint64 {
	if whole {
		return uint64(int64(math.Float64frombits(floatBits)) - math.MinInt32)
	}
	return floatBits ^ (uint64(int64(floatBits)>>63) | 1<<63)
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
		if entries[i].Rank = first + uint32(i); i > 0 && s.keys[e.Row] == s.keys[entries[i-1].Row] {
			entries[i].Rank = entries[i-1].Rank
		}
	}
}

// radixSort sorts by the low width bits of Rank, least significant digit first.
func radixSort(entries, spare []split.Entry, width int) {
	const widestDigit = 11
	if width == 0 {
		return
	}
	digit := min(widestDigit, bits.Len(uint(len(entries))))
	passes := (width + digit - 1) / digit
	digit = (width + passes - 1) / passes
	mask := uint32(1)<<digit - 1

	var table [1 << widestDigit]uint32
	from, to := entries, spare
	for shift := uint(0); int(shift) < width; shift += uint(digit) {
		clear(table[:mask+1])
		for _, e := range from {
			table[e.Rank>>(shift&31)&mask%(1<<widestDigit)]++
		}
		start := uint32(0)
		for i, count := range table[:mask+1] {
			table[i], start = start, start+count
		}
		for _, e := range from {
			next := &table[e.Rank>>(shift&31)&mask%(1<<widestDigit)]
			to[*next] = e
			*next++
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

// Package radix is a stable sort of rows by 64-bit keys.
//
// An entry has room for only 32 bits of a key, so it is sorted by the 32 that vary most. The few
// entries that then tie are sorted again by the bits that were cut off.
package radix

import (
	"math"
	"math/bits"
	"slices"
)

// An Entry is a row's place in a sorted list.
type Entry struct {
	Row  uint32
	Rank uint32 // ascending with the key, and equal for equal keys
}

// A Sorter reuses its memory from one sort to the next.
type Sorter struct {
	Keys           []uint64 // of each row
	spare, entries []Entry
}

// Sort returns all rows in the order of their Keys. The list lasts until the next call.
func (s *Sorter) Sort() []Entry {
	s.entries = slices.Grow(s.entries[:0], len(s.Keys))[:len(s.Keys)]
	for row := range s.entries {
		s.entries[row].Row = uint32(row)
	}
	s.SortAndRank(s.entries)
	return s.entries
}

// SortAndRank sorts some entries by the Keys of their rows, and gives them their ranks.
func (s *Sorter) SortAndRank(entries []Entry) { s.rank(entries, 0) }

// rank is SortAndRank, with ranks from first up.
func (s *Sorter) rank(entries []Entry, first uint32) {
	const fewEntries = 40
	if len(entries) <= fewEntries {
		s.rankByInsertion(entries, first)
		return
	}
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, e := range entries {
		low, high = min(low, s.Keys[e.Row]), max(high, s.Keys[e.Row])
	}
	// A short list has few ties even on fewer bits.
	width := min(bits.Len64(high-low), bits.Len(uint(len(entries)))+12, 32)
	cutOff := bits.Len64(high-low) - width
	for i, e := range entries {
		entries[i].Rank = uint32((s.Keys[e.Row] - low) >> cutOff)
	}
	s.SortByRank(entries, width)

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

func (s *Sorter) rankByInsertion(entries []Entry, first uint32) {
	for i, e := range entries {
		for ; i > 0 && s.Keys[entries[i-1].Row] > s.Keys[e.Row]; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
	for i, e := range entries {
		entries[i].Rank = first + uint32(i)
		if i > 0 && s.Keys[e.Row] == s.Keys[entries[i-1].Row] {
			entries[i].Rank = entries[i-1].Rank
		}
	}
}

// SortByRank sorts by the low width bits of Rank, least significant digit first.
func (s *Sorter) SortByRank(entries []Entry, width int) {
	const widestDigit = 11
	if width == 0 || len(entries) == 0 {
		return
	}
	digit := min(widestDigit, bits.Len(uint(len(entries))))
	passes := (width + digit - 1) / digit
	digit = (width + passes - 1) / passes
	mask := uint32(1)<<digit - 1

	var table [1 << widestDigit]uint32
	s.spare = slices.Grow(s.spare[:0], len(entries))[:len(entries)]
	from, to := entries, s.spare
	for shift := uint(0); int(shift) < width; shift += uint(digit) {
		// claim counts an entry's digit, and later takes the next place for it.
		claim := func(e Entry) uint32 {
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
		copy(entries, s.spare)
	}
}

package split

import (
	"math"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/radix"
)

// A List is a node's rows in the order of one feature's values. In the exact
// learner an entry is a row. In a histogram it is all the rows of one class in
// one bin, which to a criterion is the same as one heavy row.
type List struct {
	Entries []Entry
	Targets *Targets
	// Cumulative, in a histogram, counts the rows before each entry and after
	// the last, from any start.
	Cumulative []uint32
	// Known, if set, sums up the entries, which are then only the rows that know the feature.
	Known *Totals
}

// IsConstant reports whether all the rows have one value.
func (l List) IsConstant() bool {
	return len(l.Entries) == 0 || l.Entries[0].Rank == l.Entries[len(l.Entries)-1].Rank
}

// RowsBefore counts the rows of the first entries.
func (l List) RowsBefore(entry int) int {
	if l.Cumulative == nil {
		return entry
	}
	return int(l.Cumulative[entry] - l.Cumulative[0])
}

// An Entry is one item of a List. Its Row is an index into the Targets.
type Entry = radix.Entry

// NullRank puts NULL at the end of a list.
const NullRank = math.MaxUint32

// RunEnd is the index just past the entries that have the rank of entries[i].
func RunEnd(entries []Entry, i int) int {
	rank, stride := entries[i].Rank, 1
	for i+stride < len(entries) && entries[i+stride].Rank == rank {
		i, stride = i+stride, 2*stride
	}
	if stride == 1 {
		return i + 1
	}
	rest := entries[i:min(i+stride, len(entries))]
	return i + sort.Search(len(rest), func(j int) bool { return rest[j].Rank != rank })
}

// NullStart is the index of the first NULL, or the length if there is none.
func NullStart(entries []Entry) int {
	if entries[len(entries)-1].Rank != NullRank {
		return len(entries)
	}
	return sort.Search(len(entries), func(i int) bool { return entries[i].Rank == NullRank })
}

// Targets say what each entry adds to Stats: its Amount, in its Slot.
type Targets struct {
	Slot   []uint16
	Amount []float64 // nil if every row adds 1
	Weight []float64 // for regression only: added to MomentWeight
}

// Count adds the rows of entries to s. It is the innermost loop of training.
func (t *Targets) Count(s Stats, entries []Entry) {
	slot, amount, weight := t.Slot, t.Amount, t.Weight
	switch {
	case amount == nil && len(s) <= packedSlots && len(entries) >= 8:
		t.countPacked(s, entries)
	case amount == nil:
		for _, e := range entries {
			s[slot[e.Row]]++
		}
	case weight == nil:
		for _, e := range entries {
			s[slot[e.Row]] += amount[e.Row]
		}
	default:
		total := 0.0
		for _, e := range entries {
			s[slot[e.Row]] += amount[e.Row]
			total += weight[e.Row]
		}
		s[MomentWeight] += total
	}
}

const packedSlots = 4

// countPacked keeps up to four counts in the 16-bit lanes of one register, so
// that a row need not wait for the last row's count to reach memory.
func (t *Targets) countPacked(s Stats, entries []Entry) {
	slot := t.Slot
	for len(entries) > 0 {
		n := min(len(entries), math.MaxUint16)
		var lanes uint64
		for _, e := range entries[:n] {
			lanes += 1 << (slot[e.Row] * 16 & 63)
		}
		for i := range s {
			s[i] += float64(uint16(lanes))
			lanes >>= 16
		}
		entries = entries[n:]
	}
}

// Add adds one entry to s.
func (t *Targets) Add(s Stats, row uint32) {
	if t.Amount == nil {
		s[t.Slot[row]]++
		return
	}
	s[t.Slot[row]] += t.Amount[row]
	if t.Weight != nil {
		s[MomentWeight] += t.Weight[row]
	}
}

func (t *Targets) amount(row uint32) float64 {
	if t.Amount == nil {
		return 1
	}
	return t.Amount[row]
}

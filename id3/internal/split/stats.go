// Package split holds the criteria, and finds the best test for one feature.
//
// It sees a node as Targets, which say what each row adds to the statistics,
// and a feature as a list of Entry, already sorted by value.
package split

import (
	"math"
	"sort"
)

// Stats is an additive summary of rows: the weight of each class, or for
// regression the three Moments. No part of it shrinks as rows are added.
type Stats []float64

// The Stats of a regression. Each label is measured from the node's mean; the
// sum of these deviations is kept in two halves so that both only grow.
const (
	MomentWeight = iota
	MomentAbove
	MomentBelow
	Moments
)

func (s Stats) add(other Stats) {
	for i, x := range other {
		s[i] += x
	}
}

func (s Stats) sum() float64 {
	sum := 0.0
	for _, x := range s {
		sum += x
	}
	return sum
}

// An Entry is one row in a feature's sorted list.
type Entry struct {
	Row  uint32 // counted from the node's first row
	Rank uint32 // ascending with the value; equal for equal values
}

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

// Targets say what each row of a node adds to Stats: its Amount, in its Slot.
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

// Add adds one row to s.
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

// A Node is the rows that a test is sought for.
type Node struct {
	Targets
	Total    Stats
	Weight   float64 // of all rows, as the criterion sees them
	Impurity float64 // times Weight, as every gain in this package is

	// SupportPer turns each part of Stats into support; nil means 1 for each.
	SupportPer []float64
}

// support is the support of the rows that s sums up.
func (n *Node) support(s Stats) float64 {
	if n.SupportPer == nil {
		return s.sum()
	}
	support := 0.0
	for i, x := range s {
		support += x * n.SupportPer[i]
	}
	return support
}

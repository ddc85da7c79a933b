// Package split holds the criteria, and finds the best split of one feature.
//
// It sees a node as its [Totals], and a feature as a [List] that is already
// sorted by value. It does not know whether the entries are rows or bins.
package split

import (
	"iter"
	"slices"
)

// A Shape is a way of splitting on a feature.
type Shape uint8

const (
	Threshold Shape = iota // x ≤ t
	Grouping               // two groups of categories
	Multiway               // a branch for each value
)

// A Split is the best question about one feature.
type Split struct {
	Feature     int
	Shape       Shape
	Gain        float64 // the fall in impurity, times the node's weight
	Penalty     float64 // the bits that it pays under the Rule
	Information float64 // C4.5's split information: the entropy of the branches' sizes, times the node's weight

	Cut      int      // Threshold: how many entries are at or below it
	NullLeft bool     // Threshold: whether NULL goes with them
	Group    []uint32 // Grouping: the ranks in one of the groups, ascending
}

// A Run is the entries from Start up to End, which all take one branch.
type Run struct{ Start, End, Branch int }

// Runs parts the list that the split was found in. Branches are numbered in
// the order in which they first appear.
func (s *Split) Runs(entries []Entry) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		if s.Shape == Threshold {
			nulls := Run{NullStart(entries), len(entries), 1}
			if s.NullLeft {
				nulls.Branch = 0
			}
			for _, run := range [...]Run{{0, s.Cut, 0}, {s.Cut, nulls.Start, 1}, nulls} {
				if run.Start < run.End && !yield(run) {
					return
				}
			}
			return
		}
		inGroup := func(entry int) bool {
			_, found := slices.BinarySearch(s.Group, entries[entry].Rank)
			return found
		}
		for start, values := 0, 0; start < len(entries); values++ {
			run := Run{start, RunEnd(entries, start), 0}
			if s.Shape == Multiway {
				run.Branch = values
			} else if inGroup(start) != inGroup(0) {
				run.Branch = 1
			}
			if !yield(run) {
				return
			}
			start = run.End
		}
	}
}

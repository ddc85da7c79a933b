package exact

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
)

// goesRight marks a place in the second of two branches, so that partitioning
// a list needs one look-up for each row and no jump.
const goesRight = 1 << 31

func (s *splitter) entries(o *grow.Open, feature int) []split.Entry {
	return s.lists[feature][o.Rows.Start:o.Rows.End]
}

// divide moves a node's rows to its branches, and then its part of each list.
// The lists of constant features are left behind.
func (s *splitter) divide(ctx context.Context, team []*worker, o *grow.Open) error {
	entries, branches, places := s.entries(o, o.Split.Feature), s.BranchesOf(o), s.places[o.Rows.Start:o.Rows.End]
	for run := range o.Split.Runs(entries) {
		for _, e := range entries[run.Start:run.End] {
			branches[e.Row] = uint32(run.Branch)
		}
	}
	s.Divide(team[0].Worker, o, places)
	if !slices.ContainsFunc(o.Branches, func(branch *grow.Open) bool { return !s.settings.IsLeaf(branch) }) {
		return nil // nobody will read the lists again
	}
	if len(o.Branches) == 2 {
		for i, branch := range branches {
			places[i] |= branch * goesRight
		}
	}
	return work.Each(ctx, len(team), len(o.Features), func(thread, i int) error {
		w, entries := team[thread], s.entries(o, o.Features[i])
		w.entries = slices.Grow(w.entries[:0], len(entries))[:len(entries)]
		if len(o.Branches) == 2 {
			partitionInTwo(entries, w.entries, places)
		} else {
			partitionInMany(entries, w.entries, places, branches, o)
		}
		return nil
	})
}

// partitionInMany moves a list's entries after their rows, and keeps their order.
func partitionInMany(entries, spare []split.Entry, places, branches []uint32, o *grow.Open) {
	next := make([]int, len(o.Branches))
	for i, branch := range o.Branches {
		next[i] = branch.Rows.Start - o.Rows.Start
	}
	for _, e := range entries {
		to := &next[branches[e.Row]]
		spare[*to] = split.Entry{Row: places[e.Row], Rank: e.Rank}
		*to++
	}
	copy(entries, spare)
}

// partitionInTwo writes each entry to both sides, and advances only the one it
// belongs to, as a jump here would be mispredicted half the time.
func partitionInTwo(entries, spare []split.Entry, place []uint32) {
	right := 0
	spare = spare[:len(entries)]
	for i, e := range entries {
		to := place[e.Row]
		e.Row = to &^ goesRight
		entries[i-right], spare[right] = e, e
		right += int(to / goesRight)
	}
	copy(entries[len(entries)-right:], spare)
}

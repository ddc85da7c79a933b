package grow

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

// branchOut turns a test into branches with their conditions and spans, and
// notes the branch that each row takes.
func (d *divider) branchOut(o *open, test *split.Test) []*open {
	b := brancher{divider: d, parent: o, column: d.table.Features[test.Feature], entries: d.entries(o, test.Feature)}
	if test.Shape == split.Threshold {
		b.byThreshold(test)
	} else {
		b.byValue(test)
	}
	start := o.start
	for _, branch := range b.branches {
		branch.start, branch.end = start, start+branch.end
		start = branch.end
	}
	return b.branches
}

type brancher struct {
	*divider
	parent   *open
	column   *data.Column
	entries  []split.Entry
	branches []*open // until they are placed, end is the number of rows
}

// send puts some entries' rows in a branch, which is an old one or the next.
func (b *brancher) send(entries []split.Entry, branch int) *tree.Condition {
	if branch == len(b.branches) {
		b.branches = append(b.branches, &open{draft: &draft{}})
	}
	taken := b.branch[b.parent.start:b.parent.end]
	for _, e := range entries {
		taken[e.Row] = uint32(branch)
	}
	b.branches[branch].end += len(entries)
	return &b.branches[branch].When
}

func (b *brancher) value(entry int) float64 {
	return b.column.Values.At(int(b.rows[b.parent.start+int(b.entries[entry].Row)]))
}

func (b *brancher) byThreshold(test *split.Test) {
	present := split.NullStart(b.entries)
	left, right := b.send(b.entries[:test.Cut], 0), b.send(b.entries[test.Cut:present], 1)
	if test.Cut == present {
		*left = tree.Between(math.Inf(-1), math.Inf(1))
	} else {
		low, high := b.value(test.Cut-1), b.value(test.Cut)
		t := b.column.Threshold(low, high)
		*left, *right = tree.Between(math.Inf(-1), t), tree.Between(t, math.Inf(1))
		left.Digits = digitsToPart(low, t, high)
		right.Digits = left.Digits
	}
	if nulls := b.entries[present:]; len(nulls) > 0 && test.NullLeft {
		b.send(nulls, 0).Null = true
	} else if len(nulls) > 0 {
		b.send(nulls, 1).Null = true
	}
}

// digitsToPart is how few digits of t still lie well between low and high.
func digitsToPart(low, t, high float64) uint8 {
	fewest := 4
	if size := math.Abs(t); 1000 <= size && size < 1e9 {
		fewest = int(math.Log10(size)) + 2 // all of the whole part, and a half
	}
	for digits := fewest; digits < 16; digits++ {
		if rounded := data.Round(t, digits); low <= rounded && rounded < high {
			return uint8(digits)
		}
	}
	return 0
}

// byValue makes a branch for each value, or for each of two groups.
func (b *brancher) byValue(test *split.Test) {
	inGroup := func(entry int) bool {
		_, found := slices.BinarySearch(test.Group, b.entries[entry].Rank)
		return found
	}
	firstInGroup := inGroup(0)
	for start := 0; start < len(b.entries); {
		end, branch := split.RunEnd(b.entries, start), len(b.branches)
		if test.Shape == split.Grouping {
			if branch = 0; inGroup(start) != firstInGroup {
				branch = 1
			}
		}
		switch when, rank := b.send(b.entries[start:end], branch), b.entries[start].Rank; {
		case rank == split.NullRank:
			when.Null = true
		case b.column.Cuts != nil:
			*when = interval(b.column.Cuts, b.value(start))
		default:
			when.Codes = append(when.Codes, int32(rank))
		}
		start = end
	}
}

// interval is the stretch between two cuts that holds x.
func interval(cuts []float64, x float64) tree.Condition {
	when := tree.Between(math.Inf(-1), math.Inf(1))
	i, _ := slices.BinarySearch(cuts, x)
	if i > 0 {
		when.Low = cuts[i-1]
	}
	if i < len(cuts) {
		when.High = cuts[i]
	}
	return when
}

package split

import (
	"context"
	"iter"
	"math"
	"slices"
	"sort"
)

// Where the label is the XOR of two features, neither gains anything alone and
// a greedy learner that wants evidence stops. So before giving up on a node,
// Lookahead cuts each feature at its quartiles, tries every pair of such cuts,
// and sees whether the four parts pay for their three splits together.

const (
	quarters = 4

	// MostLookahead is how many features are paired, as the work is its square.
	MostLookahead = 48
)

// A Candidate is a feature that Lookahead may pair with another.
type Candidate struct {
	Feature int
	Shape   Shape
	List
	Cuts []int // the entries before each of up to three cuts
}

// Quarters yields the entries between the cuts, numbered from 0.
func (c *Candidate) Quarters() iter.Seq2[uint8, []Entry] {
	return func(yield func(uint8, []Entry) bool) {
		start := 0
		for i, end := range c.Cuts {
			if !yield(uint8(i), c.Entries[start:end]) {
				return
			}
			start = end
		}
		yield(uint8(len(c.Cuts)), c.Entries[start:])
	}
}

// A PairCounter adds each of a node's rows to a grid of 4 × 4 Stats, by its
// quarters in two of the candidates.
type PairCounter func(grid Stats, a, b int)

// Lookahead finds the first split of the best pair, if that pair pays. If any
// could, it cuts the candidates and calls prepare.
func (f *Finder) Lookahead(ctx context.Context, candidates []Candidate, prepare func() PairCounter) (first Split, found bool) {
	if len(candidates) < 2 {
		return first, false
	}
	pairs := len(candidates) * (len(candidates) - 1) / 2
	penalty := math.Log2(float64(pairs*(quarters-1)*(quarters-1))) + 3*max(2, f.rule.branchPenalty(f.node))
	toBeat := f.rule.breakEven(f.node, penalty)
	if toBeat >= f.node.Impurity {
		return first, false
	}
	for i := range candidates {
		candidates[i].Cuts = quartileCuts(candidates[i].List)
	}
	count := prepare()
	for a := range candidates {
		for b := a + 1; b < len(candidates) && ctx.Err() == nil; b++ {
			f.used = 0
			grid := f.stats(quarters * quarters)
			count(grid, a, b)
			if gain, cut := f.bestPair(grid, candidates[a].Cuts, len(candidates[b].Cuts), toBeat); cut > 0 {
				if split := f.splitAt(candidates[a], cut); split.Gain >= f.rule.MinGain*f.node.Weight-f.tie {
					toBeat, first, found = gain, split, true
				}
			}
		}
	}
	return first, found
}

// quartileCuts cuts between values, as near to each quartile as it can.
func quartileCuts(l List) (cuts []int) {
	n := len(l.Entries)
	for k := 1; k < quarters; k++ {
		quartile := max(1, k*l.RowsBefore(n)/quarters)
		holder := sort.Search(n, func(i int) bool { return l.RowsBefore(i+1) >= quartile })
		before := sort.Search(n, func(i int) bool { return l.Entries[i].Rank >= l.Entries[holder].Rank })
		cut := RunEnd(l.Entries, holder)
		if cut == n || before > 0 && quartile-l.RowsBefore(before) < l.RowsBefore(cut)-quartile {
			cut = before
		}
		if cut > 0 && !slices.Contains(cuts, cut) {
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// bestPair gives the first feature's cut in the pair that gains most, or 0 if none beats toBeat.
func (f *Finder) bestPair(grid Stats, firstCuts []int, secondCuts int, toBeat float64) (gain float64, cut int) {
	cell := func(i, j int) Stats { return f.nth(grid, i*quarters+j) }

	// No four parts can gain more than all sixteen, and mostly those gain too little.
	finest := f.cost
	for i := range quarters * quarters {
		finest -= f.rule.Criterion.Cost(f.nth(grid, i))
	}
	if finest <= toBeat {
		return 0, 0
	}
	four := f.stats(4)
	for i := range firstCuts {
		for j := range secondCuts {
			clear(four)
			for x := range quarters {
				for y := range quarters {
					f.nth(four, 2*min(1, max(0, x-i))+min(1, max(0, y-j))).add(cell(x, y))
				}
			}
			pairGain, allowed := f.cost, true
			for part := range 4 {
				s := f.nth(four, part)
				pairGain -= f.rule.Criterion.Cost(s)
				allowed = allowed && f.rule.Criterion.Weight(s) > 0 && f.node.support(s) >= f.minLeaf
			}
			if allowed && pairGain > toBeat+f.tie {
				toBeat, cut = pairGain, firstCuts[i]
			}
		}
	}
	return toBeat, cut
}

// CountGrid is a PairCounter's work, given each row's two quarters.
func (t *Targets) CountGrid(grid Stats, a, b []uint8) {
	width := len(grid) / (quarters * quarters)
	if t.Amount == nil {
		for row, slot := range t.Slot {
			grid[int(a[row]*quarters+b[row])*width+int(slot)]++
		}
		return
	}
	for row := range t.Slot {
		t.Add(grid[int(a[row]*quarters+b[row])*width:], uint32(row))
	}
}

// splitAt is the split that parts the first cut entries from the rest.
func (f *Finder) splitAt(c Candidate, cut int) Split {
	f.targets = c.Targets
	if c.Shape == Multiway {
		split := f.multiway(c.Entries)
		split.Feature, split.Shape = c.Feature, Multiway
		if math.Abs(split.Gain) <= f.tie {
			split.Gain = 0
		}
		return split
	}
	left := f.stats(1)
	f.targets.Count(left, c.Entries[:cut])
	split := Split{Feature: c.Feature, Shape: c.Shape, Cut: cut, Gain: max(0, f.gain(left))}
	for i := 0; c.Shape == Grouping && i < cut; i = RunEnd(c.Entries, i) {
		split.Group = append(split.Group, c.Entries[i].Rank)
	}
	return split
}

package split

import (
	"math"
	"slices"
)

// Where the label is the XOR of two features, neither gains anything alone and
// a greedy learner that wants evidence stops. So before giving up on a node,
// Lookahead cuts each feature at its quartiles, tries every pair of such cuts,
// and sees whether the four parts pay for their three tests together.

const (
	quarters = 4

	// MostLookahead is how many features are paired, as the work is its square.
	MostLookahead = 48
)

// A Candidate is a feature that Lookahead may pair with another.
type Candidate struct {
	Feature int
	Shape   Shape
	Entries []Entry
}

// quartered is a feature cut into up to four parts.
type quartered struct {
	cuts []int   // entries before each cut
	part []uint8 // of each row
}

// Lookahead finds the first test of the best pair, if that pair pays.
func (f *Finder) Lookahead(candidates []Candidate) (first Test, found bool) {
	if len(candidates) < 2 {
		return first, false
	}
	pairs := len(candidates) * (len(candidates) - 1) / 2
	pair := Test{Price: math.Log2(float64(pairs*(quarters-1)*(quarters-1))) + 3*max(2, f.rule.branchPrice(f.node))}
	if pair.Gain = f.rule.gainThatPays(f.node, pair.Price); pair.Gain >= f.node.Impurity {
		return first, false
	}
	rows := len(candidates[0].Entries)
	f.parts = slices.Grow(f.parts[:0], rows*len(candidates))[:rows*len(candidates)]
	features := make([]quartered, len(candidates))
	for i, candidate := range candidates {
		features[i] = quarter(candidate.Entries, f.parts[i*rows:(i+1)*rows])
	}
	for i, a := range features {
		for _, b := range features[i+1:] {
			f.used = 0
			if gain, cut := f.bestPair(a, b, pair.Gain); cut > 0 {
				if test := f.testAt(candidates[i], cut); test.Gain >= f.rule.MinGain*f.node.Weight-f.tie {
					pair.Gain, first, found = gain, test, true
				}
			}
		}
	}
	return first, found
}

// quarter cuts between values, as near to each quartile as it can.
func quarter(entries []Entry, part []uint8) quartered {
	q := quartered{part: part}
	for k := 1; k < quarters; k++ {
		quartile := max(1, k*len(entries)/quarters)
		cut := RunEnd(entries, quartile-1)
		before, _ := slices.BinarySearchFunc(entries, entries[quartile-1].Rank, func(e Entry, rank uint32) int {
			return int(max(-1, min(1, int64(e.Rank)-int64(rank))))
		})
		if cut == len(entries) || before > 0 && quartile-before < cut-quartile {
			cut = before
		}
		if cut > 0 && !slices.Contains(q.cuts, cut) {
			q.cuts = append(q.cuts, cut)
		}
	}
	start := 0
	for i, end := range append(q.cuts, len(entries)) {
		for _, e := range entries[start:end] {
			part[e.Row] = uint8(i)
		}
		start = end
	}
	return q
}

// bestPair gives the cut of a in the pair that gains most, or 0 if none beats toBeat.
func (f *Finder) bestPair(a, b quartered, toBeat float64) (gain float64, cut int) {
	grid := f.stats(quarters * quarters)
	cell := func(i, j int) Stats { return f.nth(grid, i*quarters+j) }
	f.node.countGrid(grid, len(f.node.Total), a.part, b.part)

	// No four parts can gain more than all sixteen, and mostly those gain too little.
	finest := f.cost
	for i := range quarters * quarters {
		finest -= f.rule.Criterion.Cost(f.nth(grid, i))
	}
	if finest <= toBeat {
		return 0, 0
	}
	four := f.stats(4)
	for i := range a.cuts {
		for j := range b.cuts {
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
				toBeat, cut = pairGain, a.cuts[i]
			}
		}
	}
	return toBeat, cut
}

// countGrid adds each row to the Stats of its cell.
func (t *Targets) countGrid(grid Stats, width int, a, b []uint8) {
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

// testAt is the test that parts the first cut entries from the rest.
func (f *Finder) testAt(c Candidate, cut int) Test {
	if c.Shape == Multiway {
		test := f.multiway(c.Entries)
		if test.Feature, test.Shape = c.Feature, Multiway; math.Abs(test.Gain) <= f.tie {
			test.Gain = 0
		}
		return test
	}
	left := f.stats(1)
	f.node.Count(left, c.Entries[:cut])
	test := Test{Feature: c.Feature, Shape: c.Shape, Cut: cut, Gain: max(0, f.gain(left))}
	for i := 0; c.Shape == Grouping && i < cut; i = RunEnd(c.Entries, i) {
		test.Group = append(test.Group, c.Entries[i].Rank)
	}
	return test
}

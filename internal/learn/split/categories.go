package split

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

// multiway is ID3's split: a branch for each value.
func (f *Finder) multiway(entries []Entry) Split {
	split := Split{Gain: f.cost, Information: info.NLogN(f.node.Weight)}
	branch := f.stats(1)
	branches, supported := 0, 0
	for start := 0; start < len(entries); branches++ {
		end := RunEnd(entries, start)
		clear(branch)
		f.targets.Count(branch, entries[start:end])
		if !f.isBounded(branch) {
			return noSplit
		}
		split.Gain -= f.rule.Criterion.Cost(branch)
		split.Information -= info.NLogN(f.rule.Criterion.Weight(branch))
		if f.node.support(branch) >= f.minLeaf {
			supported++
		}
		start = end
	}
	return f.finishMultiway(split, branches, supported)
}

// finishMultiway applies the rule, given how many of the branches have the least support.
func (f *Finder) finishMultiway(split Split, branches, supported int) Split {
	if supported < 2 || 0 < f.rule.MaxBranches && f.rule.MaxBranches < branches {
		return noSplit
	}
	split.Penalty = f.rule.multiwayPenalty(f.node, branches)
	return split
}

// bestOneAgainstRest parts one category from the others.
func (f *Finder) bestOneAgainstRest(entries []Entry) Split {
	best, left := noSplit, f.stats(1)
	for start, end := 0, 0; start < len(entries); start = end {
		end = RunEnd(entries, start)
		clear(left)
		f.targets.Count(left, entries[start:end])
		if gain := f.gain(left); gain > best.Gain+f.tie && f.allows(left) {
			best = Split{Gain: gain, Information: f.information(f.rule.Criterion.Weight(left)), Group: []uint32{entries[start].Rank}}
		}
	}
	return best
}

// ranked is a category, and the share or mean that it is ordered by.
type ranked struct {
	share float64
	value int
}

// mostOrderings keeps many classes from making a grouping quadratic in them.
const mostOrderings = 32

// bestGrouping parts the categories in two. For two classes or a regression,
// the best of all groupings is a prefix of the categories ordered by one
// class's share or by mean (Breiman). With more classes, each gives an ordering.
func (f *Finder) bestGrouping(entries []Entry) Split {
	f.listValues(entries)
	values, left := f.stats(len(f.ends)), f.stats(1)
	start := 0
	for i, end := range f.ends {
		f.targets.Count(f.nth(values, i), entries[start:end])
		start = end
	}

	best, penalties := noSplit, f.groupingPenalties()
	for _, class := range f.orderingClasses() {
		order := f.orderValues(values, class)
		size := 0
		clear(left)
		for i, next := range order[:len(order)-1] {
			left.add(f.nth(values, next.value))
			gain, penalty := f.gain(left), penalties[i+1]
			if f.beats(gain, penalty, &best) && f.allows(left) && f.isMonotone(left, 0) {
				best.Gain, best.Penalty, size = gain, penalty, i+1
				best.Information = f.information(f.rule.Criterion.Weight(left))
			}
		}
		f.setGroup(&best, order[:size])
	}
	return best
}

// groupingPenalties gives the penalty of a group of each size, among the values that have been listed.
func (f *Finder) groupingPenalties() []float64 {
	values := len(f.ranks)
	f.penalties = slices.Grow(f.penalties[:0], values)[:values]
	for members := 1; 2*members <= values; members++ {
		f.penalties[members] = f.rule.groupingPenalty(f.node, members, values)
		f.penalties[values-members] = f.penalties[members]
	}
	return f.penalties
}

// beats reports whether a split with that gain and penalty is better than another of the same feature.
func (f *Finder) beats(gain, penalty float64, other *Split) bool {
	if penalty == other.Penalty || math.IsInf(other.Gain, -1) {
		return gain > other.Gain+f.tie
	}
	return f.rule.netGain(f.node, &Split{Gain: gain - f.tie, Penalty: penalty}) > f.rule.netGain(f.node, other)
}

// listValues notes each value's rank, and where its entries end.
func (f *Finder) listValues(entries []Entry) {
	f.ends, f.ranks = f.ends[:0], f.ranks[:0]
	for end := 0; end < len(entries); {
		f.ranks = append(f.ranks, entries[end].Rank)
		end = RunEnd(entries, end)
		f.ends = append(f.ends, end)
	}
}

// orderingClasses lists the classes to order by: all, or the heaviest.
func (f *Finder) orderingClasses() []int {
	total := f.node.Stats
	if f.rule.isRegression() || len(total) <= 2 || len(f.ranks) == 2 {
		return firstClasses[:1]
	}
	if len(total) <= mostOrderings {
		return firstClasses[:len(total)]
	}
	classes := ints.UpTo(len(total))
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(total[b], total[a]) })
	return classes[:mostOrderings]
}

var firstClasses = ints.UpTo(mostOrderings)

// setGroup makes those values a split's group, unless there are none.
func (f *Finder) setGroup(split *Split, members []ranked) {
	if len(members) > 0 {
		split.Group = slices.Grow(split.Group[:0], len(members))
		for _, member := range members {
			split.Group = append(split.Group, f.ranks[member.value])
		}
		slices.Sort(split.Group)
	}
}

func (f *Finder) orderValues(values Stats, class int) []ranked {
	spread := math.Sqrt(f.node.Impurity / f.node.Weight)
	return f.orderBy(func(value int) float64 {
		s := f.nth(values, value)
		if f.rule.isRegression() {
			return ratio(deviation(s), spread) / f.rule.Criterion.Weight(s)
		}
		return s[class] / f.rule.Criterion.Weight(s)
	})
}

func (f *Finder) orderBy(share func(value int) float64) []ranked {
	f.ranked = f.ranked[:0]
	for value := range f.ranks {
		// Shares that differ only by rounding are equal, and keep their order.
		f.ranked = append(f.ranked, ranked{math.RoundToEven(share(value) * (1 << 32)), value})
	}
	slices.SortFunc(f.ranked, func(a, b ranked) int {
		if a.share < b.share || a.share == b.share && a.value < b.value {
			return -1
		}
		return 1
	})
	return f.ranked
}

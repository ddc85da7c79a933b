package split

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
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
		split.Gain -= f.rule.Criterion.Cost(branch)
		split.Information -= info.NLogN(f.rule.Criterion.Weight(branch))
		if f.node.support(branch) >= f.minLeaf {
			supported++
		}
		start = end
	}
	if supported < 2 || 0 < f.rule.MaxBranches && f.rule.MaxBranches < branches {
		return noSplit
	}
	split.Penalty = f.rule.multiwayPenalty(f.node, branches)
	return split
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
	f.ends, f.ranks = f.ends[:0], f.ranks[:0]
	for end := 0; end < len(entries); {
		f.ranks = append(f.ranks, entries[end].Rank)
		end = RunEnd(entries, end)
		f.ends = append(f.ends, end)
	}
	values, left := f.stats(len(f.ends)), f.stats(1)
	start := 0
	for i, end := range f.ends {
		f.targets.Count(f.nth(values, i), entries[start:end])
		start = end
	}

	best := noSplit
	for _, class := range f.orderingClasses() {
		order := f.orderValues(values, class)
		size := 0
		clear(left)
		for i, next := range order[:len(order)-1] {
			left.add(f.nth(values, next.value))
			if gain := f.gain(left); gain > best.Gain+f.tie && f.allows(left) {
				best.Gain, best.Information, size = gain, f.information(f.rule.Criterion.Weight(left)), i+1
			}
		}
		if size > 0 {
			best.Group = slices.Grow(best.Group[:0], size)
			for _, member := range order[:size] {
				best.Group = append(best.Group, f.ranks[member.value])
			}
		}
	}
	slices.Sort(best.Group)
	best.Penalty = f.rule.groupingPenalty(f.node, len(f.ranks))
	return best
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
	classes := data.UpTo(len(total))
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(total[b], total[a]) })
	return classes[:mostOrderings]
}

var firstClasses = data.UpTo(mostOrderings)

func (f *Finder) orderValues(values Stats, class int) []ranked {
	f.ranked = f.ranked[:0]
	spread := math.Sqrt(f.node.Impurity / f.node.Weight)
	for i := range f.ranks {
		s := f.nth(values, i)
		part := s[class]
		if f.rule.isRegression() {
			part = ratio(deviation(s), spread)
		}
		// Shares that differ only by rounding are equal, and keep their order.
		share := math.RoundToEven(part / f.rule.Criterion.Weight(s) * (1 << 32))
		f.ranked = append(f.ranked, ranked{share, i})
	}
	slices.SortFunc(f.ranked, func(a, b ranked) int {
		if a.share < b.share || a.share == b.share && a.value < b.value {
			return -1
		}
		return 1
	})
	return f.ranked
}

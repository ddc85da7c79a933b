package split

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
)

// multiway is ID3's test: a branch for each value.
func (f *Finder) multiway(entries []Entry) Test {
	test := Test{Gain: f.cost, Spread: info.NLogN(f.node.Weight)}
	branch := f.stats(1)
	branches, supported := 0, 0
	for start := 0; start < len(entries); branches++ {
		end := RunEnd(entries, start)
		clear(branch)
		f.node.Count(branch, entries[start:end])
		test.Gain -= f.rule.Criterion.Cost(branch)
		test.Spread -= info.NLogN(f.rule.Criterion.Weight(branch))
		if f.node.support(branch) >= f.minLeaf {
			supported++
		}
		start = end
	}
	if supported < 2 || 0 < f.rule.MaxBranches && f.rule.MaxBranches < branches {
		return noTest
	}
	test.Price = f.rule.multiwayPrice(f.node, branches)
	return test
}

// A standing is one category's place in an ordering.
type standing struct {
	share float64
	value int
}

// mostOrderings keeps many classes from making a grouping quadratic in them.
const mostOrderings = 32

// bestGrouping parts the categories in two. For two classes or a regression,
// the best of all groupings is a prefix of the categories ordered by one
// class's share or by mean (Breiman). With more classes, each gives an ordering.
func (f *Finder) bestGrouping(entries []Entry) Test {
	f.ends, f.ranks = f.ends[:0], f.ranks[:0]
	for end := 0; end < len(entries); {
		f.ranks = append(f.ranks, entries[end].Rank)
		end = RunEnd(entries, end)
		f.ends = append(f.ends, end)
	}
	values, left := f.stats(len(f.ends)), f.stats(1)
	start := 0
	for i, end := range f.ends {
		f.node.Count(f.nth(values, i), entries[start:end])
		start = end
	}

	best := noTest
	for _, class := range f.orderingClasses() {
		order := f.orderValues(values, class)
		size := 0
		clear(left)
		for i, next := range order[:len(order)-1] {
			left.add(f.nth(values, next.value))
			if gain := f.gain(left); gain > best.Gain+f.tie && f.allows(left) {
				best.Gain, best.Spread, size = gain, f.spread(f.rule.Criterion.Weight(left)), i+1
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
	best.Price = f.rule.groupingPrice(f.node, len(f.ranks))
	return best
}

// orderingClasses lists the classes to order by: all, or the heaviest.
func (f *Finder) orderingClasses() []int {
	total := f.node.Total
	if f.rule.isRegression() || len(total) <= 2 || len(f.ranks) == 2 {
		return firstClasses[:1]
	}
	if len(total) <= mostOrderings {
		return firstClasses[:len(total)]
	}
	classes := upTo(len(total))
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(total[b], total[a]) })
	return classes[:mostOrderings]
}

var firstClasses = upTo(mostOrderings)

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func (f *Finder) orderValues(values Stats, class int) []standing {
	f.standing = f.standing[:0]
	spread := math.Sqrt(f.node.Impurity / f.node.Weight)
	for i := range f.ranks {
		s := f.nth(values, i)
		part := s[class]
		if f.rule.isRegression() {
			part = ratio(deviation(s), spread)
		}
		// Shares that differ only by rounding are equal, and keep their order.
		share := math.RoundToEven(part / f.rule.Criterion.Weight(s) * (1 << 32))
		f.standing = append(f.standing, standing{share, i})
	}
	slices.SortFunc(f.standing, func(a, b standing) int {
		if a.share < b.share || a.share == b.share && a.value < b.value {
			return -1
		}
		return 1
	})
	return f.standing
}

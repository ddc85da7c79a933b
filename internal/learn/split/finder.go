package split

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// A Finder seeks splits for one node at a time. It is not safe to share.
type Finder struct {
	rule    *Rule
	node    *Totals
	targets *Targets // of the list being searched
	cost    float64  // of the whole node
	tie     float64  // gains closer than this are equal

	support, minLeaf float64

	vectors   Stats // scratch space, handed out by stats
	used      int
	ends      []int
	ranks     []uint32
	ranked    []ranked
	penalties []float64
}

// NewFinder makes a finder that follows a rule.
func NewFinder(rule *Rule) *Finder { return &Finder{rule: rule} }

// Visit turns the finder to a node.
func (f *Finder) Visit(node *Totals) {
	f.node, f.cost, f.tie = node, f.rule.Criterion.Cost(node.Stats), info.Tie*node.Impurity
	// Support that falls short only by rounding is enough.
	f.support = node.support(node.Stats)
	f.minLeaf = f.rule.MinLeaf - 1e-12*f.support
}

// Best finds a feature's best split of that shape, if it has one that the rule
// allows. A split that gains less than toBeat may be passed over.
func (f *Finder) Best(feature int, shape Shape, list List, toBeat float64) (best Split, found bool) {
	if list.IsConstant() {
		return best, false
	}
	if list.Known != nil {
		return f.bestOfKnown(feature, shape, list, toBeat)
	}
	entries := list.Entries
	f.targets, f.used = list.Targets, 0
	least := f.rule.MinGain*f.node.Weight - f.tie
	switch {
	case shape == Grouping && f.rule.OneAgainstRest:
		best = f.bestOneAgainstRest(entries)
	case len(f.node.Stats) > ManyClasses:
		best = f.bestOfManyClasses(shape, entries)
	case shape == Threshold:
		best = f.bestThreshold(entries, f.rule.Direction(feature), max(least, toBeat))
	case shape == Grouping:
		best = f.bestGrouping(entries)
	case shape == Multiway:
		best = f.multiway(entries)
	}
	best.Feature, best.Shape = feature, shape
	if math.IsInf(best.Gain, -1) || best.Gain < least {
		return best, false
	}
	if best.Gain <= f.tie {
		best.Gain = 0
	}
	return best, true
}

// bestOfKnown is C4.5's split of a feature that some rows do not know. Only the
// others gain, and the split information counts the unknown as one more branch.
func (f *Finder) bestOfKnown(feature int, shape Shape, list List, toBeat float64) (best Split, found bool) {
	whole := f.node
	f.Visit(list.Known)
	best, found = f.Best(feature, shape, List{Entries: list.Entries, Targets: list.Targets}, toBeat)
	f.Visit(whole)
	best.Information += f.information(list.Known.Weight)
	return best, found && best.Gain >= f.rule.MinGain*whole.Weight-f.tie
}

// noSplit is beaten by any split.
var noSplit = Split{Gain: math.Inf(-1)}

// stats hands out n zeroed vectors, end to end, that last until the next search.
func (f *Finder) stats(n int) Stats {
	size := n * len(f.node.Stats)
	if f.used+size > len(f.vectors) {
		f.vectors, f.used = slices.Grow(Stats(nil), max(2*size, 2*len(f.vectors))), 0
		f.vectors = f.vectors[:cap(f.vectors)]
	}
	vectors := f.vectors[f.used : f.used+size : f.used+size]
	f.used += size
	clear(vectors)
	return vectors
}

// nth is one of several vectors that lie end to end.
func (f *Finder) nth(vectors Stats, i int) Stats {
	width := len(f.node.Stats)
	return vectors[i*width : (i+1)*width]
}

// gain is what parting left from the other rows gains.
func (f *Finder) gain(left Stats) float64 {
	return f.cost - f.rule.Criterion.SplitCost(left, f.node.Stats)
}

// allows reports whether left and the other rows each have the least support.
func (f *Finder) allows(left Stats) bool {
	support := f.node.support(left)
	return support >= f.minLeaf && f.support-support >= f.minLeaf
}

// information is Split.Information for two branches, of which left has that weight.
func (f *Finder) information(left float64) float64 {
	return info.NLogN(f.node.Weight) - (info.NLogN(left) + info.NLogN(f.node.Weight-left))
}

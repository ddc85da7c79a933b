package boost

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// groups are a node's categories, NULL among them, in the order of their own steps.
// The best two groups are the ends of that order.
type groups struct {
	keys  []uint64  // each one's step in the high bits, and its bin in the rest
	steps []float64 // in the order of the bins
	sums  []sums
	bins  uint64 // the mask of that rest
}

func (g *groups) bin(i int) int { return int(g.keys[i] & g.bins) }

// sort deals the keys into buckets by their steps, which leaves an insertion sort little to do.
// On a small table, sorting by comparisons would be a third of the training.
func (g *groups) sort() {
	const fewKeys, buckets = 24, 256
	low, high := math.Inf(1), math.Inf(-1)
	for _, step := range g.steps {
		low, high = min(low, step), max(high, step)
	}
	scale := (buckets - 1) / (high - low)
	if len(g.keys) < fewKeys || len(g.keys) > buckets || !(0 < scale && scale < math.MaxFloat64) {
		slices.Sort(g.keys)
		return
	}
	var starts [buckets + 1]uint16
	var dealt [buckets]uint64
	for _, step := range g.steps {
		starts[1+int((step-low)*scale)]++
	}
	for i := range buckets {
		starts[i+1] += starts[i]
	}
	for i, step := range g.steps {
		start := &starts[int((step-low)*scale)]
		dealt[*start] = g.keys[i]
		*start++
	}
	for i, key := range dealt[:len(g.keys)] {
		for ; i > 0 && g.keys[i-1] > key; i-- {
			g.keys[i] = g.keys[i-1]
		}
		g.keys[i] = key
	}
}

// order fills in g, and gives the l2 that its cuts are judged with.
func (c *chooser) order(g *groups, bins []sums) (l2 float64) {
	l2 = c.settings.L2 + c.settings.Shrink
	g.keys, g.steps, g.sums, g.bins = g.keys[:0], g.steps[:0], g.sums[:0], 1<<bits.Len(uint(len(bins)))-1
	for bin, s := range bins {
		if s.hessianAndCount != 0 {
			step := 0 - c.gradient(s)/(c.hessian(s)+l2) // which is never −0
			g.keys, g.steps = append(g.keys, ints.OrderedBits(step)&^g.bins|uint64(bin)), append(g.steps, step)
		}
	}
	g.sort()
	for i := range g.keys {
		g.sums = append(g.sums, bins[g.bin(i)])
	}
	if len(g.keys) <= 3 {
		return c.settings.L2 // so few groupings find no more by chance than thresholds do
	}
	return l2
}

// freeCategories are grouped as the textbook does it.
const freeCategories = 32

// discounted is the worth of grouping that many categories. Ordering them by their own steps gains
// 2/π of a chance gain for each, even on noise, and new rows then lose as much again. A sliver of
// the gain is always left, so that the split is still made where there is no other.
func (c *chooser) discounted(worth float64, categories int) float64 {
	const sliver = 0.01
	if categories <= freeCategories {
		return worth
	}
	gain := worth - c.unsplit
	return c.unsplit + min(gain, max(sliver*gain, gain-4/math.Pi*float64(categories-freeCategories)*c.chanceGain))
}

func (c *chooser) tryGroups(feature int, bins []sums) {
	g := &c.threads[0].groups
	l2 := c.order(g, bins)
	if len(g.keys) < 2 {
		return
	}
	only := model.None
	if c.settings.RandomCuts {
		only = c.random.IntN(len(g.keys) - 1)
	}
	var first sums
	for i, category := range g.sums[:len(g.sums)-1] {
		first.add(category)
		if only == model.None || i == only {
			c.try(cut{feature: feature, last: i, first: first, categories: len(g.keys)}, l2)
		}
	}
	if c.best.feature == feature {
		c.firstGroup = c.firstGroup[:0]
		for i := range c.best.last + 1 {
			c.firstGroup = append(c.firstGroup, g.bin(i))
		}
	}
}

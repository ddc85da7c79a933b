package boost

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// leastHessian keeps a leaf whose rows are all but certain from taking a huge step.
const leastHessian = 1e-3

// tie is the share by which a cut must beat an earlier one, so that rounding decides nothing.
const tie = 1e-10

// A chooser implements binned.Reader: it picks a split from a histogram of gradients.
//
// With gradients G and second derivatives H, a leaf's best step lowers the loss
// in proportion to G²/(H + l2). A split gains that of its branches, less its node's.
type chooser struct {
	*counter

	// These are of the node being split.
	total          sums
	unsplit        float64 // its worth
	bounds         split.Bounds
	leastUnits     int
	random         *rand.Rand
	best           cut
	firstGroup     []int     // the bins of the best cut's first branch, if it is of categories
	gainBounds     []float64 // of each feature that isAsked
	isAsked        []bool
	featuresOfTile [][]int // the features whose gain bounds are found with each tile
}

// A cut puts a feature's first bins in the first branch.
type cut struct {
	feature, last int
	nullFirst     bool
	first         sums
	worth         float64 // of the two branches
	categories    int     // that the node has of the feature
}

func newChooser(c *counter) *chooser {
	return &chooser{counter: c, gainBounds: make([]float64, len(c.Bins)), isAsked: make([]bool, len(c.Bins)), featuresOfTile: shareGainBounds(c)}
}

func (c *chooser) Cells(*grow.Open) int      { return c.cells }
func (c *chooser) Subtracts(*grow.Open) bool { return true }
func (c *chooser) Release(h histogram)       { c.unused = append(c.unused, h) }

func (c *chooser) Subtract(parent, sibling histogram, _ *grow.Open) histogram {
	c.subtract(parent, sibling)
	return parent
}

func (c *chooser) Choose(ctx context.Context, _ int, o *grow.Open, h histogram) (binned.Route, error) {
	c.total, c.bounds = c.nodes[o].total, o.Totals.Bounds
	c.leastUnits = max(1, int(min(math.MaxInt32, math.Ceil(c.settings.Rule.MinLeaf/c.unitSupport*(1-1e-9)))))
	if c.settings.RandomCuts {
		c.random = o.Random(1)
	}
	c.unsplit = c.worthAt(c.total, o.Value, c.settings.L2)
	c.best = cut{feature: model.None, worth: c.unsplit + c.settings.Significance*c.chanceGain}
	candidates := slices.Values([][]int{o.Features})
	if c.settings.MaxFeatures > 0 {
		candidates = o.RandomFeatures(c.settings.MaxFeatures)
	}
	for features := range candidates {
		if err := c.tryFeatures(ctx, features, h); err != nil {
			return nil, err
		} else if c.best.feature != model.None {
			break
		}
	}
	if c.best.feature == model.None {
		return nil, nil
	}
	o.Split = split.Split{Feature: c.best.feature, Gain: c.best.worth - c.unsplit}
	return c.branchOut(o, h), nil
}

func (c *chooser) binsOf(h histogram, feature int) (bins []sums, null sums) {
	bins = h[c.starts[feature]:][:c.Bins[feature].Count+1]
	return bins[:len(bins)-1], bins[len(bins)-1]
}

func (c *chooser) tryFeatures(ctx context.Context, features []int, h histogram) error {
	if !c.settings.RandomCuts {
		return c.tryBounded(ctx, features, h)
	}
	for _, feature := range features {
		c.tryFeature(feature, h)
	}
	return nil
}

func (c *chooser) tryFeature(feature int, h histogram) {
	switch bins, null := c.binsOf(h, feature); {
	case c.Features[feature].Kind == schema.Categorical:
		c.tryGroups(feature, c.cellsOf(h, tile{first: feature, end: feature + 1}))
	case c.settings.RandomCuts:
		c.tryRandomThreshold(feature, bins, null)
	default:
		c.tryThresholds(cut{feature: feature}, bins)
		if null.hessianAndCount != 0 {
			c.tryThresholds(cut{feature: feature, nullFirst: true, first: null}, bins)
		}
	}
}

// worthAt is twice the loss that a step saves.
func (c *chooser) worthAt(s sums, step, l2 float64) float64 {
	return -step * (2*c.gradient(s) + (c.hessian(s)+l2)*step)
}

// try makes a cut the best, if it is allowed and better.
func (c *chooser) try(candidate cut, l2 float64) {
	first, second := candidate.first, c.total.minus(candidate.first)
	if min(c.unitsOf(first), c.unitsOf(second)) < c.leastUnits || min(c.hessian(first), c.hessian(second)) < leastHessian {
		return
	}
	firstStep := c.bounds.Clamp(-c.gradient(first) / (c.hessian(first) + l2))
	secondStep := c.bounds.Clamp(-c.gradient(second) / (c.hessian(second) + l2))
	candidate.worth = c.discounted(c.worthAt(first, firstStep, l2)+c.worthAt(second, secondStep, l2), candidate.categories)
	if candidate.worth <= c.best.worth+tie*math.Abs(c.best.worth) || float64(c.direction(&candidate))*(secondStep-firstStep) < 0 {
		return
	}
	c.best = candidate
}

// direction is that of a monotone feature, unless the cut only parts NULL from the numbers.
func (c *chooser) direction(candidate *cut) int8 {
	if candidate.last == c.Bins[candidate.feature].Count-1 {
		return 0
	}
	return c.settings.Rule.Direction(candidate.feature)
}

// tryThresholds tries a cut after each bin. Few can win, and a bound without
// divisions finds those.
func (c *chooser) tryThresholds(from cut, bins []sums) {
	// The bound is in whole units, in which a sum needs only to be converted.
	first, total, shift := from.first, c.total, uint(c.unitBits)%64
	l2, perWorth := c.settings.L2/c.hessianUnit, c.hessianUnit/c.gradientUnit/c.gradientUnit*(1-1e-9)
	toBeat := c.best.worth * perWorth
	for bin, s := range bins {
		if s.hessianAndCount == 0 {
			continue
		}
		first.add(s)
		second := total.minus(first)
		g, h := float64(first.gradient), float64(int64(first.hessianAndCount>>shift))+l2
		otherG, otherH := float64(second.gradient), float64(int64(second.hessianAndCount>>shift))+l2
		if g*g*otherH+otherG*otherG*h > toBeat*h*otherH {
			c.tryThreshold(cut{feature: from.feature, last: bin, nullFirst: from.nullFirst, first: first}, bins)
			toBeat = c.best.worth * perWorth
		}
	}
}

func (c *chooser) tryThreshold(candidate cut, bins []sums) {
	// A cut past the node's last number parts NULL from all numbers, whatever they are.
	if candidate.last == len(bins)-1 || !slices.ContainsFunc(bins[candidate.last+1:], func(s sums) bool { return s.hessianAndCount != 0 }) {
		candidate.last = len(bins) - 1
	}
	c.try(candidate, c.settings.L2)
}

// tryRandomThreshold tries one cut between the node's least and greatest values.
func (c *chooser) tryRandomThreshold(feature int, bins []sums, null sums) {
	low, high := 0, len(bins)-1
	for low < high && bins[low].hessianAndCount == 0 {
		low++
	}
	for low < high && bins[high].hessianAndCount == 0 {
		high--
	}
	candidate := cut{feature: feature, last: low + c.random.IntN(max(1, high-low))}
	for _, s := range bins[low : candidate.last+1] {
		candidate.first.add(s)
	}
	c.tryThreshold(candidate, bins)
	if null.hessianAndCount != 0 {
		candidate.first.add(null)
		candidate.nullFirst = true
		c.tryThreshold(candidate, bins)
	}
}

// branchOut makes the best cut's branches. Every bin gets one: NULL, if the node
// has none, goes with most rows, and the categories that the node lacks go with NULL.
func (c *chooser) branchOut(o *grow.Open, h histogram) binned.Route {
	best, column, bins := &c.best, &c.Features[c.best.feature], &c.Bins[c.best.feature]
	parts := [2]sums{best.first, c.total.minus(best.first)}
	counted, null := c.binsOf(h, best.feature)
	route, when := make(binned.Route, bins.Count+1), [2]model.Condition{}
	if column.Kind == schema.Categorical {
		best.nullFirst = slices.Contains(c.firstGroup, bins.Count)
	}
	nullBranch := uint32(1)
	if best.nullFirst || null.hessianAndCount == 0 && c.unitsOf(parts[0]) >= c.unitsOf(parts[1]) {
		nullBranch = 0
	}
	for bin := range route {
		route[bin] = binned.Turn{Bin: uint32(bin), Branch: 1}
		if isAbsent := bin == bins.Count || column.Kind == schema.Categorical && counted[bin].hessianAndCount == 0; isAbsent {
			route[bin].Branch = nullBranch
		} else if column.Kind != schema.Categorical && bin <= best.last {
			route[bin].Branch = 0
		}
	}
	switch {
	case column.Kind == schema.Categorical:
		for _, category := range c.firstGroup {
			route[category].Branch = 0
		}
		for _, turn := range route[:bins.Count] {
			when[turn.Branch].Codes = append(when[turn.Branch].Codes, int32(turn.Bin))
		}
	case best.last == bins.Count-1:
		when[0] = model.Between(math.Inf(-1), math.Inf(1))
	default:
		when[0], when[1] = model.Sides(bins.Cut(column, best.last))
	}
	when[nullBranch].Null = true

	first, second := o.AddBranch(when[0], c.unitsOf(parts[0])), o.AddBranch(when[1], c.unitsOf(parts[1]))
	first.Totals.Bounds, second.Totals.Bounds = c.bounds.Divide(c.direction(best), c.bounds.Clamp(c.step(parts[0])), c.bounds.Clamp(c.step(parts[1])))
	c.open(first, &node{total: parts[0]})
	c.open(second, &node{total: parts[1]})
	return route
}

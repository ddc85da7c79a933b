package boost

import (
	"cmp"
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Most features cannot win a node. A feature's gain bound is what its best cut would be worth
// if only min_leaf applied, which is quick to find and can only be too high. The chooser
// then tries just the features whose bound is high enough. So bounds change no tree.

// A scan finds the most that a cut after one of some bins is worth, in the units of the sums.
type scan struct {
	first                 sums // of the bins so far
	most                  float64
	gradient, hessian, l2 float64 // of the node
	unitBits, unitMask    uint64
	tooFew, tooMany       int64 // units in the first branch
}

func (c *chooser) newScan(first sums, l2 float64) scan {
	return scan{
		first: first, gradient: float64(c.total.gradient), hessian: float64(c.total.hessianAndCount >> c.unitBits), l2: l2 / c.hessianUnit,
		unitBits: uint64(c.unitBits), unitMask: 1<<c.unitBits - 1, tooFew: int64(c.leastUnits - 1), tooMany: int64(c.unitsOf(c.total) - c.leastUnits + 1),
	}
}

func (s *scan) overPlainly(bins []sums) {
	first, most := s.first, s.most
	for _, bin := range bins {
		first.add(bin)
		g, h := float64(first.gradient), float64(int64(first.hessianAndCount>>(s.unitBits%64)))
		otherG, otherH := s.gradient-g, s.hessian-h+s.l2
		h += s.l2
		if units, worth := int64(first.hessianAndCount&s.unitMask), g*g*otherH+otherG*otherG*h; worth > most*h*otherH && s.tooFew < units && units < s.tooMany {
			most = worth / (h * otherH)
		}
	}
	s.first, s.most = first, most
}

// gainBoundOf bounds the worth of a cut after any of some bins, when the first branch starts with the rows in first.
func (c *chooser) gainBoundOf(first sums, bins []sums, l2 float64) float64 {
	s := c.newScan(first, l2)
	s.over(bins)
	return s.most * (c.gradientUnit / c.hessianUnit) * c.gradientUnit * (1 + roundingMargin)
}

// roundingMargin is far more than two ways of working out a cut's worth can differ by, and than a tie.
const roundingMargin = 1e-8

// findGainBounds fills in c.gainBounds for some features.
func (c *chooser) findGainBounds(ctx context.Context, features []int, h histogram) error {
	clear(c.isAsked)
	for _, feature := range features {
		c.isAsked[feature] = true
	}
	return c.inTiles(ctx, c.cells*len(features)/len(c.Bins), func(thread int, t tile) {
		for _, feature := range c.featuresOfTile[t.number] {
			if c.isAsked[feature] {
				c.gainBounds[feature] = c.gainBound(thread, feature, h)
			}
		}
	})
}

// shareGainBounds lists whose gain bounds are found with each tile. Those of categories take far longer, so they are dealt out in turn.
func shareGainBounds(c *counter) [][]int {
	shares, dealt := make([][]int, len(c.tiles)), 0
	for _, t := range c.tiles {
		for feature := t.first; feature < t.end; feature++ {
			number := t.number
			if c.Features[feature].Kind == schema.Categorical {
				number, dealt = dealt%len(shares), dealt+1
			}
			shares[number] = append(shares[number], feature)
		}
	}
	return shares
}

func (c *chooser) gainBound(thread, feature int, h histogram) float64 {
	if c.Features[feature].Kind == schema.Categorical {
		g := &c.threads[thread].groups
		l2 := c.order(g, c.cellsOf(h, tile{first: feature, end: feature + 1}))
		return c.discounted(c.gainBoundOf(sums{}, g.sums, l2), len(g.keys))
	}
	bins, null := c.binsOf(h, feature)
	bound := c.gainBoundOf(sums{}, bins, c.settings.L2)
	if null.hessianAndCount != 0 {
		bound = max(bound, c.gainBoundOf(null, bins, c.settings.L2))
	}
	return bound
}

// tryBounded finds the cut that trying every feature would. Mostly some cut is worth the highest bound, but for a wide
// margin of rounding, and nothing less need be looked at. If none is, as under a bound on the step, the others get their turn.
func (c *chooser) tryBounded(ctx context.Context, features []int, h histogram) error {
	if len(features) == 0 {
		return nil
	}
	if err := c.findGainBounds(ctx, features, h); err != nil {
		return err
	}
	highest := c.gainBounds[slices.MaxFunc(features, func(a, b int) int { return cmp.Compare(c.gainBounds[a], c.gainBounds[b]) })]
	least := c.best.worth
	for _, toBeat := range [...]float64{max(least, highest*(1-100*roundingMargin)), least} {
		c.best.worth = toBeat
		for _, feature := range features {
			if c.gainBounds[feature] > c.best.worth {
				c.tryFeature(feature, h)
			}
		}
		if c.best.feature != model.None {
			break
		}
	}
	return nil
}

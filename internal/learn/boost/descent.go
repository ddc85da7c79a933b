package boost

import (
	"context"
	"maps"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// No round may raise the loss of the fitted rows, yet a full step can. Where a class
// is rare the loss is nearly flat, and Newton's step shoots far past its lowest
// point. The trees of several classes each mend the same error, and a subsample
// may point the wrong way. So a step that would raise the loss is halved.
//
// Measuring a loss takes a pass over the rows. That is mostly spared, as the sums
// of a leaf's derivatives bound what its step can do.

// mostChange bounds what a tree adds to the loss. It is infinite if the sums cannot tell.
func (g *grower) mostChange(t *tree) (change float64) {
	loss, isSmooth := g.loss.(smoothLoss)
	if !isSmooth || g.settings.Subsample < 1 {
		return math.Inf(1)
	}
	c := g.store.counter
	for i, n := range t.nodes {
		if n.children != nil {
			continue
		}
		// Rounding has changed each row's derivatives by at most a unit.
		step, rows := t.Tree[i].Value, float64(n.Len())
		most := c.gradient(n.total)*step + rows*c.gradientUnit*math.Abs(step) + (c.hessian(n.total)+rows*c.hessianUnit)*loss.curvatureBound(step)
		if !c.IsRegression() && !c.hasWeights() {
			most = min(most, rows*math.Abs(step)) // as log-loss is never steeper than 1
		}
		change += most
	}
	return change
}

// shortenLeaves halves each step that would raise the loss of its own leaf, for as long as that helps.
func (g *grower) shortenLeaves(ctx context.Context, t *tree) {
	loss, overshoots := g.loss.(overshooter)
	if !overshoots || g.settings.Rule.Monotone != nil { // a monotone tree's leaves must keep their order
		return
	}
	const safeStep = 1 // a part of Newton's step that is at most this long cannot raise the loss
	steps := map[int]float64{}
	for i, n := range t.nodes {
		step := t.Tree[i].Value
		if n.children == nil && math.Abs(step) > safeStep && g.store.counter.gradient(n.total)*step+g.store.counter.hessian(n.total)*loss.curvatureBound(step) > 0 {
			steps[i] = step
		}
	}
	changes := g.changes(ctx, loss, t, steps)
	maps.DeleteFunc(steps, func(leaf int, _ float64) bool { return changes[leaf] <= 0 })
	for len(steps) > 0 {
		for leaf := range steps {
			steps[leaf] /= 2
		}
		for leaf, change := range g.changes(ctx, loss, t, steps) {
			if isPastTheBest := changes[leaf] <= 0 && change >= changes[leaf]; !isPastTheBest {
				t.Tree[leaf].Value, changes[leaf] = steps[leaf], change
			}
			if t.Tree[leaf].Value != steps[leaf] || math.Abs(steps[leaf]) <= safeStep {
				delete(steps, leaf)
			}
		}
	}
}

// changes measures what some leaves' steps would add to the loss of their rows.
func (g *grower) changes(ctx context.Context, loss overshooter, t *tree, steps map[int]float64) map[int]float64 {
	if len(steps) == 0 {
		return nil
	}
	sums := map[int]*info.ExactSum{}
	for leaf := range steps {
		sums[leaf] = new(info.ExactSum)
	}
	for block := range g.store.blocks(ctx, g.store.fitted, append(columnsOf(t.score), codesColumn)...) {
		t.forks.Route(block.codes, block.picked, func(leaf int, rows []int32) {
			if step, isTried := steps[leaf]; isTried {
				sum := sums[leaf]
				for _, row := range rows {
					sum.Add(block.targets.weight(row) * loss.change(&block.targets, &block.state, t.score, row, step))
				}
			}
		})
	}
	changes := map[int]float64{}
	for leaf, sum := range sums {
		changes[leaf] = sum.Value()
	}
	return changes
}

// shortenRound is for trees that have been added in full. If they have raised the loss,
// it halves all their steps for as long as that helps, or else takes them back.
func (b *booster) shortenRound(ctx context.Context, trees []*tree, mostChange float64) (err error) {
	before := b.fittedLoss
	b.fittedLoss = math.NaN()
	if mostChange <= 0 {
		return nil
	}
	added := 1.0
	// setShare leaves that share of the steps in the scores.
	setShare := func(share float64) {
		for i := 0; i < len(trees) && err == nil && share != added; i++ {
			err = b.store.add(ctx, trees[i], share-added)
		}
		added = share
	}
	lossAt := func(share float64) float64 {
		setShare(share)
		return b.lossOf(ctx, fittedRows)
	}
	if math.IsNaN(before) {
		before = lossAt(0)
	}
	const rounding = 1e-13
	b.fittedLoss = lossAt(1)
	if b.fittedLoss <= before+rounding*math.Abs(before) {
		return err
	}

	best := 0.0
	b.fittedLoss = before
	for share, shortest := 0.5, 0.125/max(1, longestOf(trees)); share >= shortest; share /= 2 {
		if loss := lossAt(share); loss < b.fittedLoss {
			best, b.fittedLoss = share, loss
		} else if best > 0 {
			break
		}
	}
	setShare(best)
	for _, t := range trees {
		t.scale(best)
	}
	return err
}

func longestOf(trees []*tree) (longest float64) {
	for _, t := range trees {
		for i := range t.Tree {
			longest = max(longest, math.Abs(t.Tree[i].Value))
		}
	}
	return longest
}

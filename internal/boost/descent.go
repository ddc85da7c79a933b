package boost

import (
	"context"
	"maps"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
)

// No round may raise the loss of the fitted rows, yet a full step can. Where a class
// is rare the loss is nearly flat, and Newton's step shoots far past its lowest
// point. The trees of several classes each mend the same error, and a subsample
// may point the wrong way. So a step that would raise the loss is halved.
//
// Measuring a loss takes a pass over the rows. That is mostly spared, as the sums
// of a leaf's derivatives bound what its step can do.

// mostChange bounds what a tree adds to the loss. It is infinite if the sums cannot tell.
func (b *Booster) mostChange(t *tree) (change float64) {
	loss, isSmooth := b.loss.(smoothLoss)
	if !isSmooth || b.settings.Subsample < 1 {
		return math.Inf(1)
	}
	c := b.counter
	for i, n := range t.nodes {
		if n.children != nil {
			continue
		}
		// Rounding has changed each row's derivatives by at most a unit.
		step, rows := t.Tree[i].Mean, float64(n.rows.Len())
		most := c.gradient(n.total)*step + rows*c.gradientUnit*math.Abs(step) + (c.hessian(n.total)+rows*c.hessianUnit)*loss.curve(step)
		if c.Classes != nil && !c.isWeighted() {
			most = min(most, rows*math.Abs(step)) // as log-loss is never steeper than 1
		}
		change += most
	}
	return change
}

// shortenLeaves halves each step that would raise the loss of its own leaf, for as long as that helps.
func (b *Booster) shortenLeaves(ctx context.Context, t *tree) {
	loss, overshoots := b.loss.(overshooter)
	if !overshoots || b.settings.Rule.Monotone != nil { // a monotone tree's leaves must keep their order
		return
	}
	const safeStep = 1 // no shorter part of Newton's step overshoots
	steps := map[int]float64{}
	for i, n := range t.nodes {
		step := t.Tree[i].Mean
		if n.children == nil && math.Abs(step) > safeStep && b.counter.gradient(n.total)*step+b.counter.hessian(n.total)*loss.curve(step) > 0 {
			steps[i] = step
		}
	}
	changes := b.changes(ctx, loss, t, steps)
	maps.DeleteFunc(steps, func(leaf int, _ float64) bool { return changes[leaf] <= 0 })
	for len(steps) > 0 {
		for leaf := range steps {
			steps[leaf] /= 2
		}
		for leaf, change := range b.changes(ctx, loss, t, steps) {
			if isPastTheBest := changes[leaf] <= 0 && change >= changes[leaf]; !isPastTheBest {
				t.Tree[leaf].Mean, changes[leaf] = steps[leaf], change
			}
			if t.Tree[leaf].Mean != steps[leaf] || math.Abs(steps[leaf]) <= safeStep {
				delete(steps, leaf)
			}
		}
	}
}

// changes measures what some leaves' steps would add to the loss of their rows.
func (b *Booster) changes(ctx context.Context, loss overshooter, t *tree, steps map[int]float64) map[int]float64 {
	if len(steps) == 0 {
		return nil
	}
	sums := map[int]*info.ExactSum{}
	for leaf := range steps {
		sums[leaf] = new(info.ExactSum)
	}
	for block := range b.store.fittedBlocks(ctx) {
		for leaf, rows := range t.leaves(block) {
			if step, isTried := steps[leaf]; isTried {
				sum := sums[leaf]
				for _, row := range rows {
					sum.Add(block.weight(row) * loss.change(block.Table, block.state, t.score, row, step))
				}
			}
		}
	}
	changes := map[int]float64{}
	for leaf, sum := range sums {
		changes[leaf] = sum.Value()
	}
	return changes
}

// shortenRound is for trees that have been added in full. If they have raised the loss,
// it halves all their steps for as long as that helps, or else takes them back.
func (b *Booster) shortenRound(ctx context.Context, trees []*tree, mostChange float64) (err error) {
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
		return b.lossOf(b.store.fittedBlocks(ctx))
	}
	if math.IsNaN(before) {
		before = lossAt(0)
	}
	const rounding = 1e-13
	if b.fittedLoss = lossAt(1); b.fittedLoss <= before+rounding*math.Abs(before) {
		return err
	}

	best := 0.0
	b.fittedLoss = before
	for share, shortest := 0.5, 0.125/max(1, longestStep(trees)); share >= shortest; share /= 2 {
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

func longestStep(trees []*tree) (longest float64) {
	for _, t := range trees {
		for i := range t.Tree {
			longest = max(longest, math.Abs(t.Tree[i].Mean))
		}
	}
	return longest
}

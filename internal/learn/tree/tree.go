// Package tree is the learner of one greedy tree: it is grown, pruned, merged and
// smoothed, as a [Recipe] says. tune.go chooses what the options leave open.
package tree

import (
	"cmp"
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/prune"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Learner implements learner.Learner.
type Learner struct{ *options.Complete }

func (l Learner) Fit(ctx context.Context, space *spill.Space, rows dataset.Dataset) (*learner.Fitted, error) {
	return l.FitRows(ctx, space, RowsOf(l.Complete, rows))
}

// FitRows is Fit, also for rows that can only be counted.
func (l Learner) FitRows(ctx context.Context, space *spill.Space, rows Rows) (_ *learner.Fitted, err error) {
	recipe := NewRecipe(l.Complete)
	if l.ChoosesAlpha() {
		if recipe, err = recipe.tuned(ctx, space, rows); err != nil {
			return nil, err
		}
	}
	work.Phase(ctx, "growing") // the first splits are the slowest
	t, err := recipe.Tree(ctx, space, rows)
	if err != nil {
		return nil, err
	}
	return recipe.Single(space, t)
}

// A Recipe says how one tree is made.
type Recipe struct {
	grow.Settings
	options *options.Complete
	alpha   float64 // in the grower's units
	smooth  *float64
	heldOut []evaluate.Answer // of the folds that it was tuned on
}

// NewRecipe follows the options.
func NewRecipe(o *options.Complete) Recipe {
	return Recipe{Settings: o.Growing(), options: o, alpha: options.Or(o.Alpha, 0) / o.Scale / o.Scale, smooth: o.Smooth}
}

// unpruned grows a tree on rows, which it may use up. The tree's memory stays reserved in the space.
func (s Recipe) unpruned(ctx context.Context, space *spill.Space, rows grow.Rows) (model.Tree, error) {
	s.Space = space.Sub(space.Threads)
	defer s.Space.Close()
	splitter, err := rows.Splitter(ctx, &s.Settings)
	if err != nil {
		return nil, err
	}
	t, err := grow.Tree(ctx, splitter, &s.Settings)
	s.Space.Close()
	return t, cmp.Or(err, space.Memory.Reserve(t.Bytes()))
}

// Tree grows a tree, and then prunes and merges it.
func (s Recipe) Tree(ctx context.Context, space *spill.Space, rows grow.Rows) (model.Tree, error) {
	t, err := s.unpruned(ctx, space, rows)
	if err != nil {
		return nil, err
	}
	grown := t.Bytes()
	switch s.options.Prune {
	case options.CostComplexity:
		t = prune.CostComplexity(t, prune.Alphas(t, s.Weighing), s.alpha)
	case options.Pessimistic:
		t, err = s.prunePessimistically(ctx, t)
	}
	if err == nil && *s.options.Merge {
		t = prune.Merge(t)
	}
	space.Memory.Release(grown - t.Bytes())
	return t, err
}

// prunePessimistically also keeps to "max_leaves". A tree of net gains is judged by its probabilities too.
func (s Recipe) prunePessimistically(ctx context.Context, t model.Tree) (model.Tree, error) {
	o, weighing := s.options, s.Weighing
	weighing.Unit = s.evidenceUnit()
	costs := prune.PessimisticCosts(t, weighing, *o.Confidence)
	if evidence := (prune.Evidence{Unit: weighing.Unit, Features: s.Rule.Features}); s.Rule.IsNetGain() {
		costs.CreditTelling(t, evidence)
		if o.Weighing.ClassWeights != nil {
			costs.CreditWeighted(t, evidence, o.Weighing.ClassWeights)
		}
	}
	if t, costs = prune.Pessimistic(t, costs); o.MaxLeaves == nil {
		return t, nil
	}
	keep, err := prune.Cheapest(ctx, t, costs, *o.MaxLeaves)
	if err != nil {
		return nil, err
	}
	if s.Rule.IsNetGain() {
		prune.FillUp(t, keep, *o.MaxLeaves)
	}
	return t.Cut(func(node int) bool { return keep[node] }), nil
}

// evidenceUnit is the support that pruning and smoothing take for one row.
func (s Recipe) evidenceUnit() float64 { return s.Unit * max(1, s.Rule.Inflation) }

// Package tree is the learner of one greedy tree: it is grown, pruned, merged and
// smoothed, as a [Recipe] says. tune.go chooses what the options leave open.
package tree

import (
	"cmp"
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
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
}

// NewRecipe follows the options.
func NewRecipe(o *options.Complete) Recipe {
	return Recipe{o.Growing(), o, options.Or(o.Alpha, 0) / o.Scale / o.Scale, o.Smooth}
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
	switch o := s.options; o.Prune {
	case options.CostComplexity:
		t = prune.CostComplexity(t, prune.Alphas(t, s.Weighing), s.alpha)
	case options.Pessimistic:
		t = prune.Pessimistic(t, s.Weighing, *o.Confidence, o.Criterion == options.NetGain)
		if o.MaxLeaves != nil {
			t, err = prune.ToLeaves(ctx, t, s.Weighing, *o.Confidence, *o.MaxLeaves)
		}
	}
	if err == nil && *s.options.Merge {
		t = prune.Merge(t)
	}
	space.Memory.Release(grown - t.Bytes())
	return t, err
}

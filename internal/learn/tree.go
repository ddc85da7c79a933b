package learn

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/prune"
)

// treeSettings say how one tree is grown, pruned and merged.
type treeSettings struct {
	grow.Settings
	options Options
	alpha   float64 // in the grower's units
}

// GrowSettings is how the options ask for a tree to be grown.
func (j *Job) GrowSettings() grow.Settings {
	o := &j.Options
	s := grow.Settings{
		Rule: o.rule(), Binary: o.Split == binary, MaxDepth: valueOr(o.MaxDepth, model.None), Order: j.order,
		MaxFeatures: valueOr(o.MaxFeatures, 0), Weighing: j.weighing, Scale: j.labelScale, Limits: j.Limits, BytesUsed: j.bytes,
	}
	s.Rule.MinLeaf, s.Rule.MaxBranches = valueOr(o.MinLeaf, 0), valueOr(o.MaxLeaves, 0)
	s.Rule.Features = len(j.Table.Features)
	s.Rule.MinGain = valueOr(o.MinGain, 0) / j.labelScale / j.labelScale
	// Pessimistic pruning finds the best subtree of that size, so it needs the whole tree.
	if o.MaxLeaves != nil && o.Prune != pessimistic {
		s.MaxLeaves, s.MaxDepth = *o.MaxLeaves, min(*o.MaxLeaves-1, valueOr(o.MaxDepth, math.MaxInt))
	}
	return s
}

func (j *Job) newTreeSettings() treeSettings {
	return treeSettings{j.GrowSettings(), j.Options, valueOr(j.Options.Alpha, 0) / j.labelScale / j.labelScale}
}

func valueOr[T any](option *T, unset T) T {
	if option == nil {
		return unset
	}
	return *option
}

// chosen is the options that give these settings again without cross-validation.
func (s treeSettings) chosen() Options {
	o := s.options
	o.Threads, o.MaxMemoryMB = 0, 0
	// For labels beyond 10±¹⁵⁴ alpha has no float, and is left to be chosen again.
	if alpha := s.alpha * s.Scale * s.Scale; o.needsTuning() && alpha/s.Scale/s.Scale == s.alpha {
		o.Alpha, o.MinLeaf = &alpha, &s.Rule.MinLeaf
	}
	return o
}

// unpruned grows a tree on a sample, which it uses up.
func (s treeSettings) unpruned(ctx context.Context, sample grow.Sample) (model.Tree, error) {
	return grow.Tree(ctx, sample.Splitter(&s.Settings), &s.Settings)
}

// tree grows, prunes and merges.
func (s treeSettings) tree(ctx context.Context, sample grow.Sample) (model.Tree, error) {
	t, err := s.unpruned(ctx, sample)
	if err != nil {
		return nil, err
	}
	switch o := &s.options; o.Prune {
	case costComplexity:
		t = prune.CostComplexity(t, prune.Alphas(t, s.Weighing), s.alpha)
	case pessimistic:
		t = prune.Pessimistic(t, s.Weighing, *o.Confidence)
		if o.MaxLeaves != nil {
			t, err = prune.ToLeaves(ctx, t, s.Weighing, *o.Confidence, *o.MaxLeaves)
		}
	}
	if err == nil && *s.options.Merge {
		t = prune.Merge(t)
	}
	return t, err
}

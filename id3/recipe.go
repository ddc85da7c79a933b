package id3

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

// A recipe makes one tree from a sample: grow, limit, prune, merge.
type recipe struct {
	options  Options
	settings grow.Settings
	alpha    float64 // in the grower's units
}

// newRecipe follows the options, and cross-validates on rows what they leave open.
func (l *learner) newRecipe(ctx context.Context, sample *grow.Sample, rows []int32) (recipe, error) {
	o := l.options
	r := recipe{options: o, settings: grow.Settings{
		Rule: o.rule(), Binary: o.Split == binary, MaxDepth: valueOr(o.MaxDepth, tree.None), Order: l.order,
		MaxFeatures: valueOr(o.MaxFeatures, 0), Weighing: l.weighing, Scale: l.labelScale, Limits: l.limits, BytesUsed: l.bytes,
	}}
	r.settings.Rule.MinLeaf, r.settings.Rule.MaxBranches = valueOr(o.MinLeaf, 0), valueOr(o.MaxLeaves, 0)
	r.settings.Rule.Features = len(l.table.Features)
	r.settings.Rule.MinGain = valueOr(o.MinGain, 0) / l.labelScale / l.labelScale
	r.alpha = valueOr(o.Alpha, 0) / l.labelScale / l.labelScale
	if o.MaxLeaves != nil && o.Prune != pessimistic && (o.MaxDepth == nil || *o.MaxDepth >= *o.MaxLeaves) {
		r.settings.MaxDepth = *o.MaxLeaves - 1 // nothing deeper could be kept
	}
	if o.needsTuning() {
		return l.tune(ctx, r, sample, rows)
	}
	return r, nil
}

func valueOr[T any](option *T, unset T) T {
	if option == nil {
		return unset
	}
	return *option
}

// chosen is the options that make this recipe again without cross-validation.
func (r recipe) chosen() Options {
	o, scale := r.options, r.settings.Scale
	o.Threads, o.MaxMemoryMB = 0, 0
	// For labels beyond 10±¹⁵⁴ alpha has no float, and is left to be chosen again.
	if alpha := r.alpha * scale * scale; o.needsTuning() && alpha/scale/scale == r.alpha {
		o.Alpha, o.MinLeaf = &alpha, &r.settings.Rule.MinLeaf
	}
	return o
}

// unpruned is the tree before cost-complexity or pessimistic pruning.
func (r recipe) unpruned(ctx context.Context, sample *grow.Sample) (tree.Tree, error) {
	t, err := grow.Tree(ctx, sample, r.settings)
	if err == nil && r.options.MaxLeaves != nil && r.options.Prune != pessimistic {
		t = grow.KeepBestFirst(t, r.settings.Weighing, *r.options.MaxLeaves)
	}
	return t, err
}

func (r recipe) tree(ctx context.Context, sample *grow.Sample) (tree.Tree, error) {
	t, err := r.unpruned(ctx, sample)
	if err != nil {
		return nil, err
	}
	switch o, weighing := &r.options, r.settings.Weighing; o.Prune {
	case costComplexity:
		t = grow.PruneAt(t, grow.Alphas(t, weighing), r.alpha)
	case pessimistic:
		if t = grow.PrunePessimistic(t, weighing, *o.Confidence); o.MaxLeaves != nil {
			t, err = grow.KeepFewestErrors(ctx, t, weighing, *o.Confidence, *o.MaxLeaves)
		}
	}
	if err == nil && *r.options.Merge {
		t = grow.Merge(t)
	}
	return t, err
}

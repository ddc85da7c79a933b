package learn

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/prune"
)

// A treeLearner grows one greedy tree.
type treeLearner struct {
	*Job
	all, drawn grow.Sample
}

func (l *treeLearner) fit(ctx context.Context, rows []int32) (*model.Model, error) {
	m, sample, settings, err := l.start(ctx, rows)
	if err != nil {
		return nil, err
	}
	t, err := settings.tree(ctx, sample)
	if err != nil {
		return nil, err
	}
	m.Trees = []model.Tree{t}
	return m, l.finish(m, settings)
}

// start gives a model without trees, the sample of rows, and the settings, tuned if need be.
func (l *treeLearner) start(ctx context.Context, rows []int32) (m *model.Model, sample grow.Sample, settings treeSettings, err error) {
	m, settings = &model.Model{Header: l.Header()}, l.newTreeSettings()
	if len(rows) == l.Table.Len() {
		sample, l.all = l.all, nil
	} else {
		sample, err = l.all.Draw(ctx, l.without(rows, nil), l.Limits.Threads, l.drawn)
		l.drawn = sample
	}
	if err == nil && l.Options.needsTuning() {
		settings, err = l.tune(ctx, settings, &memoryHoldout{Job: l.Job, rows: rows, all: sample}, len(rows))
	}
	return m, sample, settings, err
}

func (l *treeLearner) judge(ctx context.Context, m *model.Model) ([]bool, error) {
	// The leaves have given the score, unless rows stop short of them.
	if l.Options.Nulls != shareNulls {
		return leafClasses(m), nil
	}
	answers, err := predict.Compile(m).Answers(ctx, l.Limits.Threads, l.Table.Len(), l.Table.Row)
	if err != nil {
		return nil, err
	}
	tally, predicted := l.tally(answers)
	m.Report.TrainingScore = tally.Score()
	return predicted, nil
}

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
	s.Rule.Features, s.Rule.Monotone = len(j.Table.Features), j.monotone
	s.Rule.OneAgainstRest = o.Algorithm == optimalTree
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
func (s treeSettings) unpruned(ctx context.Context, sample grow.Rows) (model.Tree, error) {
	return grow.Tree(ctx, sample.Splitter(&s.Settings), &s.Settings)
}

// tree grows, prunes and merges.
func (s treeSettings) tree(ctx context.Context, sample grow.Rows) (model.Tree, error) {
	t, err := s.unpruned(ctx, sample)
	if err != nil {
		return nil, err
	}
	switch o := &s.options; o.Prune {
	case costComplexity:
		t = prune.CostComplexity(t, prune.Alphas(t, s.Weighing), s.alpha)
	case pessimistic:
		t = prune.Pessimistic(t, s.Weighing, *o.Confidence, o.Criterion == netGain)
		if o.MaxLeaves != nil {
			t, err = prune.ToLeaves(ctx, t, s.Weighing, *o.Confidence, *o.MaxLeaves)
		}
	}
	if err == nil && *s.options.Merge {
		t = prune.Merge(t)
	}
	return t, err
}

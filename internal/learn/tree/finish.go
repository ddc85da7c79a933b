package tree

import (
	"context"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/prune"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// choosesSmoothing reports whether the option "smooth" is left to auto.
func (s Recipe) choosesSmoothing() bool {
	return s.options.Smooth == nil && s.options.Kind().TunesItself && s.options.Rows.Evidence() >= options.TextbookRows
}

// chosen is the options that give this recipe again without cross-validation.
func (s Recipe) chosen() options.Options {
	o := s.options.Options
	o.Smooth = s.smooth
	// For labels beyond 10±¹⁵⁴ alpha has no float, and is left to be chosen again.
	if alpha := s.alpha * s.Scale * s.Scale; o.ChoosesAlpha() && alpha/s.Scale/s.Scale == s.alpha {
		o.Alpha, o.MinLeaf = &alpha, &s.Rule.MinLeaf
	}
	return o
}

// Single finishes the model of one tree.
func (s Recipe) Single(space *spill.Space, t model.Tree) (*learner.Fitted, error) {
	var rawMeans []float64
	for i := 0; s.options.Rows.IsRegression() && i < len(t); i++ {
		rawMeans = append(rawMeans, t[i].Value)
	}
	fitted, err := s.Finish(space, model.Ensemble[model.Tree]{Trees: []model.Tree{t}, Kind: model.OneTree{}})
	if err != nil {
		return nil, err
	}
	fitted.Judge = func(context.Context) (verdict evaluate.Verdict, _ error) {
		verdict.HeldOut = s.heldOut
		if s.options.Nulls != options.ShareNulls { // or else rows may stop short of the leaves
			verdict.Training = metrics.OfLeaves(fitted.Model, rawMeans)
		}
		return verdict, nil
	}
	return fitted, err
}

// Finish smooths trees, and makes a model of them that notes the options that give it again.
func (s Recipe) Finish(space *spill.Space, trees model.Ensemble[model.Tree]) (_ *learner.Fitted, err error) {
	m := &model.Model{Header: s.options.Header(), Ensemble: trees}
	shares := int64(0)
	for _, t := range m.Trees {
		shares += int64(len(t)) * int64(len(m.Label.Categories))
	}
	o := s.chosen()
	if o.Smooth == nil && s.choosesSmoothing() {
		o.Smooth = new(0.0)
		if shares <= model.MostShares {
			o.Smooth = new(prune.SuitableSmoothing(m.Trees[0], m.Header, s.evidenceUnit()))
		}
	}
	if smooth := options.Or(o.Smooth, 0); smooth > 0 {
		if shares > model.MostShares {
			return nil, fmt.Errorf(`option "smooth" gives every node a share of every class, which is %d here, and the limit is %d; leave it out, or lower "max_leaves" or "trees"`,
				shares, model.MostShares)
		}
		if err := space.Memory.Reserve(8 * shares); err != nil {
			return nil, err
		}
		for _, t := range m.Trees {
			prune.Smooth(t, m.Header, smooth)
		}
		if !m.IsRegression() {
			m.Smooth = smooth
		}
	}
	m.Report.Options, err = o.Stored()
	return &learner.Fitted{Model: m, MinLeaf: options.Or(s.options.MinLeaf, 0)}, err
}

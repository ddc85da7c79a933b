package boost

import (
	"context"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Learner implements learner.Learner, for binned rows.
type Learner struct{ *options.Complete }

// A fitting is one call of Fit.
type fitting struct {
	*options.Complete
	space       *spill.Space
	table       *table
	loss        Loss
	event       float64 // the label that the Poisson loss counts as 1; 1 for other losses
	usualWeight float64 // of a row in the loss, were it not for a few heavy ones
}

func (l Learner) newFitting(ctx context.Context, space *spill.Space, rows *dataset.Binned) (f *fitting, err error) {
	f = &fitting{Complete: l.Complete, space: space, event: 1, usualWeight: usualWeight(ctx, rows, l.Weighing.Unit)}
	if f.table, err = newTable(ctx, space, rows, l.Weighing, l.Scale); err != nil {
		return nil, err
	}
	f.chooseLoss(ctx)
	return f, nil
}

func (l Learner) Fit(ctx context.Context, space *spill.Space, rows dataset.Dataset) (fitted *learner.Fitted, err error) {
	f, err := l.newFitting(ctx, space, rows.(*dataset.Binned))
	if err != nil {
		return nil, err
	}
	r := f.chooseRecipe(rows.Len())
	fitted = &learner.Fitted{Model: &model.Model{Header: l.Header()}, MinLeaf: r.kinds[0].Rule.MinLeaf}
	s := &sum{Boosted: model.Boosted{Link: f.loss.Link(), Start: make([]float64, f.scores())}}
	if r.folds == 0 {
		err = f.fitAll(ctx, r, s, fitted)
	} else {
		err = f.fitValidated(ctx, r, s, fitted)
	}
	if err != nil {
		return nil, err
	}
	if fitted.Report.Options, err = l.Stored(); err != nil {
		return nil, err
	}
	return fitted, f.finish(s, fitted.Model)
}

func (f *fitting) chooseLoss(ctx context.Context) {
	switch {
	case len(f.table.Label.Categories) == 2:
		f.loss = Logistic{}
	case !f.table.IsRegression():
		f.loss = Multinomial{}
	case f.Loss == options.Squared:
		f.loss = Squared{}
	case f.Loss == options.Poisson:
		f.event = leastCount(ctx, f.table) * f.Scale
		if f.IsTextbookBoosting() {
			f.event = min(1, f.event) // so that true counts stay as they are
		}
		f.loss = Poisson{Event: f.event / f.Scale}
	case f.IsTextbookBoosting():
		f.loss = textbookQuantile(ctx, f.table, options.Or(f.Quantile, 0.5))
	default:
		f.loss = robustQuantile(ctx, f.table, options.Or(f.Quantile, 0.5))
	}
}

func (f *fitting) scores() int { return scoresOf(f.loss.Link(), f.table.Schema) }

// boostAll fits one booster to all the rows, for a known number of rounds.
func (f *fitting) boostAll(ctx context.Context, r recipe) (*booster, error) {
	b, err := newBooster(ctx, f.space, f.space.Threads, f.table, f.loss, nil, r.kinds[0])
	for round := 1; err == nil && round <= r.stopping.most; round++ {
		work.Phase(ctx, fmt.Sprintf("boosting: round %d of %d", round, r.stopping.most))
		err = b.round(ctx)
	}
	return b, err
}

// fitAll holds no rows out. The model is one booster, which has the scores of its rows.
func (f *fitting) fitAll(ctx context.Context, r recipe, s *sum, fitted *learner.Fitted) error {
	b, err := f.boostAll(ctx, r)
	if err != nil {
		return err
	}
	s.add(b, 1)
	fitted.KnownScore = func(ctx context.Context) *metrics.Score {
		tally := metrics.NewTally(f.Header())
		var scores []float64
		for block := range b.store.scored(ctx) {
			for _, row := range block.picked {
				scores = block.state.appendScores(scores[:0], row)
				f.count(tally, f.table.outcome(&block.targets, row), scores)
			}
		}
		return tally.Summary()
	}
	return nil
}

// fitValidated blends boosters that held rows out. If the rounds are given, those only score a booster of all rows.
func (f *fitting) fitValidated(ctx context.Context, r recipe, s *sum, fitted *learner.Fitted) error {
	h, err := f.validate(ctx, r)
	if err != nil {
		return err
	}
	if f.Trees == nil {
		h.addTo(s)
	} else {
		b, err := f.boostAll(ctx, r)
		if err != nil {
			return err
		}
		b.stopAt(b.rounds)
		s.add(b, 1)
	}
	if q, ok := f.loss.(Quantile); ok && f.Loss == options.Quantile {
		h.calibrate(q, f.table, s)
	}
	tally := metrics.NewTally(f.Header())
	for row := range h.rows {
		f.count(tally, f.table.outcome(&h.targets, int32(row)), h.blended(row))
	}
	fitted.Report.ValidationScore, fitted.LosesWhenHeldOut = new(tally.Score()), !h.beatsConstant()
	return nil
}

// count adds the class or the number that a row's scores give. Class weights are in them already.
func (f *fitting) count(tally *metrics.Tally, o schema.Outcome, scores []float64) {
	switch link := f.loss.Link(); link {
	case model.Identity:
		tally.Add(o.Actual, scores[0]*f.Scale, o.Weight)
	case model.Log:
		tally.Add(o.Actual, info.Exp(scores[0])*f.event, o.Weight)
	default:
		shares := make([]float64, len(f.table.Label.Categories))
		link.Apply(scores, shares)
		var majority model.Majority
		for class, share := range shares {
			majority.Add(model.Count{Class: int32(class), Support: share})
		}
		tally.Add(o.Actual, float64(majority.Class), o.Weight)
	}
}

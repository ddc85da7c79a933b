package boost

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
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
	event       float64 // the label that the Poisson and Tweedie losses count as 1; 1 for the others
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
	fit := f.fitValidated
	if r.folds == 0 {
		fit = f.fitAll
	}
	judge, err := fit(ctx, r, s, &fitted.Report)
	if err != nil {
		return nil, err
	}
	if fitted.Report.Options, err = l.Stored(); err != nil {
		return nil, err
	}
	if err := f.finish(s, fitted.Model); err != nil {
		return nil, err
	}
	hasMoved := placeOthers(ctx, rows.(*dataset.Binned), fitted.Model, f.scores())
	fitted.Judge = func(ctx context.Context) (evaluate.Verdict, error) {
		verdict := judge(ctx)
		if hasMoved { // so the rows' scores are no longer the model's
			verdict.Training = nil
		}
		return verdict, nil
	}
	return fitted, nil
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
		f.loss = f.inEventsOf(leastCount(ctx, f.table))
	case f.Loss == options.Tweedie:
		f.loss = Tweedie{f.inEventsOf(usualAmount(ctx, f.table)), *f.Power}
	case f.Loss != options.Absolute && f.Loss != options.Quantile:
		panic("boosting has no loss " + f.Loss)
	case f.IsTextbookBoosting():
		f.loss = textbookQuantile(ctx, f.table, options.Or(f.Quantile, 0.5))
	default:
		f.loss = robustQuantile(ctx, f.table, options.Or(f.Quantile, 0.5))
	}
}

// inEventsOf takes a label, divided by the scale, for one event.
func (f *fitting) inEventsOf(label float64) Poisson {
	f.event = label * f.Scale
	if f.IsTextbookBoosting() {
		f.event = min(1, f.event) // so that true counts stay as they are
	}
	return Poisson{Event: f.event / f.Scale}
}

// power is that of the Tweedie loss. The Poisson loss has 1.
func (f *fitting) power() float64 { return options.Or(f.Power, 1) }

func (f *fitting) scores() int { return scoresOf(f.loss.Link(), f.table.Schema) }

// boostAll fits one booster to all the rows, for a known number of rounds.
func (f *fitting) boostAll(ctx context.Context, s settings, rounds int) (*booster, error) {
	b, err := newBooster(ctx, f.space, f.space.Threads, f.table, f.loss, nil, s)
	for round := 1; err == nil && round <= rounds; round++ {
		work.Phase(ctx, fmt.Sprintf("boosting: round %d of %d", round, rounds))
		err = b.round(ctx)
	}
	return b, err
}

// refit makes the blend again, of one booster of all rows for each team.
func (f *fitting) refit(ctx context.Context, h *heldOut, s *sum) error {
	h.discard()
	for kind, t := range h.teams {
		if h.shares[kind] == 0 {
			continue
		}
		moreRows := float64(f.table.Len()) / float64(f.table.Len()-len(h.folds[0])) // which can bear more rounds
		b, err := f.boostAll(ctx, t.settings, options.Or(f.Trees, int(float64(t.rounds)*min(moreRows, 1.25))))
		if err != nil {
			return err
		}
		b.stopAt(b.rounds)
		s.add(b, h.shares[kind])
	}
	return nil
}

// A judging works out the verdict on a fitted model.
type judging func(context.Context) evaluate.Verdict

// fitAll holds no rows out. The model is one booster, which has the scores of its rows.
func (f *fitting) fitAll(ctx context.Context, r recipe, s *sum, _ *model.Report) (judging, error) {
	b, err := f.boostAll(ctx, r.kinds[0], r.stopping.most)
	if err != nil {
		return nil, err
	}
	s.add(b, 1)
	return func(ctx context.Context) evaluate.Verdict {
		tally := metrics.NewTally(f.Header())
		for block := range b.store.scored(ctx) {
			for _, row := range block.picked {
				if o := f.table.outcome(&block.targets, row); f.table.IsRegression() {
					tally.Add(o.Actual, f.number(block.state.decode(0, row)), o.Weight)
				} else {
					tally.Add(o.Actual, float64(block.state.likeliest(row)), o.Weight)
				}
			}
		}
		return evaluate.Verdict{Training: tally.Summary()}
	}, nil
}

// fitValidated blends boosters that held rows out. They only judge, and the model is fitted again to all rows,
// if the rounds are given, or if it would otherwise lack the latest rows or whole groups.
func (f *fitting) fitValidated(ctx context.Context, r recipe, s *sum, report *model.Report) (judging, error) {
	h, err := f.validate(ctx, r)
	if err != nil {
		return nil, err
	}
	if f.Trees == nil && !h.needsRefit {
		h.addTo(s)
	} else if err := f.refit(ctx, h, s); err != nil {
		return nil, err
	}
	if q, ok := f.loss.(Quantile); ok && f.Loss == options.Quantile {
		h.calibrate(q, f.table, s)
	}
	tally, loss, weight := metrics.NewTally(f.Header()), 0.0, 0.0
	for row := range h.rows {
		o := f.table.outcome(&h.targets, int32(row))
		f.count(tally, o, h.blended(row))
		loss += o.Weight * f.reportedLoss(o.Actual, h.blended(row))
		weight += o.Weight
	}
	report.ValidationScore, report.ValidationLoss = new(tally.Score()), new(min(loss/weight, math.MaxFloat64))
	return func(ctx context.Context) evaluate.Verdict {
		return evaluate.Verdict{HeldOut: f.answersOf(ctx, h), LosesToConstant: !h.beatsConstant()}
	}, nil
}

// answersOf returns a sample of the held-out rows, with the blend's numbers for them.
func (f *fitting) answersOf(ctx context.Context, h *heldOut) []evaluate.Answer {
	sampler, predictions := evaluate.NewSampler(f.Header(), h.rows), map[int]float64{}
	for row, place := range slices.Concat(h.folds...) {
		if sampler.Picks() {
			predictions[int(place)] = f.number(h.blended(row)[0])
		}
	}
	return evaluate.AnswersAt(ctx, f.table, len(f.table.Features), predictions)
}

// number is what a score predicts in a regression.
func (f *fitting) number(score float64) float64 {
	if f.loss.Link() == model.Log {
		return info.Exp(score) * f.event
	}
	return score * f.Scale
}

// reportedLoss is a row's loss as users know it, in the label's units and without class weights.
func (f *fitting) reportedLoss(label float64, scores []float64) float64 {
	switch miss := label - scores[0]*f.Scale; f.Loss {
	case options.Squared:
		return miss * miss
	case options.Absolute:
		return math.Abs(miss)
	case options.Quantile:
		return f.loss.(Quantile).pinball(miss)
	case options.Poisson, options.Tweedie:
		return metrics.Deviance(f.power(), label, f.number(scores[0]))
	}
	if f.loss.Link() == model.Logit {
		scores = []float64{0, scores[0]}
	}
	var own, total float64
	highest := slices.Max(scores)
	for class, score := range scores {
		odds := info.Exp(score - highest)
		if weights := f.Weighing.ClassWeights; weights != nil {
			odds /= weights[class]
		}
		total += odds
		if class == int(label) {
			own = odds
		}
	}
	return metrics.LogLoss(own / total)
}

// count adds the class or the number that a row's scores give. Class weights are in them already.
func (f *fitting) count(tally *metrics.Tally, o schema.Outcome, scores []float64) {
	switch link := f.loss.Link(); link {
	case model.Identity, model.Log:
		tally.Add(o.Actual, f.number(scores[0]), o.Weight)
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

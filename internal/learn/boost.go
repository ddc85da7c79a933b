package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/boost"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A boostLearner adds trees to one another.
type boostLearner struct {
	*Job
	table       *boost.Table
	loss        boost.Loss
	event       float64 // the label that the Poisson loss counts as 1; 1 for other losses
	usualWeight float64 // of a row in the loss, were it not for a few heavy ones

	// These are of the last model.
	last    *boost.Booster // if the model is just one booster's work on all its rows
	held    *heldOut       // if rows were held out
	minLeaf float64
}

func (j *Job) newBoostLearner(ctx context.Context) (learner, error) {
	table, err := j.newBoostTable(ctx)
	if err != nil {
		return nil, err
	}
	l := &boostLearner{Job: j, table: table, event: 1, usualWeight: j.usualWeight(ctx)}
	l.chooseLoss(ctx)
	return l, nil
}

func (j *Job) newBoostTable(ctx context.Context) (*boost.Table, error) {
	if !j.isInMemory() {
		if err := j.binToFile(ctx); err != nil {
			return nil, err
		}
		return boost.NewFileTable(ctx, j.Table, j.file, new(j.GrowSettings())), nil
	}
	bins, err := j.cutBins(ctx)
	if err != nil {
		return nil, err
	}
	if err := j.Reserve(int64(j.Table.Len()) * (2*binned.CodeBytes(bins)*int64(len(bins)) - 24)); err != nil {
		return nil, err
	}
	return boost.NewTable(ctx, j.Table, j.Rows, bins, new(j.GrowSettings()))
}

func (l *boostLearner) chooseLoss(ctx context.Context) {
	switch o := &l.Options; {
	case len(l.Table.Label.Categories) == 2:
		l.loss = boost.Logistic{}
	case l.Table.Classes != nil:
		l.loss = boost.Multinomial{}
	case o.Loss == squared:
		l.loss = boost.Squared{}
	case o.Loss == poisson:
		l.event = boost.LeastCount(ctx, l.table) * l.labelScale
		if o.isTextbook() {
			l.event = min(1, l.event) // so that true counts stay as they are
		}
		l.loss = boost.Poisson{Event: l.event / l.labelScale}
	case o.isTextbook():
		l.loss = boost.TextbookQuantile(ctx, l.table, valueOr(o.Quantile, 0.5))
	default:
		l.loss = boost.RobustQuantile(ctx, l.table, valueOr(o.Quantile, 0.5))
	}
}

// scores is how many scores a row has, and so how many trees a round.
func (l *boostLearner) scores() int {
	if l.loss.Link() == model.Softmax {
		return len(l.Table.Label.Categories)
	}
	return 1
}

func (l *boostLearner) fit(ctx context.Context, rows []int32) (m *model.Model, err error) {
	m = &model.Model{Header: l.Header()}
	m.Combination = model.Combination{Combine: model.Sum, Link: l.loss.Link(), Start: make([]float64, l.scores())}
	options := l.Options
	options.Threads, options.MaxMemoryMB = 0, 0
	if m.Report.Options, err = options.MarshalJSON(); err != nil {
		return nil, err
	}
	plan := l.plan(l.count(rows))
	l.last, l.held, l.minLeaf = nil, nil, plan.kinds[0].Rule.MinLeaf
	if plan.folds > 0 {
		if l.held, err = l.validate(ctx, plan, rows); err != nil {
			return nil, err
		}
	}
	if l.held != nil && l.Options.Trees == nil {
		l.held.addTo(m)
	} else if err := l.boostAll(ctx, m, plan, rows); err != nil {
		return nil, err
	}
	if l.held != nil {
		l.calibrate(m, l.held)
	}
	l.giveTrees(m)
	return m, l.finish(m)
}

// boostAll fits one booster to all the rows, for a known number of rounds.
func (l *boostLearner) boostAll(ctx context.Context, m *model.Model, plan boostPlan, rows []int32) error {
	settings := plan.kinds[0]
	base, err := l.checkBoosters(1, settings)
	if err != nil {
		return err
	}
	b := boost.New(ctx, l.table, l.loss, rows, nil, settings)
	for round := range plan.stopping.Most {
		work.Phase(ctx, fmt.Sprintf("boosting: round %d of %d", round+1, plan.stopping.Most))
		if err := cmp.Or(b.Round(ctx), l.Limits.Memory.CheckSoFar(base+b.Bytes)); err != nil {
			return err
		}
	}
	addBooster(m, b, 1, 0)
	if plan.folds == 0 {
		l.last = b
	}
	return nil
}

// checkBoosters refuses boosters that will not fit, and gives the memory in use with them.
func (l *boostLearner) checkBoosters(n int, s boost.Settings) (int64, error) {
	bytes := l.bytes + int64(n)*boost.Bytes(l.table, l.scores(), s.MaxLeaves, s.Limits)
	return bytes, l.Limits.Memory.Check(bytes)
}

// addBooster adds a share of a booster's scores to a model's, whose boosters
// have the share before. The start is a running mean, so equal starts stay exact.
func addBooster(m *model.Model, b *boost.Booster, share, before float64) {
	for i, start := range b.Start {
		m.Start[i] += share / (share + before) * (start - m.Start[i])
	}
	for _, t := range b.Trees {
		for i := range t {
			t[i].Mean *= share
			t[i].Gain *= share
		}
	}
	m.Trees = append(m.Trees, b.Trees...)
}

// giveTrees gives a model that is only its start one round that adds nothing, as the format needs trees.
func (l *boostLearner) giveTrees(m *model.Model) {
	for len(m.Trees) < len(m.Start) {
		m.Trees = append(m.Trees, model.Tree{{Parent: model.None, End: 1, Feature: model.None, Support: l.evidence * l.weighing.Unit}})
	}
}

// finish puts a model's scores in the label's units, and takes the class weights out of its probabilities.
func (l *boostLearner) finish(m *model.Model) error {
	unit := 1.0
	if m.Link == model.Identity {
		unit = m.Scale
	} else {
		m.Scale = 1
	}
	isSane := true
	for i := range m.Start {
		m.Start[i] = m.Start[i]*unit + math.Log(l.event)
		if weights := m.ClassWeights; weights != nil && m.Link == model.Logit {
			m.Start[i] -= math.Log(weights[1] / weights[0])
		} else if weights != nil {
			m.Start[i] -= math.Log(weights[i])
		}
	}
	for _, t := range m.Trees {
		for i := range t {
			t[i].Mean *= unit
			isSane = isSane && math.Abs(t[i].Mean) <= model.MostAddend && t[i].Gain <= math.MaxFloat64
		}
	}
	if !isSane {
		return errors.New(`boosting ran away; lower "learning_rate", or raise "l2"`)
	}
	return nil
}

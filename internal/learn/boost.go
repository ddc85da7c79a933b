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
	table *boost.Table
	loss  boost.Loss
	last  *boost.Booster // the last model's, if that is just one booster's work on all its rows
}

func (j *Job) newBoostLearner(ctx context.Context) (learner, error) {
	l := &boostLearner{Job: j, loss: j.boostLoss()}
	if !j.isInMemory() {
		if err := j.binToFile(ctx); err != nil {
			return nil, err
		}
		l.table = boost.NewFileTable(ctx, j.Table, j.file, new(j.GrowSettings()))
		return l, nil
	}
	bins, err := j.cutBins(ctx)
	if err != nil {
		return nil, err
	}
	if err := j.Reserve(int64(j.Table.Len()) * (2*binned.CodeBytes(bins)*int64(len(bins)) - 24)); err != nil {
		return nil, err
	}
	l.table, err = boost.NewTable(ctx, j.Table, j.Rows, bins, new(j.GrowSettings()))
	return l, err
}

func (j *Job) boostLoss() boost.Loss {
	switch o := &j.Options; {
	case len(j.Table.Label.Categories) == 2:
		return boost.Logistic{}
	case j.Table.Classes != nil:
		return boost.Multinomial{}
	case o.Loss == poisson:
		return boost.Poisson{Scale: j.labelScale}
	case o.Loss == squared:
		return boost.Squared{}
	}
	return boost.Quantile(valueOr(j.Options.Quantile, 0.5))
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
	l.last = nil
	var held *heldOut
	if plan.folds > 0 {
		if held, err = l.validate(ctx, plan, rows); err != nil {
			return nil, err
		}
	}
	if held != nil && l.Options.Trees == nil {
		held.addTo(m)
	} else if err := l.boostAll(ctx, m, plan, rows); err != nil {
		return nil, err
	}
	if held != nil {
		l.calibrate(m, held)
	}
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
		m.Start[i] *= unit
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

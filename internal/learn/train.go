package learn

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Train learns to predict the column label from the source's other columns.
func Train(ctx context.Context, source data.Source, label string, options Options) (*model.Model, error) {
	j, err := Load(ctx, source, label, options)
	if err != nil {
		return nil, err
	}
	return work.Supervise(ctx, j.train)
}

func (j *Job) train(ctx context.Context) (*model.Model, error) {
	l, err := j.newLearner(ctx)
	if err != nil {
		return nil, err
	}
	warnings, err := j.tableWarnings(ctx, j.Options.holdsOut())
	if err != nil {
		return nil, err
	}
	m, err := l.fit(ctx, j.Rows)
	if err != nil {
		return nil, err
	}
	m.Report.Algorithm, m.Report.Rows, m.Report.SkippedRows = j.Options.Algorithm, int64(j.Table.Len()), int64(j.Table.Skipped)
	predicted, err := l.judge(ctx, m)
	if err != nil {
		return nil, err
	}
	if !m.IsRegression() {
		m.Report.Commonest = slices.Index(j.support, slices.Max(j.support))
	}
	m.Report.Warnings = slices.Concat(warnings, m.Report.Warnings, unpredictedWarnings(m, predicted))
	return m, nil
}

// A learner is an algorithm that is ready for a job's table.
type learner interface {
	// fit learns from some of the job's Rows. After all of them it cannot fit again.
	fit(ctx context.Context, rows []int32) (*model.Model, error)
	// judge scores the model that was fitted to all rows, in its report, and says
	// which classes it predicts.
	judge(ctx context.Context, m *model.Model) (predicted []bool, err error)
}

func (j *Job) newLearner(ctx context.Context) (learner, error) {
	if j.Options.Algorithm == boosted {
		return j.newBoostLearner(ctx)
	}
	all, err := j.newSample(ctx)
	greedy := treeLearner{Job: j, all: all}
	switch j.Options.Algorithm {
	case forest:
		return &forestLearner{treeLearner: greedy}, err
	case optimalTree:
		return &optimalLearner{greedy}, err
	}
	return &greedy, err
}

// tally scores answers for rows, and says which classes are among them. NaN is no answer.
func (j *Job) tally(rows []int32, answer func(i int, row int32) float64) (t *score.Tally, predicted []bool) {
	t, predicted = score.NewTally(j.Header()), make([]bool, len(j.Table.Label.Categories))
	for i, row := range rows {
		if x := answer(i, row); !math.IsNaN(x) {
			t.Add(j.Table.Label.Values.At(int(row)), x, j.Table.Weight(int(row)))
			if j.Table.Classes != nil {
				predicted[int(x)] = true
			}
		}
	}
	return t, predicted
}

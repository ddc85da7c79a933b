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
	j, err := newJob(options)
	if err != nil {
		return nil, err
	}
	choices := j.choices(label)
	if _, isGroup := source.(*data.Records); !isGroup && options.canBin() && !j.Limits.Memory.IsExhausted() {
		choices.IsBinned, choices.Space = true, j.newSpace()
		defer choices.Space.Close()
	}
	if err := j.read(ctx, source, choices); err != nil {
		return nil, err
	}
	return work.Supervise(ctx, func(ctx context.Context) (*model.Model, error) { return j.trainWithin(ctx, choices.Space) })
}

func (j *Job) train(ctx context.Context) (*model.Model, error) {
	if _, err := j.complete(ctx); err != nil {
		return nil, err
	}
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
	m.Report.Warnings = slices.Concat(warnings, m.Report.Warnings, j.treeWarnings(ctx, m), unpredictedWarnings(m, predicted))
	m.ForgetUntested()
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
	if !j.isInMemory() {
		return j.newDistantLearner(ctx)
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

// tally scores the answer of each row, and says which classes are among them. NaN is no answer.
func (j *Job) tally(answers []float64) (*score.Tally, []bool) {
	t := j.newTally()
	for _, row := range j.summingOrder() {
		t.add(j.Table.Outcome(row), answers[row])
	}
	return t.Tally, t.predicted
}

type tally struct {
	*score.Tally
	predicted []bool
}

func (j *Job) newTally() tally {
	return tally{score.NewTally(j.Header()), make([]bool, len(j.Table.Label.Categories))}
}

func (t tally) add(o data.Outcome, answer float64) {
	if math.IsNaN(answer) {
		return
	}
	if t.Add(o.Actual, answer, o.Weight); len(t.predicted) > 0 {
		t.predicted[int(answer)] = true
	}
}

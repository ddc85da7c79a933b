package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A CrossValidation is how models did on rows that they were not trained on.
type CrossValidation struct {
	Mean, Stddev float64
	Scores       []float64 // of each fold
	Leaves       float64   // of the folds' models, on average
	Warnings     []string
}

// CrossValidate parts the rows into stratified folds, and scores each fold
// with a model that [Train] would learn from the others. Columns are typed and
// binned once, from all the rows; no label informs that.
func CrossValidate(ctx context.Context, source data.Source, label string, folds int, options Options) (cv CrossValidation, err error) {
	if folds < 2 {
		return cv, fmt.Errorf(`option "folds" must be 2 or more, not %d`, folds)
	}
	j, err := Load(ctx, source, label, options)
	if err != nil {
		return cv, err
	}
	if folds > j.Table.Len() {
		return cv, fmt.Errorf(`there are more folds (%d) than rows (%d); lower "folds"`, folds, j.Table.Len())
	}
	if j.Table.Classes == nil && 2*folds > j.Table.Len() {
		return cv, fmt.Errorf(`a regression needs two rows in each fold, and there are %d rows for %d folds; lower "folds"`, j.Table.Len(), folds)
	}
	if err := j.Reserve(j.drawBytes()); err != nil {
		return cv, err
	}
	return work.Supervise(ctx, func(ctx context.Context) (CrossValidation, error) { return j.crossValidate(ctx, folds) })
}

func (j *Job) crossValidate(ctx context.Context, folds int) (cv CrossValidation, err error) {
	if err := j.orderByContent(ctx); err != nil {
		return cv, err
	}
	l, err := j.newLearner(ctx)
	if err != nil {
		return cv, err
	}
	if cv.Warnings, err = j.tableWarnings(ctx, true); err != nil {
		return cv, err
	}
	for i, heldOut := range j.stratifiedFolds(j.Rows, folds, 0) {
		work.Phase(ctx, fmt.Sprintf("fold %d of %d", i+1, folds))
		m, err := l.fit(work.Quietly(ctx), j.except(j.Rows, heldOut))
		if err != nil {
			return cv, err
		}
		for _, warning := range m.Report.Warnings {
			if !slices.Contains(cv.Warnings, warning) {
				cv.Warnings = append(cv.Warnings, warning)
			}
		}
		answers, err := predict.Compile(m).Answers(ctx, j.Limits.Threads, len(heldOut), func(i int, x []float64) { j.Table.Row(int(heldOut[i]), x) })
		if err != nil {
			return cv, err
		}
		tally, _ := j.tally(heldOut, func(i int, _ int32) float64 { return answers[i] })
		cv.Scores, cv.Leaves = append(cv.Scores, tally.Score()), cv.Leaves+float64(m.Summary().Leaves)
	}
	cv.Mean, cv.Stddev = score.MeanAndStddev(cv.Scores)
	cv.Leaves /= float64(folds)
	return cv, nil
}

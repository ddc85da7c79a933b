package learn

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Validation is a table that has been read to be cross-validated. Columns are
// typed and binned once, from all the rows; no label informs that.
type Validation struct {
	*Job
	folding Folding

	// Run sets these.
	Leaves   float64 // of the folds' models, on average
	Warnings []string
}

// NewValidation reads a source.
func NewValidation(ctx context.Context, source data.Source, label string, options Options, folding Folding) (*Validation, error) {
	if err := folding.check(); err != nil {
		return nil, err
	}
	j, err := load(ctx, source, label, options, folding)
	if err != nil {
		return nil, err
	}
	return &Validation{Job: j, folding: folding}, j.Reserve(j.drawBytes())
}

// Run learns a model for each fold in turn, as [Train] would, and shows visit
// its answer for each row of the fold. It can be called once.
func (v *Validation) Run(ctx context.Context, visit func(fold int, row int32, vote *predict.Vote)) error {
	return work.Do(ctx, func(ctx context.Context) error { return v.run(ctx, visit) })
}

func (v *Validation) run(ctx context.Context, visit func(fold int, row int32, vote *predict.Vote)) error {
	if err := v.orderByContent(ctx); err != nil {
		return err
	}
	folds, err := v.part(v.folding)
	if err != nil {
		return err
	}
	l, err := v.newLearner(ctx)
	if err != nil {
		return err
	}
	if v.Warnings, err = v.tableWarnings(ctx, true); err != nil {
		return err
	}
	for fold, heldOut := range folds.heldOut {
		work.Phase(ctx, fmt.Sprintf("fold %d of %d", fold+1, len(folds.heldOut)))
		m, err := l.fit(work.Quietly(ctx), folds.training(fold))
		if err != nil {
			return err
		}
		for _, warning := range m.Report.Warnings {
			if !slices.Contains(v.Warnings, warning) {
				v.Warnings = append(v.Warnings, warning)
			}
		}
		v.Leaves += float64(m.Summary().Leaves)
		if err := v.predict(ctx, m, heldOut, func(row int32, vote *predict.Vote) { visit(fold, row, vote) }); err != nil {
			return err
		}
	}
	v.Leaves /= float64(len(folds.heldOut))
	return nil
}

func (v *Validation) predict(ctx context.Context, m *model.Model, rows []int32, visit func(int32, *predict.Vote)) error {
	stream := predict.NewStream(predict.Compile(m), func(x []float64, row *int32) error {
		if len(rows) == 0 {
			return io.EOF
		}
		*row, rows = rows[0], rows[1:]
		v.Table.Row(int(*row), x)
		return ctx.Err()
	})
	for {
		vote, row, err := stream.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		visit(*row, vote)
	}
}

// A CrossValidation is how models did on rows that they were not trained on.
type CrossValidation struct {
	Metric       string
	Mean, Stddev float64   // of the scores that are not NaN
	Scores       []float64 // of each fold
	Leaves       float64
	Warnings     []string
}

// CrossValidate scores each fold by a metric, or for "" by accuracy or R².
func CrossValidate(ctx context.Context, source data.Source, label string, options Options, folding Folding, metricName string) (cv CrossValidation, err error) {
	if err := score.CheckMetric(metricName); err != nil {
		return cv, err
	}
	v, err := NewValidation(ctx, source, label, options, folding)
	if err != nil {
		return cv, err
	}
	metric, err := score.FindMetric(metricName, v.Options.Task)
	if err != nil {
		return cv, err
	}
	var folds []*score.Evaluation
	err = v.Run(ctx, func(fold int, row int32, vote *predict.Vote) {
		if fold == len(folds) {
			folds = append(folds, score.NewEvaluation(v.Header(), metric.NeedsProbabilities))
		}
		folds[fold].Add(vote, v.Table.Outcome(row))
	})
	if err != nil {
		return cv, err
	}
	cv = CrossValidation{Metric: metric.Name, Leaves: v.Leaves, Warnings: v.Warnings}
	for _, fold := range folds {
		cv.Scores = append(cv.Scores, metric.Of(fold))
	}
	known := slices.DeleteFunc(slices.Clone(cv.Scores), math.IsNaN)
	if len(known) < len(folds) {
		lone := "class"
		if v.Header().IsRegression() {
			lone = "row"
		}
		cv.Warnings = append(cv.Warnings, fmt.Sprintf(`%d of the %d folds hold only one %s, so they have no %s and are left out of the mean; lower "folds".`, len(folds)-len(known), len(folds), lone, metric.Name))
	}
	cv.Mean, cv.Stddev = score.MeanAndStddev(known)
	return cv, nil
}

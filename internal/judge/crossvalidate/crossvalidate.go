// Package crossvalidate judges a learner on rows that it was not shown. It works with any
// learner.Learner and any dataset.Dataset, so also from a temporary file.
package crossvalidate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// DefaultFolds is how many folds there are unless the user says.
const DefaultFolds = 5

// Folding says how the rows are parted.
type Folding struct {
	Folds int
	learn.Validation
}

func (f Folding) check() error {
	switch {
	case f.Folds < 2:
		return fmt.Errorf(`option "folds" must be 2 or more, not %d`, f.Folds)
	case f.Group != "" && f.Time != "":
		return errors.New(`the options "group" and "time" part the rows in different ways; give one of them`)
	}
	return nil
}

// A Run is a table that has been read to be cross-validated. Columns are typed and
// binned once, from all the rows; no label informs that.
type Run struct {
	*learn.Training
	Header  *model.Header // of every fold's model
	Leaves  float64       // of those models, on average, once Each is done
	folding Folding
	plan    *fold.Plan
}

// New reads a source. The caller must close the run's Space.
func New(ctx context.Context, source stream.Source, label string, o options.Options, folding Folding) (*Run, error) {
	if err := folding.check(); err != nil {
		return nil, err
	}
	t, err := learn.Prepare(ctx, source, label, o, &folding.Validation)
	if err != nil {
		return nil, err
	}
	t.Warnings = append(t.Warnings, t.PlaceWarning()...)
	r := &Run{Training: t, Header: t.Options.Header(), folding: folding}
	if r.plan, err = work.Supervise(ctx, r.newPlan); err != nil {
		t.Space.Close()
		return nil, err
	}
	return r, nil
}

func (r *Run) newPlan(ctx context.Context) (*fold.Plan, error) {
	f, rows, seed := r.folding, r.Rows.Len(), uint64(r.Options.Seed)
	classes := len(r.Header.Label.Categories)
	switch {
	case f.Folds > rows:
		return nil, fmt.Errorf(`there are more folds (%d) than rows (%d); lower "folds"`, f.Folds, rows)
	case classes == 0 && 2*f.Folds > rows:
		return nil, fmt.Errorf(`a regression needs two rows in each fold, and there are %d rows for %d folds; lower "folds"`, rows, f.Folds)
	case f.Time != "":
		return fold.ByTime(ctx, r.Space, r.Rows, f.Folds, f.Time)
	case f.Group != "":
		return fold.ByGroup(ctx, r.Space, r.Rows, classes, f.Folds, seed, f.Group)
	}
	return fold.Stratified(ctx, r.Space, r.Rows, classes, f.Folds, fold.Shuffle{Seed: seed}), nil
}

// A Visit is shown a fold's model's answer for one of that fold's rows.
type Visit func(fold int, vote *predict.Vote, row *evaluate.HeldRow) error

// Each learns a model for each fold in turn, as learn.Train would, and predicts the fold.
func (r *Run) Each(ctx context.Context, visit Visit) error {
	return work.Do(ctx, func(ctx context.Context) error {
		for number := range r.plan.Folds {
			work.Phase(ctx, fmt.Sprintf("fold %d of %d", number+1, r.plan.Folds))
			if err := r.fold(work.Quietly(ctx), number, visit); err != nil {
				return err
			}
		}
		r.Leaves /= float64(r.plan.Folds)
		return nil
	})
}

func (r *Run) fold(ctx context.Context, number int, visit Visit) error {
	space := r.Space.Sub(r.Space.Threads)
	defer space.Close()
	rows, err := r.Rows.Draw(ctx, space, r.plan.Training(number))
	if err != nil {
		return err
	}
	fitted, err := r.Learner.Fit(ctx, space, rows)
	if err != nil {
		return err
	}
	for _, warning := range fitted.Report.Warnings {
		if !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
	r.Leaves += float64(fitted.Summary().Leaves)
	return evaluate.Drawn(ctx, predict.Compile(fitted.Model), r.Rows, r.plan.HeldOut(number), r.folding.KeepsOrigins,
		func(vote *predict.Vote, row *evaluate.HeldRow) error { return visit(number, vote, row) })
}

// Package crossvalidate judges a learner on rows that it was not shown. It works with any
// learner.Learner and any dataset.Dataset, so also from a temporary file.
package crossvalidate

import (
	"context"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// DefaultFolds is how many folds there are unless the user says, or the rows have too few different times.
const DefaultFolds = 5

// A Run is a table that has been read to be cross-validated. Columns are typed once, from all
// the rows, and so are their bins unless each fold derives features of its own. No label informs that.
type Run struct {
	*learn.Folds
	Header *model.Header // for the label, which is that of every fold's model
	Leaves float64       // of those models, on average, once Each is done

	plan       *fold.Plan
	hasOrigins bool
}

// New reads a source, with the rows' origins if [Run.Answers] is to be called. The caller must close the run's Space.
func New(ctx context.Context, source stream.Source, label string, o options.Options, asked *int, keepsOrigins bool) (*Run, error) {
	folds := options.Or(asked, DefaultFolds)
	if folds < 2 {
		return nil, fmt.Errorf(`option "folds" must be 2 or more, not %d`, folds)
	}
	t, err := learn.ReadFolds(ctx, source, label, o, keepsOrigins)
	if err != nil {
		return nil, err
	}
	r := &Run{Folds: t, Header: t.Options.Header(), hasOrigins: keepsOrigins}
	r.Header.Report.Options, _ = t.Options.Stored() // the metrics read the loss from these, and options that were parsed always encode
	if err := work.Do(ctx, func(ctx context.Context) error { return r.makePlan(ctx, folds, asked != nil) }); err != nil {
		t.Space.Close()
		return nil, err
	}
	return r, nil
}

func (r *Run) makePlan(ctx context.Context, folds int, isAsked bool) (err error) {
	o, rows, classes := r.Options, r.Rows.Len(), len(r.Header.Label.Categories)
	shuffle := fold.Shuffle{Seed: uint64(o.Seed)}
	switch {
	case folds > rows:
		return fmt.Errorf(`there are more folds (%d) than rows (%d); lower "folds"`, folds, rows)
	case classes == 0 && 2*folds > rows:
		return fmt.Errorf(`a regression needs two rows in each fold, and there are %d rows for %d folds; lower "folds"`, rows, folds)
	case o.Time == "" && o.Group == "" && !o.Rows.Copies.Exist():
		r.plan = fold.Stratified(ctx, r.Space, r.Rows, classes, folds, shuffle)
		return nil
	}
	if r.plan, err = o.Folding.Plan(ctx, r.Space, r.Rows, folds, shuffle); err != nil {
		return err
	}
	switch found := r.plan.Clusters; {
	case o.Time != "" && found <= folds && isAsked:
		return fmt.Errorf(`%d folds in time need %d different times, and %s has %d; lower "folds"`, folds, folds+1, suggest.Quote(o.Time), max(1, found))
	case o.Time == "" && o.Group != "" && found < folds:
		return fmt.Errorf(`there are more folds (%d) than groups in %s (%d); lower "folds"`, folds, suggest.Quote(o.Group), max(1, found))
	}
	return nil
}

// A Visit is shown a fold's model's answer for one of that fold's rows.
type Visit func(fold int, vote *predict.Vote, row *evaluate.HeldRow) error

// Each learns a model for each fold in turn, and predicts the fold. Defaults that
// depend on the table, such as balanced class weights, are those of all its rows.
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
	fitted, rows, err := r.Fit(ctx, space, r.plan.Training(number))
	if err != nil {
		return err
	}
	for _, warning := range fitted.Report.Warnings {
		if !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
	r.Leaves += float64(fitted.Summary().Leaves)
	return evaluate.Drawn(ctx, predict.Compile(fitted), rows, r.plan.HeldOut(number), r.hasOrigins,
		func(vote *predict.Vote, row *evaluate.HeldRow) error { return visit(number, vote, row) })
}

// Count is how many folds there are.
func (r *Run) Count() int { return r.plan.Folds }

package learn

import (
	"cmp"
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/features"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/ranges"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A training is the last stage before learning: the derived rows in their place, with complete options and their learner.
type training struct {
	learner.Learner
	options *options.Complete
	offer   *features.Offer
	rows    dataset.Dataset
	place   place
}

// prepare derives the features and puts the rows in their place. It uses up the table. For a fold, it is given the facts of all rows.
func (r *reading) prepare(ctx context.Context, ofAllRows *dataset.Facts) (t *training, err error) {
	table, o := r.table, r.options
	t, r.table = new(training), nil
	if t.offer, err = table.Derive(ctx); err != nil {
		return nil, err
	}
	columns, folding, copies := t.offer.Columns, table.Folding, table.Copies
	s, order := columns.Schema(), OrderFor(columns, &o, r.purpose.isValidated())
	if table.NeedsLabels() && t.offer.HasDerived() {
		order = dataset.Sorted
	}
	if t.place = choosePlace(r.space, columns, &o, r.purpose.isValidated(), r.mayBin); t.place.isBinned {
		o.Bins = cmp.Or(o.Bins, new(options.UsualBins))
	}
	if t.rows, err = t.place.put(ctx, r.space, columns, &o, order); err != nil {
		return nil, err
	}
	if ofAllRows == nil {
		ofAllRows = dataset.Measure(ctx, s, t.rows)
	} else if options.Or(o.MaxFeatures, 0) > len(s.Features) { // as the fold has kept fewer derived ones
		o.MaxFeatures = new(len(s.Features))
	}
	facts := *ofAllRows
	facts.Schema, facts.Copies = s, copies
	if t.options, err = o.CompleteFor(&facts, r.purpose == oneGroup); err != nil {
		return nil, err
	}
	t.options.Folding = folding
	t.Learner = methodOf(&t.options.Options).learner(t.options, t.place.treesAtOnce)
	return t, nil
}

// judge attaches the ranges and the derivers to a model, and scores it on its rows.
func (t *training) judge(ctx context.Context, space *spill.Space, f *learner.Fitted) (verdict evaluate.Verdict, err error) {
	work.Phase(ctx, "scoring")
	if verdict, err = f.Judge(ctx); err != nil {
		return verdict, err
	}
	f.Ranges = ranges.Fit(verdict.HeldOut, ranges.SettingsFor(f.Model, t.options.Rows))
	rowsAsPredicted := t.offer.TrainingRows()
	if rowsAsPredicted == nil && verdict.Training == nil {
		verdict.Training, err = evaluate.Training(ctx, space, f.Model, t.rows)
	}
	if t.offer.Adopt(f.Model); rowsAsPredicted != nil {
		verdict.Training, err = evaluate.Training(ctx, space, f.Model, rowsAsPredicted)
	}
	return verdict, err
}

// OrderFor leaves the rows as they were read only where their order cannot change the
// model: nothing is drawn at random, and every sum is of whole counts.
func OrderFor(c *dataset.Columns, o *options.Options, isValidated bool) dataset.Order {
	isRegression := c.Label.Kind != schema.Categorical
	if order := methodOf(o).order(o, isRegression); order != dataset.AsRead {
		return order
	}
	draws, sumsFractions := isValidated || o.HoldsOut(), isRegression || c.Weights != nil || o.WeighsClasses() || o.Nulls == options.ShareNulls
	if draws || sumsFractions {
		return dataset.ByContent
	}
	return dataset.AsRead
}

package learn

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/features"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// Folds are rows that have been read to be learnt from in parts.
type Folds struct {
	Options  *options.Complete
	Rows     dataset.Dataset
	Space    *spill.Space // which the caller must close
	Warnings []string
	// Fit learns from some of the rows. It also returns all rows as that model reads them. Both last until the space is closed.
	Fit func(ctx context.Context, space *spill.Space, draw dataset.Draw) (*model.Model, dataset.Dataset, error)
}

// ReadFolds reads a source. The rows may keep their numbers in it, as the tag dataset.Origin.
func ReadFolds(ctx context.Context, source stream.Source, label string, o options.Options, keepsOrigins bool) (*Folds, error) {
	purpose := folds
	if keepsOrigins {
		purpose = foldsWithOrigins
	}
	t, space, err := read(ctx, source, label, o, purpose)
	if err != nil {
		return nil, err
	}
	f, err := work.Supervise(ctx, t.folds)
	if err != nil {
		space.Close()
	}
	return f, err
}

func (r *reading) folds(ctx context.Context) (*Folds, error) {
	if r.table.NeedsLabels() {
		return r.foldsThatDerive(ctx)
	}
	return r.foldsOfOneDataset(ctx)
}

// foldsOfOneDataset derives and places the rows once, because no derived feature uses the labels.
func (r *reading) foldsOfOneDataset(ctx context.Context) (*Folds, error) {
	t, err := r.prepare(ctx, nil)
	if err != nil {
		return nil, err
	}
	f := &Folds{Options: t.options, Rows: t.rows, Space: r.space, Warnings: append(r.allWarnings(t.options, t.offer.Warnings), t.placeWarning()...)}
	f.Fit = func(ctx context.Context, space *spill.Space, draw dataset.Draw) (*model.Model, dataset.Dataset, error) {
		rows, err := t.rows.Draw(ctx, space, draw)
		if err != nil {
			return nil, nil, err
		}
		fitted, err := t.Fit(ctx, space, rows)
		if err != nil {
			return nil, nil, err
		}
		return fitted.Model, t.rows, nil
	}
	return f, nil
}

// foldsThatDerive has each fold fit its own derived features, so that they cannot know the held-out labels.
func (r *reading) foldsThatDerive(ctx context.Context) (*Folds, error) {
	o, facts := r.options, dataset.Measure(ctx, r.table.Schema(), r.table.Columns)
	o.MaxFeatures, facts.Copies = nil, r.table.Copies // each fold checks "max_features" for itself
	complete, err := o.CompleteFor(facts, false)
	if err != nil {
		return nil, err
	}
	complete.Folding = r.table.Folding
	f := &Folds{Options: complete, Rows: r.table.Columns, Space: r.space, Warnings: r.allWarnings(complete, nil)}
	f.Fit = func(ctx context.Context, space *spill.Space, draw dataset.Draw) (*model.Model, dataset.Dataset, error) {
		table, err := r.table.Fold(ctx, space, draw)
		if err != nil {
			return nil, nil, err
		}
		t, err := (&reading{space: space, table: table, options: r.options, mayBin: r.mayBin}).prepare(ctx, facts)
		if err != nil {
			return nil, nil, err
		}
		fitted, err := t.Fit(ctx, space, t.rows)
		if err != nil {
			return nil, nil, err
		}
		t.offer.Adopt(fitted.Model)
		fitted.Report.Warnings = slices.Concat(t.offer.Warnings, fitted.Report.Warnings, t.placeWarning())
		return fitted.Model, features.Read(fitted.Features, r.table.Columns), nil
	}
	return f, nil
}

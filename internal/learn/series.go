package learn

import (
	"cmp"
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/features"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/forecast"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/profiler"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A seriesReading is a table that has been read as time series.
type seriesReading struct {
	space   *spill.Space
	panel   *forecast.Panel
	options options.Options
}

// complete returns the options that train the same model again.
func (r *seriesReading) complete(ctx context.Context) *options.Complete {
	facts := dataset.Measure(ctx, r.panel.Schema(), r.panel.Columns)
	o := r.options.WithDerive(facts)
	o.Series, o.Task = r.panel.KeyNames(), schema.Regression
	return &options.Complete{Options: o, Rows: facts, Folding: r.panel.Folding(), Scale: facts.Scale()}
}

func (r *seriesReading) train(ctx context.Context) (*model.Model, error) {
	leaks, err := findLeaks(ctx, r.panel.Columns, r.panel.KnownAhead(), dataset.Copies{}, true)
	if err != nil {
		return nil, err
	}
	m, err := forecast.Fit(ctx, r.space, r.panel, r.boost)
	if err != nil {
		return nil, err
	}
	draft, err := profiler.NewDraft(ctx, r.panel.ColumnsOf(m))
	if err != nil {
		return nil, err
	}
	m.Profile = draft.Keep(m.Features, m.TestedColumns())
	m.Report.Algorithm, m.Report.Rows, m.Report.SkippedRows = r.options.Algorithm, int64(r.panel.Len()), int64(r.panel.Skipped)
	m.Report.Warnings = slices.Concat(r.panel.Warnings, m.Report.Warnings, leakWarning(leaks))
	m.Report.Options, err = r.complete(ctx).Stored()
	return m, err
}

func (r *seriesReading) folds(ctx context.Context) (*Folds, error) {
	f := &Folds{Options: r.complete(ctx), Rows: r.panel.Columns, Space: r.space, Warnings: r.panel.Warnings}
	f.Fit = func(ctx context.Context, space *spill.Space, draw dataset.Draw) (*model.Model, dataset.Dataset, error) {
		earlier, err := r.panel.Part(ctx, space, draw)
		if err != nil {
			return nil, nil, err
		}
		m, err := forecast.Fit(ctx, space, earlier, r.boost)
		if err != nil {
			return nil, nil, err
		}
		return m, features.Read(m.Features, r.panel.ColumnsOf(m)), nil
	}
	return f, nil
}

// boost implements forecast.Booster. It takes the departures through the stages that any other rows pass.
func (r *seriesReading) boost(ctx context.Context, space *spill.Space, rows *ingest.Result) (*model.Model, error) {
	o := r.options
	o.Series, o.Group, o.Time, o.NoGroup, o.Task = nil, o.Time, "", true, schema.Regression
	if o.Loss != options.Absolute { // a departure may be negative, whatever the label is
		o.Loss, o.Power = "", nil
	}
	if o.Trees == nil {
		const rate = 0.12 // a faster one than usual, as a forecast boosts several times
		o.LearningRate = cmp.Or(o.LearningRate, new(rate))
	}
	departures := &reading{space: space, options: o, mayBin: true}
	if err := departures.examine(ctx, rows, false); err != nil {
		return nil, err
	}
	t, err := departures.prepare(ctx, nil)
	if err != nil {
		return nil, err
	}
	fitted, err := t.Fit(ctx, space, t.rows)
	if err != nil {
		return nil, err
	}
	if verdict, err := fitted.Judge(ctx); err != nil || verdict.LosesToConstant {
		return nil, err
	}
	if t.offer.Adopt(fitted.Model); len(fitted.TestedColumns()) == 0 {
		return nil, nil
	}
	fitted.Report = model.Report{Warnings: slices.Concat(departures.warnings, t.offer.Warnings)}
	return fitted.Model, nil
}

// Package learn turns a source and options into a model.
//
// The rows pass through a type for each stage. A reading (read.go) has their columns. Package features derives
// an Offer from those. A training (training.go) has that offer in memory or on file, as place.go decides, and the
// learner that algorithms.go lists. A summary (summary.go) then says how the model did.
//
// folds.go does the same for parts of the rows, series.go for time series, and remote.go leaves the rows with their engine.
package learn

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/profiler"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// Train learns to predict the column label from the source's other columns.
func Train(ctx context.Context, source stream.Source, label string, o options.Options) (*model.Model, error) {
	purpose := oneModel
	if group, isGroup := source.(*ingest.Records); isGroup {
		purpose = oneGroup
		if isQuick(group, &o) {
			ctx = work.WithoutPoll(ctx)
		}
	}
	t, space, err := read(ctx, source, label, o, purpose)
	if err != nil {
		return nil, err
	}
	defer space.Close()
	return work.Supervise(ctx, t.train)
}

// isQuick reports whether a group takes a few milliseconds at most. Nobody needs to interrupt that, and
// handing it to another goroutine would take a third as long again.
func isQuick(group *ingest.Records, o *options.Options) bool {
	const fewBytes = 1 << 16
	_, isOneTree := methodOf(o).(growing)
	return isOneTree && group.Bytes() <= fewBytes
}

func (r *reading) train(ctx context.Context) (*model.Model, error) {
	draft, err := profiler.NewDraft(ctx, r.table.Columns)
	if err != nil {
		return nil, err
	}
	t, err := r.prepare(ctx, nil)
	if err != nil {
		return nil, err
	}
	fitted, err := t.Fit(ctx, r.space, t.rows)
	if err != nil {
		return nil, err
	}
	verdict, err := t.judge(ctx, r.space, fitted)
	if err != nil {
		return nil, err
	}
	summary{t.options, t.rows, r.skipped, r.allWarnings(t.options, t.offer.Warnings)}.write(ctx, fitted, verdict)
	fitted.Report.Warnings, fitted.Report.Notes = slices.Concat(fitted.Report.Warnings, t.placeWarning()), t.placeNote()
	fitted.Profile = draft.Keep(fitted.Features, fitted.TestedColumns())
	return fitted.Model, nil
}

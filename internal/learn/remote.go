package learn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/pushdown"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// FetchNone is the value of the option "fetch" that lets no row come from a remote source.
const FetchNone = "none"

// CheckFetch refuses a value that the option "fetch" does not have.
func CheckFetch(fetch string) error { return option.OneOf("fetch", fetch, "auto", "all", FetchNone) }

// remoteBins is fewer than usual, as each is a row of the engine's answers.
const remoteBins = 64

// TrainOnEngine is Train for a source whose engine does the counting, so that the rows stay there.
func TrainOnEngine(ctx context.Context, source *remote.Source, label string, o options.Options) (*model.Model, error) {
	space, err := NewSpace(&o)
	if err != nil {
		return nil, err
	}
	defer space.Close()
	if !o.IsGreedyTree() || o.Nulls == options.ShareNulls || o.Group != "" || o.Time != "" {
		return nil, errors.New(`with "fetch": "none" the engine can only grow a single greedy tree, without "group", "time" or "nulls": "share"; leave one out`)
	}
	o.Bins = cmp.Or(o.Bins, new(remoteBins))
	return work.Supervise(ctx, func(ctx context.Context) (*model.Model, error) {
		rows, err := pushdown.Open(ctx, source, Choices(label, &o), *o.Bins, o.LeastRows)
		if err != nil {
			return nil, err
		}
		complete, err := o.CompleteFor(rows.Facts, false)
		if err != nil {
			return nil, err
		}
		fitted, err := tree.Learner{Complete: complete}.FitRows(ctx, space, rows)
		if err != nil {
			return nil, err
		}
		verdict, err := fitted.Judge(ctx)
		if err != nil {
			return nil, err
		}
		s := summary{options: complete, skipped: rows.Skipped}
		s.warnings = slices.Concat(rows.Warnings, optionWarnings(complete, false), underivedWarning(o.WithDerive(rows.Facts), rows.Features))
		s.write(ctx, fitted, verdict)
		return fitted.Model, nil
	})
}

// underivedWarning says if training here would have derived features.
func underivedWarning(o options.Options, features []schema.Feature) []string {
	hasDates := slices.ContainsFunc(features, func(f schema.Feature) bool { return f.Kind == schema.Date })
	if !o.AllText && len(o.Text) == 0 && !(hasDates && o.DerivesDates()) {
		return nil
	}
	return []string{`The engine counted the rows, so no parts of dates or words were derived. Add them in the source's query, or use "fetch": "all".`}
}

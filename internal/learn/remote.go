package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/pushdown"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// The values of the option "fetch", which says what may come from a remote source.
const (
	FetchAuto = "auto"
	FetchAll  = "all"
	FetchNone = "none"
)

// CheckFetch refuses any other value.
func CheckFetch(fetch string) error {
	return option.OneOf("fetch", fetch, FetchAuto, FetchAll, FetchNone)
}

// remoteBins is fewer than usual, as each is a row of the engine's answers.
const remoteBins = 64

// TrainRemote is Train for a source whose engine may do the counting.
func TrainRemote(ctx context.Context, source *remote.Source, label string, o options.Options, fetch string) (*model.Model, error) {
	space, err := NewSpace(&o)
	if err != nil {
		return nil, err
	}
	defer space.Close()
	canCount := o.IsGreedyTree() && o.Nulls != options.ShareNulls && o.Group == "" && o.Time == ""
	if fetch == FetchNone && !canCount {
		return nil, errors.New(`with "fetch": "none" the engine can only grow a single greedy tree, without "group", "time" or "nulls": "share"; leave one out`)
	}
	if fetch == FetchNone || fetch != FetchAll && canCount && source.CountsQuickly() {
		m, err := work.Supervise(ctx, func(ctx context.Context) (*model.Model, error) {
			return trainOnEngine(ctx, space, source, Choices(label, &o), o, fetch != FetchNone)
		})
		if _, isUncountable := errors.AsType[pushdown.Uncountable](err); !isUncountable || fetch == FetchNone {
			return m, err
		}
	}
	space.Close()
	return Train(ctx, source, label, o)
}

func trainOnEngine(ctx context.Context, space *spill.Space, source *remote.Source, choices ingest.Choices, o options.Options, mayFetch bool) (*model.Model, error) {
	if mayFetch {
		if err := checkTooLarge(ctx, space, source, choices); err != nil {
			return nil, err
		}
	}
	o.Bins = cmp.Or(o.Bins, new(remoteBins))
	rows, err := pushdown.Open(ctx, source, choices, *o.Bins, o.LeastRows)
	if err != nil {
		return nil, err
	}
	t := &Training{Space: space, skipped: rows.Skipped}
	if t.Options, err = o.CompleteFor(rows.Facts, false); err != nil {
		return nil, err
	}
	t.Warnings, rows.MayFetch = slices.Concat(rows.Warnings, optionWarnings(t.Options, false), underivedWarning(o.WithDerive(rows.Facts), rows.Features)), mayFetch
	fitted, err := tree.Learner{Complete: t.Options}.FitRows(ctx, space, rows)
	if err != nil {
		return nil, err
	}
	m, err := t.summarise(ctx, fitted)
	if err == nil && mayFetch {
		m.Report.Warnings = append(m.Report.Warnings, fmt.Sprintf(
			`The table does not fit in memory, so its engine counted it, with numbers cut into at most %d intervals. "fetch": "none" has it do so on any machine, without this warning.`, *o.Bins))
	}
	return m, err
}

// checkTooLarge refuses to count there what could be read into memory here.
func checkTooLarge(ctx context.Context, space *spill.Space, source *remote.Source, choices ingest.Choices) error {
	outline, err := ingest.NewOutline(source, choices)
	if err != nil {
		return err
	}
	work.Phase(ctx, "counting the rows")
	var rows int64
	err = source.Query(ctx, "SELECT count(*) FROM "+source.From(), func(row []value.Value) error {
		rows = row[0].Int()
		return nil
	})
	const cellBytes, rowBytes = 9, 64 // a number and its bin; the learner's notes
	if err == nil && space.Memory.Fits(rows*(cellBytes*int64(1+len(outline.Features))+rowBytes)) {
		return pushdown.Uncountable("the table fits in memory")
	}
	return err
}

// underivedWarning says if training here would have derived features.
func underivedWarning(o options.Options, features []schema.Feature) []string {
	hasDates := slices.ContainsFunc(features, func(f schema.Feature) bool { return f.Kind == schema.Date })
	if !o.AllText && len(o.Text) == 0 && !(hasDates && o.DerivesDates()) {
		return nil
	}
	return []string{`The engine counted the rows, so no parts of dates or words were derived. Add them in the source's query, or use "fetch": "all".`}
}

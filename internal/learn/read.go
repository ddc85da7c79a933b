package learn

import (
	"context"
	"maps"
	"runtime"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/features"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/forecast"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// A reading is the first stage of training: a source's columns, typed, and what may be derived from each.
type reading struct {
	space    *spill.Space
	table    *features.Table
	options  options.Options // as they were given, with "derive" and any "group" that was found
	purpose  purpose
	mayBin   bool
	skipped  int
	warnings []string
	// lateWarnings are warnings that are listed after those of the later stages.
	lateWarnings []string
}

// A purpose says what rows are read for.
type purpose uint8

const (
	oneModel purpose = iota
	oneGroup         // of tree_fit, whose rows are in memory already
	folds
	foldsWithOrigins
)

func (p purpose) isValidated() bool { return p >= folds }

// A table has been read: as independent rows, or as time series.
type table interface {
	train(context.Context) (*model.Model, error)
	folds(context.Context) (*Folds, error)
}

// read also returns the table's space, which the caller must close.
func read(ctx context.Context, source stream.Source, label string, o options.Options, purpose purpose) (t table, _ *spill.Space, err error) {
	if _, isInDatabase := source.(stream.Relation); o.Related != nil && !isInDatabase {
		return nil, nil, options.ErrRelatedNeedsTables
	}
	space, err := NewSpace(&o)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			space.Close()
		}
	}()
	r := &reading{space: space, purpose: purpose, options: o}
	r.mayBin = o.Kind().Bins != options.NeverBins && o.Nulls != options.ShareNulls && purpose != oneGroup && !space.Memory.IsExhausted()
	choices := Choices(label, &o)
	choices.MaySpill, choices.KeepsOrigins = r.mayBin, purpose == foldsWithOrigins
	choices.SeeksGroups = o.Group == "" && o.Time == "" && !o.NoGroup && (purpose.isValidated() || !o.Kind().IgnoresGroups)
	columns, err := ingest.Read(ctx, space, source, choices)
	if err != nil {
		return nil, nil, err
	}
	t, err = work.Supervise(ctx, func(ctx context.Context) (table, error) {
		if panel, err := forecast.Find(ctx, space, columns, &o); panel != nil || err != nil {
			return &seriesReading{space, panel, o}, err
		}
		return r, r.examine(ctx, columns, choices.SeeksGroups)
	})
	return t, space, err
}

// examine decides what to make of each column, and what to warn of.
func (r *reading) examine(ctx context.Context, columns *ingest.Result, seeksGroups bool) (err error) {
	o := r.options.WithDerive(dataset.Measure(ctx, columns.Schema(), columns.Columns))
	if err := methodOf(&o).checkRows(columns.Len()); err != nil {
		return err
	}
	settings := features.Settings{WantsStatistics: o.Kind().IsEnsemble, MaySpill: r.mayBin, SeeksGroups: seeksGroups}
	if r.table, err = features.New(ctx, columns, &o, settings); err != nil {
		return err
	}
	asked := r.options.Derive
	if r.options = o; !r.table.MayDerive() { // so the summary names only what had an effect
		r.options.Derive = asked
	}
	leaks, err := findLeaks(ctx, r.table.Columns, r.table.Plain(), r.table.Copies, o.IsBinned())
	if err != nil {
		return err
	}
	r.skipped, r.warnings = columns.Skipped, slices.Concat(columns.Warnings, r.table.Warnings)
	r.lateWarnings = slices.Concat(loneGroupWarning(r.table.Columns, &o), leakWarning(leaks))
	if r.table.NeedsLabels() {
		return r.table.Sort(ctx, max(dataset.ByContent, OrderFor(columns.Columns, &o, false)))
	}
	return nil
}

// allWarnings lists what can be said before any tree is grown, given the warnings about derived features.
func (r *reading) allWarnings(o *options.Complete, ofDerived []string) []string {
	return slices.Concat(r.warnings, ofDerived, optionWarnings(o, r.purpose.isValidated()), r.lateWarnings)
}

// NewSpace checks the options, before any row is read, and gives a space with their threads and memory.
func NewSpace(o *options.Options) (*spill.Space, error) {
	o.Imply()
	limits := budget.Limits{Threads: runtime.GOMAXPROCS(0), Memory: budget.New(o.MaxMemoryMB)}
	if o.Threads > 0 {
		limits.Threads = min(o.Threads, 4*runtime.NumCPU())
	}
	limits.Memory.LimitGarbage()
	return spill.NewSpace(limits), o.Check()
}

// Choices are what the options say about a source's columns.
func Choices(label string, o *options.Options) ingest.Choices {
	return ingest.Choices{
		Label: label, Weight: o.Weight, Task: o.Task, Features: o.Features, Exclude: o.Exclude,
		Categorical: o.Categorical, Numeric: o.Numeric, Order: o.Order, Missing: o.Missing, Cuts: o.Cuts,
		Monotone: slices.Sorted(maps.Keys(o.Monotone)), Text: o.Text, AllText: o.AllText, Group: o.Group, Time: o.Time,
		TriesWords: o.TriesWords, Positive: o.Positive, Series: o.Series, SeeksSeries: o.SeeksSeries(),
	}
}

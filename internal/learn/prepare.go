package learn

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/features"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/profiler"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// A Training is rows that are ready, and the learner for them.
type Training struct {
	Options *options.Complete
	Rows    dataset.Dataset // nil if they stay with an engine
	Learner learner.Learner
	Space   *spill.Space // which the caller must close

	// Warnings are what can be said of the table before any tree is grown.
	Warnings []string
	purpose  Purpose
	given    options.Options
	mayBin   bool
	skipped  int

	draft *profiler.Draft // nil for folds, and if the rows stay with an engine
	table *features.Table
	offer *features.Offer // nil if each fold makes its own, and Rows are the table
	place place
}

// A Purpose says what rows are prepared for.
type Purpose uint8

const (
	OneModel Purpose = iota
	OneGroup         // of tree_fit, whose rows are in memory already
	Folds
	FoldsWithOrigins
)

func (p Purpose) isValidated() bool { return p >= Folds }

// Prepare reads a source.
func Prepare(ctx context.Context, source stream.Source, label string, o options.Options, purpose Purpose) (_ *Training, err error) {
	space, err := NewSpace(&o)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			space.Close()
		}
	}()
	t := &Training{Space: space, purpose: purpose, given: o}
	t.mayBin = o.Kind().Bins != options.NeverBins && o.Nulls != options.ShareNulls && purpose != OneGroup && !space.Memory.IsExhausted()
	choices := Choices(label, &o)
	choices.MaySpill, choices.KeepsOrigins = t.mayBin, purpose == FoldsWithOrigins
	choices.SeeksGroups = o.Group == "" && o.Time == "" && !o.NoGroup && (purpose.isValidated() || !o.Kind().IgnoresGroups)
	read, err := ingest.Read(ctx, space, source, choices)
	if err != nil {
		return nil, err
	}
	return t, work.Do(ctx, func(ctx context.Context) error { return t.prepare(ctx, read, choices.SeeksGroups) })
}

// NewSpace checks the options, before any row is read, and gives a space with their threads and memory.
func NewSpace(o *options.Options) (*spill.Space, error) {
	if o.Loss != "" && o.Task == "" {
		o.Task = schema.Regression
	}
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
		TriesWords: o.TriesWords, Positive: o.Positive,
	}
}

func (t *Training) prepare(ctx context.Context, read *ingest.Result, seeksGroups bool) (err error) {
	o := t.given.WithDerive(dataset.Measure(ctx, read.Schema(), read.Columns))
	if err := methodOf(&o).checkRows(read.Len()); err != nil {
		return err
	}
	if t.table, err = features.New(ctx, read, &o, features.Settings{WantsStatistics: o.Kind().IsEnsemble, MaySpill: t.mayBin, SeeksGroups: seeksGroups}); err != nil {
		return err
	}
	asked := t.given.Derive
	if t.given = o; !t.table.MayDerive() { // so the summary names only what had an effect
		t.given.Derive = asked
	}
	leaks, err := findLeaks(ctx, t.table, o.IsBinned())
	if err != nil {
		return err
	}
	if !t.purpose.isValidated() {
		if t.draft, err = profiler.NewDraft(ctx, t.table.Columns); err != nil {
			return err
		}
	}
	if t.table.NeedsLabels() {
		if err := t.table.Sort(ctx, max(dataset.ByContent, OrderFor(read.Columns, &o, false))); err != nil {
			return err
		}
	}
	t.skipped, t.Warnings = read.Skipped, slices.Concat(read.Warnings, t.table.Warnings)
	lone := loneGroupWarning(t.table.Columns, &o)
	if t.table.NeedsLabels() && t.purpose.isValidated() {
		t.Rows, o.MaxFeatures = t.table.Columns, nil // which each fold checks for itself
		facts := dataset.Measure(ctx, read.Schema(), t.Rows)
		facts.Copies = t.table.Copies
		if t.Options, err = o.CompleteFor(facts, false); err == nil {
			t.Options.Folding = t.table.Folding
		}
	} else {
		err = t.makeDataset(ctx, nil)
	}
	if err != nil {
		return err
	}
	t.Warnings = slices.Concat(t.Warnings, optionWarnings(t.Options, t.purpose.isValidated()), lone, leakWarning(leaks))
	return nil
}

// makeDataset derives features, puts the rows in their place, and completes the options. For a fold, it is given the facts of all rows.
func (t *Training) makeDataset(ctx context.Context, all *dataset.Facts) (err error) {
	if t.offer, err = t.table.Derive(ctx); err != nil {
		return err
	}
	o, columns, folding, copies := t.given, t.offer.Columns, t.table.Folding, t.table.Copies
	s, order := columns.Schema(), OrderFor(columns, &o, t.purpose.isValidated())
	if t.table.NeedsLabels() && t.offer.HasDerived() {
		order = dataset.Sorted
	}
	t.table, t.Warnings = nil, append(t.Warnings, t.offer.Warnings...)
	t.place = choosePlace(t.Space, columns, &o, t.purpose.isValidated(), t.mayBin)
	if t.place.isBinned {
		o.Bins = cmp.Or(o.Bins, new(options.UsualBins))
	}
	if t.Rows, err = t.place.put(ctx, t.Space, columns, &o, order); err != nil {
		return err
	}
	if all == nil {
		all = dataset.Measure(ctx, s, t.Rows)
	} else if options.Or(o.MaxFeatures, 0) > len(s.Features) { // as the fold has kept fewer derived ones
		o.MaxFeatures = new(len(s.Features))
	}
	facts := *all
	facts.Schema, facts.Copies = s, copies
	if t.Options, err = o.CompleteFor(&facts, t.purpose == OneGroup); err != nil {
		return err
	}
	t.Options.Folding = folding
	t.Learner = methodOf(&t.Options.Options).learner(t.Options, t.place.treesAtOnce)
	return nil
}

// FitFold learns from some of the rows. It also gives all rows as that model reads them.
// Both last until the space is closed.
func (t *Training) FitFold(ctx context.Context, space *spill.Space, draw dataset.Draw) (*learner.Fitted, dataset.Dataset, error) {
	if t.offer != nil {
		rows, err := t.Rows.Draw(ctx, space, draw)
		if err != nil {
			return nil, nil, err
		}
		fitted, err := t.Learner.Fit(ctx, space, rows)
		return fitted, t.Rows, err
	}
	table, err := t.table.Fold(ctx, space, draw)
	if err != nil {
		return nil, nil, err
	}
	own := &Training{Space: space, given: t.given, mayBin: t.mayBin, table: table}
	if err := own.makeDataset(ctx, t.Options.Rows); err != nil {
		return nil, nil, err
	}
	fitted, err := own.Learner.Fit(ctx, space, own.Rows)
	if err != nil {
		return nil, nil, err
	}
	own.offer.Adopt(fitted.Model)
	fitted.Report.Warnings = slices.Concat(own.Warnings, fitted.Report.Warnings, own.PlaceWarning())
	return fitted, own.offer.Read(t.table.Columns), nil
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

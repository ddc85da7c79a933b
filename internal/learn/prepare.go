package learn

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/boost"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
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
	place    place
	skipped  int
}

// A Validation says that the rows are prepared to be cross-validated, and what that needs of them.
type Validation struct {
	Group, Time  string // at most one: a column that decides the folds
	KeepsOrigins bool
}

// Prepare reads a source. v is nil for training on all its rows.
func Prepare(ctx context.Context, source stream.Source, label string, o options.Options, v *Validation) (_ *Training, err error) {
	space, err := NewSpace(&o)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			space.Close()
		}
	}()
	_, isGroup := source.(*ingest.Records) // which is in memory already
	mayBin := o.Algorithm != options.Optimal && o.Nulls != options.ShareNulls && !isGroup && !space.Memory.IsExhausted()
	choices := Choices(label, &o)
	choices.MaySpill = mayBin
	if v != nil {
		choices.Group, choices.Time, choices.KeepsOrigins = v.Group, v.Time, v.KeepsOrigins
	}
	table, err := ingest.Read(ctx, space, source, choices)
	if err != nil {
		return nil, err
	}
	return work.Supervise(ctx, func(ctx context.Context) (*Training, error) {
		t := &Training{Space: space, skipped: table.Skipped, place: choosePlace(space, table, &o, v != nil, mayBin)}
		return t, t.prepare(ctx, table, o, v != nil, isGroup)
	})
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
		Monotone: slices.Sorted(maps.Keys(o.Monotone)),
	}
}

func (t *Training) prepare(ctx context.Context, table *ingest.Result, o options.Options, isValidated, isGroup bool) error {
	if t.place.isBinned {
		o.Bins = cmp.Or(o.Bins, new(options.UsualBins))
	}
	if o.Algorithm == options.Boost {
		if err := fitForBoosting(table, *o.Bins); err != nil {
			return err
		}
	}
	leaks, err := findLeaks(ctx, table.Columns, t.place.isBinned, t.Space.Threads)
	if err != nil {
		return err
	}
	s, order := table.Schema(), OrderFor(table.Columns, &o, isValidated)
	if t.Rows, err = t.place.put(ctx, t.Space, table.Columns, &o, order); err != nil {
		return err
	}
	if t.Options, err = o.CompleteFor(dataset.Measure(ctx, s, t.Rows), isGroup); err != nil {
		return err
	}
	t.Learner = newLearner(t.Options, t.place)
	t.Warnings = slices.Concat(table.Warnings, optionWarnings(t.Options, isValidated), leakWarning(leaks))
	return nil
}

// OrderFor leaves the rows as they were read only where their order cannot change the
// model: nothing is drawn at random, and every sum is of whole counts.
func OrderFor(c *dataset.Columns, o *options.Options, isValidated bool) dataset.Order {
	isBoosted, isRegression := o.Algorithm == options.Boost, c.Label.Kind != schema.Categorical
	subsamples := isBoosted && (!o.IsTextbookBoosting() || options.Or(o.Subsample, 1) < 1)
	switch {
	case isBoosted && isRegression:
		return dataset.ByFeatures
	case isValidated, o.HoldsOut(), subsamples, o.Algorithm == options.Optimal:
		return dataset.ByContent
	case isRegression, c.Weights != nil, o.WeighsClasses(), o.Nulls == options.ShareNulls:
		return dataset.ByContent
	}
	return dataset.AsRead
}

// fitForBoosting keeps a table within what a histogram of gradients can hold.
func fitForBoosting(table *ingest.Result, bins int) error {
	if table.Len() > boost.MostRows {
		return fmt.Errorf("boosting takes up to %d rows, and the source has %d; train on a sample, or grow a single tree", boost.MostRows, table.Len())
	}
	most := max(options.UsualBins, bins)
	for _, column := range table.Features {
		if len(column.Categories) > most {
			table.Warnings = append(table.Warnings, fmt.Sprintf(`Of the %d categories of %s, boosting tells the commonest %d apart, and reads the rest as NULL; "bins" raises that.`,
				len(column.Categories), suggest.Quote(column.Name), most))
			column.KeepCommonest(most)
		}
	}
	return nil
}

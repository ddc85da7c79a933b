// Package features decides what a learner is given of a table: which plain columns, and what is derived from them.
//
// A [Table] knows what could be derived. [Table.Derive] fits that to its rows, and makes an [Offer].
// The offer later turns the learner's model into one that takes the plain columns.
package features

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Table is plain columns, and what the options ask to derive from each.
type Table struct {
	*dataset.Columns
	Folding  fold.Scheme // for what training holds out
	Copies   dataset.Copies
	Warnings []string

	options   *options.Options
	plans     []columnPlan
	leastRows int // of a value or a word that is kept by name; 0 for any
	maySpill  bool
	hasCodes  bool // some numbers have become categories
}

// A columnPlan is what may be made of one column.
type columnPlan struct {
	ingest.Use
	dates derive.Dates
	// trendParts are those of the dates that the learner is not given.
	trendParts []derive.Part
	codes      *derive.Codes
}

func (w *columnPlan) isUsed() bool { return w.IsFeature || w.IsText || w.OfSeries }

// Settings say what a caller can use.
type Settings struct {
	WantsStatistics bool // which a single tree could not show as rules
	MaySpill        bool // to a temporary file
	SeeksGroups     bool // so a column may be taken for the option "group", which is then set
}

// New decides how rows are held out, and what to derive from each column. It takes ownership of read.
func New(ctx context.Context, read *ingest.Result, o *options.Options, s Settings) (*Table, error) {
	t := &Table{Columns: read.Columns, Folding: o.Scheme(&read.Label.Feature), options: o, maySpill: s.MaySpill}
	for _, use := range read.Uses {
		t.plans = append(t.plans, columnPlan{Use: use})
	}
	if s.SeeksGroups {
		if err := t.findGroup(ctx, read); err != nil {
			return nil, err
		}
	}
	facts := dataset.Measure(ctx, t.Schema(), t.Columns)
	if err := t.findCopies(ctx, facts); err != nil {
		return nil, err
	}
	t.leastRows = o.LeastRows(facts)
	threads := min(t.Space.Threads, 1+t.Len()*len(t.plans)/(1<<14))
	if err := work.Each(ctx, threads, len(t.plans), func(_, i int) error { return t.plan(i, facts, s) }); err != nil {
		return nil, err
	}
	t.hasCodes = slices.ContainsFunc(t.Features, func(c *dataset.Column) bool { return c.Traits.Has(schema.Numbered) })
	t.keep((*columnPlan).isUsed)
	if len(t.plans) == 0 {
		return nil, ingest.ErrNoFeatures
	}
	if o.Kind().StopsEarly && o.HoldsOut() && o.Group == "" && o.Time == "" && !o.NoGroup {
		if err := t.groupByDay(); err != nil {
			return nil, err
		}
	}
	return t, t.screenTexts(ctx)
}

// plan decides what to make of one column.
func (t *Table) plan(i int, facts *dataset.Facts, s Settings) error {
	o, column, w := t.options, t.Features[i], &t.plans[i]
	if w.HasParts && o.DerivesDates() && w.OfSeries {
		w.dates = t.repeatingParts(column)
	} else if w.HasParts && o.DerivesDates() {
		w.dates = derive.FitDates(&column.Feature, column.WallClock())
		w.trendParts = t.partsOfATrend(column, w.dates.Parts, facts)
		w.IsFeature = w.IsFeature || w.dates.Parts != nil // even the "time", or its parts would stand in for it
	}
	if w.IsText {
		column.Traits |= derive.CaseTraits(column.Categories)
	}
	if !w.HasStatistics || !o.DerivesCategories() {
		return nil
	}
	if column.Kind == schema.Numeric {
		if err := t.readAsCodesIfUnlike(column, facts, s); err != nil {
			return err
		}
	}
	if s.WantsStatistics {
		if codes, hasCodes := derive.FindCodes(&column.Feature, &column.Values, t.leastRows, t.Space.Memory); hasCodes {
			w.codes = &codes
		}
	}
	return nil
}

// keep drops the other columns.
func (t *Table) keep(isKept func(*columnPlan) bool) {
	columns, plans := t.Features, t.plans
	t.Features, t.plans = nil, nil
	for i := range plans {
		if isKept(&plans[i]) {
			t.Features, t.plans = append(t.Features, columns[i]), append(t.plans, plans[i])
		}
	}
}

// NeedsLabels reports whether something is fitted to the labels. The rows must then be sorted
// first, and each fold of a cross-validation must derive its own.
func (t *Table) NeedsLabels() bool {
	return slices.ContainsFunc(t.plans, func(w columnPlan) bool { return w.IsText || w.codes != nil })
}

// MayDerive reports whether the option "derive" has anything to act on.
func (t *Table) MayDerive() bool {
	return t.hasCodes || slices.ContainsFunc(t.plans, func(w columnPlan) bool { return w.dates.Parts != nil || w.codes != nil || w.IsTextUnasked })
}

// Plain is the columns that are features as they are.
func (t *Table) Plain() (columns []*dataset.Column) {
	for i, w := range t.plans {
		if w.IsFeature {
			columns = append(columns, t.Features[i])
		}
	}
	return columns
}

// Fold is a table of some of the rows.
func (t *Table) Fold(ctx context.Context, space *spill.Space, draw dataset.Draw) (*Table, error) {
	rows, err := t.Draw(ctx, space, draw)
	if err != nil {
		return nil, err
	}
	own := *t
	own.Columns = rows.(*dataset.Columns)
	return &own, nil
}

// Package features decides what a learner is given of a table: which plain columns, and what is derived from them.
//
// A [Table] knows what could be derived. [Table.Derive] fits that to its rows, and makes an [Offer].
// The offer later turns the learner's model into one that takes the plain columns.
package features

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Table is plain columns, and what the options ask to derive from each.
type Table struct {
	*dataset.Columns
	Folding fold.Scheme // for what training holds out

	options  *options.Options
	plans    []columnPlan
	maySpill bool
}

// A columnPlan is what may be made of one column.
type columnPlan struct {
	isFeature, isText bool
	dates             derive.Dates
	codes             *derive.Codes
}

// Settings say what a caller can use.
type Settings struct {
	WantsStatistics bool // which a single tree could not show as rules
	MaySpill        bool // to a temporary file
}

// New decides what to derive from each column, and takes ownership of read.
func New(read *ingest.Result, o *options.Options, s Settings) (*Table, error) {
	t := &Table{Columns: read.Columns, Folding: o.Scheme(&read.Label.Feature), options: o, maySpill: s.MaySpill}
	var kept []*dataset.Column
	for i, column := range read.Features {
		use := read.Uses[i]
		w := columnPlan{isFeature: use.IsFeature, isText: use.IsText}
		if use.HasParts && o.DerivesDates() {
			w.dates = derive.FitDates(&column.Values)
		}
		if use.HasStatistics && o.DerivesCategories() && s.WantsStatistics {
			if codes, hasCodes := derive.FindCodes(&column.Feature, &column.Values, read.Space.Memory); hasCodes {
				w.codes = &codes
			}
		}
		if w.isFeature || w.isText || w.dates.Parts != nil {
			kept, t.plans = append(kept, column), append(t.plans, w)
		}
	}
	if kept == nil {
		return nil, ingest.ErrNoFeatures
	}
	t.Features = kept
	if o.Algorithm == options.Boost && o.HoldsOut() && o.Group == "" && o.Time == "" {
		return t, t.groupByDay()
	}
	return t, nil
}

// groupByDay has whole days held out, if many rows share each. They also share its weather and its news, and
// a date's parts can single it out. Boosting would be rewarded for learning each day by heart, which helps on no new one.
func (t *Table) groupByDay() error {
	const fewDays, rowsPerDay = 50, 5
	dayOf := func(date float64) float64 {
		if math.IsNaN(date) {
			return math.MaxInt32
		}
		return math.Floor(date / value.Day)
	}
	for i, w := range t.plans {
		if w.dates.Parts == nil {
			continue
		}
		dates, days := &t.Features[i].Values, map[float64]bool{}
		for _, cells := range dates.All() {
			for _, date := range cells {
				days[dayOf(date)] = true
			}
		}
		if len(days) > fewDays && rowsPerDay*len(days) <= t.Len() && 10*t.Features[i].Nulls() <= t.Len() {
			t.Tags[dataset.Group], t.Folding = dates.Map(dates.NewSibling(), dayOf), fold.ByGroup{Classes: len(t.Label.Categories)}
			return t.Space.Memory.Reserve(t.Tags[dataset.Group].Bytes())
		}
	}
	return nil
}

// NeedsLabels reports whether something is fitted to the labels. The rows must then be sorted
// first, and each fold of a cross-validation must derive its own.
func (t *Table) NeedsLabels() bool {
	return slices.ContainsFunc(t.plans, func(w columnPlan) bool { return w.isText || w.codes != nil })
}

// MayDerive reports whether the option "derive" has anything to act on.
func (t *Table) MayDerive() bool {
	return slices.ContainsFunc(t.plans, func(w columnPlan) bool { return w.dates.Parts != nil || w.codes != nil })
}

// Plain is the columns that are features as they are.
func (t *Table) Plain() (columns []*dataset.Column) {
	for i, w := range t.plans {
		if w.isFeature {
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
	return &Table{rows.(*dataset.Columns), t.Folding, t.options, t.plans, t.maySpill}, nil
}

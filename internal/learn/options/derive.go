package options

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// derivable is what the option "derive" can list.
var derivable = []string{"dates", "categories"}

// DerivesDates reports whether "derive" has the parts of dates.
func (o *Options) DerivesDates() bool { return slices.Contains(o.Derive, "dates") }

// DerivesCategories reports whether "derive" has the statistics of codes.
func (o *Options) DerivesCategories() bool { return slices.Contains(o.Derive, "categories") }

// IsEnsemble reports whether the model has many trees. A single tree must stay readable, so it gets no statistics or scores.
func (o *Options) IsEnsemble() bool { return o.Algorithm == Forest || o.Algorithm == Boost }

// IsGreedyTree reports whether the model is one tree, grown a split at a time.
func (o *Options) IsGreedyTree() bool { return o.family() == greedy }

// WithDerive fills in "derive". The textbook's learners derive nothing, so that their answers never change.
func (o Options) WithDerive(rows *dataset.Facts) Options {
	if algorithm := o.runsAs(rows); o.Derive == nil && (algorithm == Auto || algorithm == Forest || algorithm == Boost && !o.IsTextbookBoosting()) {
		o.Derive = derivable
	}
	return o
}

// Scheme is how rows are held out, by "group" and "time", given the label.
func (o *Options) Scheme(label *schema.Feature) fold.Scheme {
	switch {
	case o.Time != "":
		return fold.ByTime{}
	case o.Group != "":
		return fold.ByGroup{Classes: len(label.Categories)}
	}
	return fold.AtRandom{}
}

package options

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// derivable is what the option "derive" can list.
var derivable = []string{"dates", "categories"}

// DerivesDates reports whether "derive" has the parts of dates.
func (o *Options) DerivesDates() bool { return slices.Contains(o.Derive, "dates") }

// DerivesCategories reports whether "derive" has the statistics of codes.
func (o *Options) DerivesCategories() bool { return slices.Contains(o.Derive, "categories") }

// WithDerive fills in "derive". The textbook's learners derive nothing, so that their answers never change.
func (o Options) WithDerive(rows *dataset.Facts) Options {
	if algorithm := o.runsAs(rows); o.Derive == nil && (algorithm == Auto || algorithm == Forest || algorithm == Boost && !o.IsTextbookBoosting()) {
		o.Derive = derivable
	}
	return o
}

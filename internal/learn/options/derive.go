package options

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
)

// derivable is what the option "derive" can list.
var derivable = []string{"dates", "categories"}

// DerivesDates reports whether "derive" has the parts of dates.
func (o *Options) DerivesDates() bool { return slices.Contains(o.Derive, "dates") }

// DerivesCategories reports whether "derive" has the statistics of codes.
func (o *Options) DerivesCategories() bool { return slices.Contains(o.Derive, "categories") }

// WithDerive fills in "derive". The textbook's learners derive nothing.
func (o Options) WithDerive(rows *dataset.Facts) Options {
	if o.Derive == nil && !o.IsTextbook(rows) {
		o.Derive = derivable
	}
	return o
}

// TriesWords reports whether columns of phrases are tried unasked in a table of that many rows. They are wherever dates and codes are.
func (o Options) TriesWords(rows int) bool {
	o = o.WithDerive(&dataset.Facts{Rows: rows})
	return o.DerivesDates() && o.DerivesCategories() && o.Text == nil && !o.AllText && !o.NoText
}

// LeastRows is how many rows a value or a word needs for a model to keep it by name, or 0 for any.
func (o *Options) LeastRows(rows *dataset.Facts) int {
	if o.IsTextbook(rows) {
		return 0
	}
	return int(math.Round(private.LeastRows * max(1, rows.Copies.Times)))
}

// Package profile is what a model remembers of its training rows: how the values of each column
// were spread, and a fingerprint that knows those rows again. Prediction needs none of it.
package profile

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Profile describes training rows. It counts rows, whatever they weigh.
type Profile struct {
	// Guess is the label's mean or quantile in a model of version 1.2, and else 0. It is only stored.
	Guess float64
	Fingerprint
	Columns []Column // of the plain columns that the model tests, in order
}

// A Column says how one feature's values were spread.
type Column struct {
	Feature int
	Nulls   int
	// The bins of a category are its commonest Codes, and then all the rest. Those of a number, a date or
	// a text's length end at Tops, and the last is open.
	Codes  []int32
	Tops   []float64
	Counts []int // of each bin

	Low, Median, High float64 // of numbers
	// Novel is how many rows had a value that the model would not know without them. It
	// estimates how often a fresh row does (Good and Turing).
	Novel int
}

// Bin returns the bin that holds an encoded value or a length, which must not be NULL.
func (c *Column) Bin(x float64) (bin int) {
	if c.Codes != nil {
		if bin = slices.Index(c.Codes, int32(x)); bin < 0 {
			return len(c.Codes)
		}
		return bin
	}
	for _, top := range c.Tops {
		bin += int(math.Float64bits(top-x) >> 63) // 1 if x > top, without a jump
	}
	return bin
}

// IsOfLengths reports whether a column is profiled by the lengths of its texts, as only its words are used.
func IsOfLengths(f *schema.Feature) bool { return f.HasNoCategories() }

// Length is a cell's characters.
func Length(cell value.Value) float64 {
	if value.IsNumber(cell) {
		return float64(len(cell.String()))
	}
	return float64(utf8.RuneCount(cell.Bytes()))
}

// NovelShare is the share of the rows whose value of a feature was novel.
func (p *Profile) NovelShare(feature int) float64 {
	i := slices.IndexFunc(p.Columns, func(c Column) bool { return c.Feature == feature })
	if i < 0 {
		return 0
	}
	rows := p.Columns[i].Nulls
	for _, count := range p.Columns[i].Counts {
		rows += count
	}
	return float64(p.Columns[i].Novel) / float64(max(1, rows))
}

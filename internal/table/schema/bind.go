package schema

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Binding matches a source's columns with a model's features. Prediction,
// judging, pictures and the worked steps all read rows through one.
type Binding struct {
	Columns  []int // the source columns to read
	Features []int // what each of them is

	specs       []Feature
	takesPlain  []bool // for each of the Columns but the hints, whether a number is its own encoding
	hints       int    // how many of the last Columns are only hints
	absent      []int  // optional features that the source lacks
	absentHints []int
	derivations []*Derivation
	cells       []int // for each of those, its column's place in Columns; −1 if that is absent
}

// Bind finds the wanted features among the columns. For a derived one it finds its plain column.
func Bind(columns stream.Names, features []Feature, wanted []int) (*Binding, error) {
	b := &Binding{specs: features, derivations: Derivations(features, wanted)}
	isBound := make([]bool, len(features))
	for _, feature := range wanted {
		feature = ColumnOf(features, feature)
		column := columns.IndexOfFeature(features[feature].Name)
		switch {
		case isBound[feature]:
		case column >= 0:
			b.Columns, b.Features = append(b.Columns, column), append(b.Features, feature)
			b.takesPlain = append(b.takesPlain, features[feature].takesPlainNumbers())
		case features[feature].Traits.Has(Optional):
			b.absent = append(b.absent, feature)
		default:
			_, err := columns.Find(features[feature].Name)
			return nil, err
		}
		isBound[feature] = true
	}
	for _, d := range b.derivations {
		b.cells = append(b.cells, slices.Index(b.Features, d.Column))
	}
	return b, nil
}

// AddHints also binds some plain columns that a row may do without. One that is absent, or cannot be read, is NULL.
func (b *Binding) AddHints(columns stream.Names, features []int) {
	for _, feature := range features {
		switch column := columns.IndexOfFeature(b.specs[feature].Name); {
		case b.specs[feature].Derivation != nil || slices.Contains(b.Features, feature):
		case column >= 0:
			b.Columns, b.Features, b.hints = append(b.Columns, column), append(b.Features, feature), b.hints+1
		default:
			b.absentHints = append(b.absentHints, feature)
		}
	}
}

// IsHint reports whether the i-th of Columns is one.
func (b *Binding) IsHint(i int) bool { return i >= len(b.Columns)-b.hints }

// Encode reads the values, which start with those of Columns, into their places in row, and derives features from them.
func (b *Binding) Encode(values []value.Value, row []float64) (err error) {
	for i := b.encodePlain(0, values, row); i < len(b.Features); i = b.encodePlain(i+1, values, row) {
		feature := b.Features[i]
		if row[feature], err = b.specs[feature].Encode(values[i]); err != nil {
			if !b.IsHint(i) {
				return err
			}
			row[feature] = math.NaN()
		}
	}
	for _, feature := range b.absentHints {
		row[feature] = math.NaN()
	}
	for _, feature := range b.absent {
		row[feature] = math.NaN()
	}
	for i, d := range b.derivations {
		if cell := b.cells[i]; cell < 0 {
			d.Fill(row, nil)
		} else {
			d.Fill(row, &values[cell])
		}
	}
	return nil
}

// encodePlain encodes the values from the i-th on for as long as they are plain numbers, and returns the
// index of the next. Most cells are, and a loop without calls takes half the time.
//
//go:noinline
func (b *Binding) encodePlain(i int, values []value.Value, row []float64) int {
	features := b.Features[:len(b.takesPlain)]
	for values = values[:len(features)]; uint(i) < uint(len(features)); i++ {
		x := values[i].Float()
		if !b.takesPlain[i] || !value.IsNumber(values[i]) || !isExact(x) {
			break
		}
		row[features[i]] = x + 0
	}
	return i
}

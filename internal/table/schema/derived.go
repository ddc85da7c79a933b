package schema

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// MaxWithDerived is how many features a model can number, with the derived ones.
const MaxWithDerived = math.MaxUint16

// A Deriver makes several features of one plain column. Package derive has the kinds.
// It is safe for concurrent use.
type Deriver interface {
	// Features names its features, and says what kinds they are.
	Features(column string) []Feature
	// Apply fills in those features, for a cell that is not NULL. x is the cell encoded.
	Apply(x float64, cell *value.Value, features []float64)
	// Form says how another program can work one of the features out.
	Form(feature int) Form
	// Only returns a deriver of just some of the features.
	Only(features []int) Deriver
	// Bytes estimates its memory.
	Bytes() int64
}

// A RowDeriver also reads other plain columns than its own.
type RowDeriver interface {
	OtherColumns() []int
	// ApplyToRow is Apply, given the encoded row too.
	ApplyToRow(x float64, row, features []float64)
}

// A Form describes a derived feature to SQL, ONNX and the report's form. Package derive has the kinds.
type Form interface {
	// IsExpression reports whether a short formula of the column gives the feature.
	IsExpression() bool
}

// A Derivation is a deriver and its column. Its features lie side by side in a model's list.
type Derivation struct {
	Deriver
	Column      int      // among the model's features
	Plain       *Feature // that column
	First, Size int      // of its features
}

// Derive appends the features that a deriver makes of one of the list.
func Derive(features []Feature, column int, deriver Deriver) []Feature {
	derived := deriver.Features(features[column].Name)
	d := &Derivation{deriver, column, new(features[column]), len(features), len(derived)}
	for i, f := range derived {
		f.Derivation, f.Output = d, i
		f.Prepare()
		features = append(features, f)
	}
	return features
}

// Fill sets its features in a row whose plain column has been encoded. NULL gives NULL.
func (d *Derivation) Fill(row []float64, cell *value.Value) {
	if wider, readsRow := d.Deriver.(RowDeriver); readsRow && !math.IsNaN(row[d.Column]) {
		wider.ApplyToRow(row[d.Column], row, row[d.First:][:d.Size])
		return
	}
	Apply(d.Deriver, row[d.Column], cell, row[d.First:][:d.Size])
}

// Columns lists the plain columns that it reads.
func (d *Derivation) Columns() []int {
	if wider, readsRow := d.Deriver.(RowDeriver); readsRow {
		return append([]int{d.Column}, wider.OtherColumns()...)
	}
	return []int{d.Column}
}

// Apply is Deriver.Apply for a cell that may be NULL.
func Apply(d Deriver, x float64, cell *value.Value, features []float64) {
	if x == x {
		d.Apply(x, cell, features)
		return
	}
	for i := range features {
		features[i] = x
	}
}

// ColumnOf is the plain column that a feature is, or comes from.
func ColumnOf(features []Feature, feature int) int {
	if d := features[feature].Derivation; d != nil {
		return d.Column
	}
	return feature
}

// Derivations lists those of some features, each once.
func Derivations(features []Feature, some []int) (list []*Derivation) {
	for _, feature := range some {
		if d := features[feature].Derivation; d != nil && !slices.Contains(list, d) {
			list = append(list, d)
		}
	}
	return list
}

// NamesOf lists the names of some features.
func NamesOf(features []Feature) []string {
	names := make([]string, len(features))
	for i := range features {
		names[i] = features[i].Name
	}
	return names
}

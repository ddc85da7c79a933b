package tree

import (
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// A Binding matches a source's columns with the features that a model tests.
type Binding struct {
	Columns  []int     // the source columns to read
	Features []int     // what each of them is
	Row      []float64 // the last row, encoded

	model *Model
}

// Bind finds every tested feature among the columns.
func (m *Model) Bind(columns data.Names) (*Binding, error) {
	b := &Binding{model: m, Row: make([]float64, len(m.Features))}
	for _, feature := range m.Tested() {
		column, err := columns.Find(m.Features[feature].Name)
		switch {
		case err == nil:
			b.Columns, b.Features = append(b.Columns, column), append(b.Features, feature)
		case m.Features[feature].Traits.Has(data.Optional):
			b.Row[feature] = math.NaN()
		default:
			return nil, fmt.Errorf("the model tests a feature that is missing: %w", err)
		}
	}
	return b, nil
}

// Encode reads into Row the values that start with those of Columns.
func (b *Binding) Encode(values []data.Value) (err error) {
	for i, feature := range b.Features {
		if b.Row[feature], err = b.model.Features[feature].EncodeAt(&values[i]); err != nil {
			return err
		}
	}
	return nil
}

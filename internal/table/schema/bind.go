package schema

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Binding matches a source's columns with a model's features. Prediction,
// judging, pictures and the worked steps all read rows through one.
type Binding struct {
	Columns  []int // the source columns to read
	Features []int // what each of them is

	specs  []Feature
	absent []int // optional features that the source lacks
}

// Bind finds the wanted features among the columns.
func Bind(columns stream.Names, features []Feature, wanted []int) (*Binding, error) {
	b := &Binding{specs: features}
	for _, feature := range wanted {
		column, err := columns.Find(features[feature].Name)
		switch {
		case err == nil:
			b.Columns, b.Features = append(b.Columns, column), append(b.Features, feature)
		case features[feature].Traits.Has(Optional):
			b.absent = append(b.absent, feature)
		default:
			return nil, err
		}
	}
	return b, nil
}

// Encode reads the values, which start with those of Columns, into their places in row.
func (b *Binding) Encode(values []value.Value, row []float64) (err error) {
	for i, feature := range b.Features {
		if row[feature], err = b.specs[feature].EncodeAt(&values[i]); err != nil {
			return err
		}
	}
	for _, feature := range b.absent {
		row[feature] = math.NaN()
	}
	return nil
}

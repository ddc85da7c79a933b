package score

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

// Labelled is a source that holds a model's label as well as its features.
type Labelled struct {
	// Classes are the model's, followed by any others that have been met.
	Classes []data.Value

	model   *tree.Model
	source  data.Source
	binding *tree.Binding
	columns []int // the features, the label, and any weight
	others  data.Dictionary
}

// NewLabelled finds the model's columns in a source.
func NewLabelled(m *tree.Model, source data.Source) (*Labelled, error) {
	names := data.NamesOf(source)
	label, err := names.Find(m.Label.Name)
	if err != nil {
		return nil, fmt.Errorf("the model's label is needed: %w", err)
	}
	binding, err := m.Bind(names)
	if err != nil {
		return nil, err
	}
	l := &Labelled{Classes: slices.Clone(m.Label.Categories), model: m, source: source, binding: binding}
	l.columns = append(slices.Clone(binding.Columns), label)
	if weight, err := names.Find(m.WeightColumn()); err == nil && m.WeightColumn() != "" {
		l.columns = append(l.columns, weight)
	}
	return l, nil
}

// Each visits the encoded rows that have a label; it is an error if none has.
// A row weighs 1, unless the source has the model's weight column.
func (l *Labelled) Each(ctx context.Context, visit func(row []float64, actual, weight float64) error) error {
	rows, label := 0, len(l.binding.Columns)
	err := data.Each(l.source, l.columns, func(values []data.Value) error {
		actual, err := l.encodeLabel(values[label])
		if err != nil || actual != actual {
			return err
		}
		weight := 1.0
		if len(values) > label+1 {
			if weight, err = data.ReadWeight(values[label+1]); err != nil || weight == 0 {
				return err
			}
		}
		if rows++; rows%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := l.binding.Encode(values); err != nil {
			return err
		}
		return visit(l.binding.Row, actual, weight)
	})
	if err == nil && rows == 0 {
		return errors.New("no rows to judge by: the source is empty, or every label is NULL")
	}
	return err
}

func (l *Labelled) encodeLabel(v data.Value) (float64, error) {
	actual, err := l.model.Label.Encode(v)
	if err != nil || actual != data.Unseen || l.model.IsRegression() {
		return actual, err
	}
	class := len(l.model.Label.Categories) + l.others.Code(v)
	if class == len(l.Classes) {
		l.Classes = append(l.Classes, data.Clone(v))
	}
	if l.others.Len() > data.MaxClasses {
		return 0, fmt.Errorf("the source has more than %d labels that the model never saw; is it the right table?", data.MaxClasses)
	}
	return float64(class), nil
}

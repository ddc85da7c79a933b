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
	label   int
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
	return &Labelled{Classes: slices.Clone(m.Label.Categories), model: m, source: source, binding: binding, label: label}, err
}

// Each visits the encoded rows that have a label. It is an error if none has.
func (l *Labelled) Each(ctx context.Context, visit func(row []float64, actual float64) error) error {
	rows := 0
	err := data.Each(l.source, append(slices.Clone(l.binding.Columns), l.label), func(values []data.Value) error {
		actual, err := l.encodeLabel(values[len(values)-1])
		if err != nil || actual != actual {
			return err
		}
		if rows++; rows%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := l.binding.Encode(values); err != nil {
			return err
		}
		return visit(l.binding.Row, actual)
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

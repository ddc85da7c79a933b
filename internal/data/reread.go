package data

import (
	"context"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// ReadAs encodes a source with a spec that training has already made. Unlike
// prediction it needs every feature, and refuses categories the spec lacks.
func ReadAs(ctx context.Context, source Source, label *Feature, features []Feature, weight string, limits Limits) (*Table, error) {
	t, names := &Table{Label: &Column{Feature: *label}}, NamesOf(source)
	for _, f := range features {
		t.Features = append(t.Features, &Column{Feature: f})
	}
	var read, absent []*Column
	var indexes []int
	for _, column := range append([]*Column{t.Label}, t.Features...) {
		if i, err := names.Find(column.Name); err == nil {
			read, indexes = append(read, column), append(indexes, i)
		} else if column.Traits.Has(Optional) && column != t.Label {
			absent = append(absent, column)
		} else {
			return nil, fmt.Errorf("the columns that the model was trained on are needed: %w", err)
		}
	}
	if i, err := names.Find(weight); weight != "" && err == nil {
		indexes = append(indexes, i)
	} else if weight != "" {
		return nil, fmt.Errorf("the model's weight column is needed: %w", err)
	}

	err := Each(source, indexes, func(row []Value) error {
		if t.Bytes = TrainingBytes(t.Len(), len(features)+1); !limits.Memory.Fits(t.Bytes) {
			return limits.Memory.Refuse("more than", t.Bytes)
		}
		if y, err := label.Encode(row[0]); err != nil || y != y {
			return err
		}
		if len(row) > len(read) {
			w, err := ReadWeight(row[len(read)])
			if err != nil || w == 0 {
				return err
			}
			t.Weights = append(t.Weights, w)
		}
		for i, column := range read {
			x, err := column.Encode(row[i])
			if err != nil {
				return err
			} else if column.Kind == Categorical && x == Unseen {
				return fmt.Errorf("the model never saw %s in %s; pass the rows that it was trained on", Describe(row[i]), suggest.Quote(column.Name))
			}
			column.Values.Append(x)
		}
		for _, column := range absent {
			column.Values.Append(math.NaN())
		}
		return ctx.Err()
	})
	if err == nil && t.Len() == 0 {
		err = fmt.Errorf("%w: the source is empty, or every label is NULL", ErrNoRows)
	}
	t.noteClasses()
	return t, err
}

package data

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// ReadAs encodes a source with a spec that training has already made. Unlike
// prediction it needs every feature, and refuses new categories. Of a feature whose
// categories the spec has not kept, it learns them again.
func ReadAs(ctx context.Context, source Source, label *Feature, features []Feature, weight string, limits Limits) (*Table, error) {
	t, names := &Table{Label: &Column{Feature: *label}}, NamesOf(source)
	for _, f := range features {
		t.Features = append(t.Features, &Column{Feature: f})
	}
	binding, err := Bind(names, features, UpTo(len(features)))
	if err != nil {
		return nil, fmt.Errorf("the columns that the model was trained on are needed: %w", err)
	}
	if _, err := names.Find(weight); weight != "" && err != nil {
		return nil, fmt.Errorf("the model's weight column is needed: %w", err)
	}
	rows, err := NewLabelled(source, binding, label, weight)
	row, unkept := make([]float64, len(features)), map[int]*rawColumn{}
	for _, feature := range binding.Features {
		if f := &features[feature]; f.HasNoCategories() {
			unkept[feature] = &rawColumn{name: f.Name, traits: f.Traits}
		}
	}
	for err == nil {
		var o Outcome
		if err = rows.Read(row, &o); err != nil {
			break
		}
		t.Label.Values.Append(o.Actual)
		for i, column := range t.Features {
			column.Values.Append(row[i])
		}
		for i, feature := range binding.Features {
			if raw := unkept[feature]; raw != nil {
				raw.add(&rows.values[i])
			}
		}
		if weight != "" {
			t.Weights = append(t.Weights, o.Weight)
		}
		t.Bytes = TrainingBytes(t.Len(), len(features)+1)
		err = cmp.Or(rows.checkAllSeen(row), limits.Memory.CheckSoFar(t.Bytes), ctx.Err())
	}
	if err != io.EOF {
		return nil, err
	} else if t.Len() == 0 {
		return nil, fmt.Errorf("%w: the source is empty, or every label is NULL", ErrNoRows)
	}
	for feature, raw := range unkept {
		t.Features[feature] = raw.asCategories(features[feature].Missing)
	}
	t.noteOutcomes(nil)
	return t, nil
}

// checkAllSeen refuses the last row if it had a new class or category.
func (l *Labelled) checkAllSeen(row []float64) error {
	const neverSaw = "the model never saw %s in %s; pass the rows that it was trained on"
	if l.others.Len() > 0 {
		return fmt.Errorf(neverSaw, Describe(l.Classes[len(l.Classes)-1]), suggest.Quote(l.label.Name))
	}
	for i, feature := range l.binding.Features {
		if f := &l.binding.specs[feature]; len(f.Categories) > 0 && row[feature] == Unseen {
			return fmt.Errorf(neverSaw, Describe(l.values[i]), suggest.Quote(f.Name))
		}
	}
	return nil
}

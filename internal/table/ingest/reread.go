package ingest

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// ReadAs encodes a source with a spec that training has already made. Unlike
// prediction it needs every feature, and refuses new categories. Of a feature whose
// categories the spec has not kept, it learns them again.
func ReadAs(ctx context.Context, space *spill.Space, source stream.Source, label *schema.Feature, features []schema.Feature, weight string) (*dataset.Columns, error) {
	t, names := &dataset.Columns{Label: &dataset.Column{Feature: *label}, Space: space.Sub(space.Threads)}, stream.NamesOf(source)
	if weight != "" {
		t.Weights = &spill.Numbers{}
	}
	for _, f := range features {
		t.Features = append(t.Features, &dataset.Column{Feature: f})
	}
	binding, err := schema.Bind(names, features, ints.UpTo(len(features)))
	if err != nil {
		return nil, fmt.Errorf("the columns that the model was trained on are needed: %w", err)
	}
	if _, err := names.Find(weight); weight != "" && err != nil {
		return nil, fmt.Errorf("the model's weight column is needed: %w", err)
	}
	rows, err := schema.NewLabelled(source, binding, label, weight)
	row, unkept := make([]float64, len(features)), map[int]*rawColumn{}
	for _, feature := range binding.Features {
		if f := &features[feature]; f.HasNoCategories() {
			unkept[feature] = &rawColumn{name: f.Name, traits: f.Traits, memory: space.Memory}
		}
	}
	for err == nil {
		var o schema.Outcome
		if err = rows.Read(row, &o); err != nil {
			break
		}
		t.Label.Values.Append(o.Actual)
		for i, column := range t.Features {
			column.Values.Append(row[i])
		}
		for i, feature := range binding.Features {
			if raw := unkept[feature]; raw != nil {
				raw.add(rows.Value(i))
			}
		}
		if weight != "" {
			t.Weights.Append(o.Weight)
		}
		err = cmp.Or(rows.CheckAllSeen(row), t.Space.Memory.GrowTo(t.Bytes()), ctx.Err())
	}
	if err != io.EOF {
		return nil, err
	} else if t.Len() == 0 {
		return nil, fmt.Errorf("%w: the source is empty, or every label is NULL", ErrNoRows)
	}
	return t, work.Do(ctx, func(context.Context) error {
		for feature, raw := range unkept {
			t.Features[feature] = raw.asCategories(features[feature].Missing).Column
			t.Features[feature].IsWithheld = features[feature].IsWithheld
		}
		return nil
	})
}

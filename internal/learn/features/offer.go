package features

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// An Offer is the columns that a learner is given: plain ones, and then derived ones.
type Offer struct {
	*dataset.Columns
	Warnings []string

	features    []schema.Feature // of the model: all plain columns, and then the derived ones
	places      []int            // of each offered column among those
	recoded     map[int][]float64
	isOutOfFold bool
	plain       *dataset.Columns
}

// HasDerived reports whether anything was derived.
func (o *Offer) HasDerived() bool { return o.features[len(o.features)-1].Derivation != nil }

// Adopt makes a model that was fitted to the offer take the plain columns.
func (o *Offer) Adopt(m *model.Model) {
	m.Features = slices.Clone(o.features)
	m.Renumber(o.places)
}

// TrainingRows returns the rows with the statistics and scores that the model stores.
// It is nil if the learner saw those same values.
func (o *Offer) TrainingRows() dataset.Dataset {
	if o.plain == nil {
		return nil
	}
	return o.Read(o.plain)
}

// Read is any rows of the plain columns, as an adopted model reads them. They cannot be drawn from.
func (o *Offer) Read(plain *dataset.Columns) dataset.Dataset {
	return &derivedRows{plain, o, schema.Derivations(o.features, o.places)}
}

type derivedRows struct {
	*dataset.Columns
	offer       *Offer
	derivations []*schema.Derivation
}

func (r *derivedRows) Batches(ctx context.Context, reading dataset.Reading) iter.Seq[dataset.Batch] {
	return func(yield func(dataset.Batch) bool) {
		chunk, local, scratch := 0, make([][]float64, len(r.Features)), make([][]float64, len(r.Features))
		for batch := range r.Columns.Batches(ctx, reading) {
			for i, column := range r.Features {
				if column.Local != nil {
					_, local[i] = column.Local.Chunk(chunk, &scratch[i])
				}
			}
			if chunk++; !yield(derivedBatch{batch, r, local}) {
				return
			}
		}
	}
}

type derivedBatch struct {
	dataset.Batch
	rows  *derivedRows
	local [][]float64 // of each column that has dates as written
}

func (b derivedBatch) Values(i int, x []float64) {
	b.Batch.Values(i, x)
	for _, d := range b.rows.derivations {
		read := x[d.Column]
		cell := cellOf(&b.rows.Features[d.Column].Feature, read)
		if recoded := b.rows.offer.recoded[d.Column]; recoded != nil {
			read = schema.Recode(recoded, read)
		} else if local := b.local[d.Column]; local != nil {
			read = local[i]
		}
		schema.Apply(d.Deriver, read, cell, x[d.First:][:d.Size])
	}
	for column, recoded := range b.rows.offer.recoded {
		x[column] = schema.Recode(recoded, x[column])
	}
}

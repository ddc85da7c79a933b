package features

import (
	"context"
	"iter"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Read returns rows as a model with some features reads them. The columns must be the model's
// plain ones, though the model may have kept fewer categories. The rows cannot be drawn from.
func Read(features []schema.Feature, plain *dataset.Columns) dataset.Dataset {
	r := &derivedRows{Columns: plain, recoded: map[int][]float64{}, derivations: schema.Derivations(features, ints.UpTo(len(features)))}
	for i, column := range plain.Features {
		if len(features[i].Named()) < len(column.Named()) {
			for _, category := range column.Categories {
				code, _ := features[i].Encode(category) // a category is never an error
				r.recoded[i] = append(r.recoded[i], code)
			}
		}
	}
	return r
}

type derivedRows struct {
	*dataset.Columns
	recoded     map[int][]float64 // the model's code of each category, for the columns where that differs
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
	var ofRows []*schema.Derivation
	for _, d := range b.rows.derivations {
		if _, readsRow := d.Deriver.(schema.RowDeriver); readsRow {
			ofRows = append(ofRows, d)
			continue
		}
		read := x[d.Column]
		cell := cellOf(&b.rows.Features[d.Column].Feature, read)
		if recoded := b.rows.recoded[d.Column]; recoded != nil {
			read = schema.Recode(recoded, read)
		} else if local := b.local[d.Column]; local != nil {
			read = local[i]
		}
		schema.Apply(d.Deriver, read, cell, x[d.First:][:d.Size])
	}
	for column, recoded := range b.rows.recoded {
		x[column] = schema.Recode(recoded, x[column])
	}
	for _, d := range ofRows {
		d.Fill(x, nil)
	}
}

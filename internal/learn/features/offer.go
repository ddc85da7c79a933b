package features

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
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

// DropRepeats withholds the parts that only repeat a date that is offered. With one year
// of rows, a change on 12 March would else be learnt as one that comes back each year.
func (o *Offer) DropRepeats() {
	for i := len(o.places) - 1; i >= 0; i-- {
		if f := &o.features[o.places[i]]; derive.RepeatsDate(f) && !o.features[f.Derivation.Column].IsWithheld {
			o.Features, o.places = slices.Delete(o.Features, i, i+1), slices.Delete(o.places, i, i+1)
		}
	}
}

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
		for batch := range r.Columns.Batches(ctx, reading) {
			if !yield(derivedBatch{batch, r}) {
				return
			}
		}
	}
}

type derivedBatch struct {
	dataset.Batch
	rows *derivedRows
}

func (b derivedBatch) Values(i int, x []float64) {
	b.Batch.Values(i, x)
	for _, d := range b.rows.derivations {
		d.Fill(x, cellOf(&b.rows.Features[d.Column].Feature, x[d.Column]))
	}
	for column, recoded := range b.rows.offer.recoded {
		x[column] = recode(recoded, x[column])
	}
}

package features

import (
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
	return Read(o.features, o.plain)
}

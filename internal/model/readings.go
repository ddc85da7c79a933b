package model

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Section R says how some columns are read, beyond what section S can. A reader that
// knew only S would answer otherwise, so R is a capital, and is left out where S says all.

// specTraits are those that section S holds.
const specTraits = schema.HasOther<<1 - 1

// specs lists the label, and then the plain columns.
func (h *Header) specs() []*schema.Feature {
	specs := []*schema.Feature{&h.Label}
	for i := range h.Columns() {
		specs = append(specs, &h.Features[i])
	}
	return specs
}

func hasReading(f *schema.Feature) bool {
	return f.Traits&^specTraits != 0 || f.Notation != schema.Plain || len(f.Remarks) > 0
}

// needsReadings also holds where a tree or a forest has the category of all others, which S alone gives only to boosting.
func (m *Model) needsReadings() bool {
	_, isBoosted := AsBoosted(m.Kind)
	return slices.ContainsFunc(m.specs(), func(f *schema.Feature) bool { return hasReading(f) || !isBoosted && f.Traits.Has(schema.HasOther) })
}

func (w *writer) readings(h *Header) {
	specs := h.specs()
	places := slices.DeleteFunc(ints.UpTo(len(specs)), func(place int) bool { return !hasReading(specs[place]) })
	writeList(w, places, func(place int) {
		w.count(place)
		w.count(int(specs[place].Traits &^ specTraits))
		w.count(int(specs[place].Notation))
		writeList(w, specs[place].Remarks, func(hash uint16) { w.count(int(hash)) })
	})
}

func (r *reader) readings(h *Header) {
	specs := h.specs()
	for left := r.length(3); left > 0 && r.err == nil; left-- {
		f := specs[r.below(len(specs))]
		f.Traits |= schema.Traits(r.below(int(schema.AllTraits)+1)) &^ specTraits
		f.Notation = schema.Notation(r.below(int(schema.TimeOfDay) + 1))
		f.Remarks = list(r, 1, func() uint16 { return uint16(r.below(1 << 16)) })
		isFeature, isNotNumber := f != &h.Label, func(v value.Value) bool { return v.Type() != value.IntType }
		fits := f.Notation == schema.Plain || isFeature && (f.Notation == schema.TimeOfDay && f.Kind == schema.Numeric || f.Notation != schema.TimeOfDay && f.Kind == schema.Date)
		r.require(fits, "a notation does not fit its column")
		r.require(!f.Traits.Has(schema.Numbered) || isFeature && f.Kind == schema.Categorical && !slices.ContainsFunc(f.Named(), isNotNumber), "numbered categories are no numbers")
		r.require(!f.Traits.Has(schema.HasPositive) || f.Kind == schema.Categorical, "a number has a class of interest")
		if r.err == nil && f.Traits.Has(schema.Loose) {
			f.Prepare()
		}
	}
}

// withheldParts lists the derived features that training was not given.
func (h *Header) withheldParts() []int {
	return slices.DeleteFunc(ints.UpTo(len(h.Features))[len(h.Columns()):], func(feature int) bool { return !h.Features[feature].IsWithheld })
}

func (r *reader) withheld(h *Header) {
	for left := r.length(1); left > 0 && r.err == nil; left-- {
		if feature := r.below(len(h.Features)); r.err == nil {
			h.Features[feature].IsWithheld = true
		}
	}
}

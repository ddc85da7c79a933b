package model

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// ForgetUntested drops what no answer needs, as it may be the private texts of the training rows: the
// categories of a column that no split or range tests, and an ensemble's unused words, statistics and scores.
// A single tree keeps its few words, to show what it chose among.
func (m *Model) ForgetUntested() {
	isKept := make([]bool, len(m.Features))
	for _, t := range m.Trees {
		for _, feature := range t.Tested() {
			isKept[feature] = true
			if _, isLookup := derive.FormOf(&m.Features[feature]).(derive.Lookup); isLookup {
				isKept[m.ColumnOf(feature)] = true
			}
		}
	}
	for _, feature := range m.Ranges.Tested() {
		isKept[feature] = true
	}
	kept, numbers := slices.Clone(m.Columns()), ints.UpTo(len(m.Features))
	for i := range kept {
		if !isKept[i] && kept[i].Categories != nil {
			kept[i].Categories, kept[i].Traits = nil, kept[i].Traits&^(schema.HasOther|schema.Loose)
			kept[i].Prepare()
		}
	}
	for _, d := range schema.Derivations(m.Features, numbers) {
		var outputs []int
		_, areParts := d.Form(0).(derive.Part)
		for output := range d.Size {
			if isKept[d.First+output] || areParts || m.IsSingle() {
				numbers[d.First+output], outputs = len(kept)+len(outputs), append(outputs, output)
			}
		}
		kept = schema.Derive(kept, d.Column, d.Only(outputs))
		for _, output := range outputs {
			kept[numbers[d.First+output]].IsWithheld = m.Features[d.First+output].IsWithheld
		}
	}
	m.Features = kept
	m.Renumber(numbers)
}

// Package derive makes features of raw columns: the parts of a date, the [Statistics] of a
// code, the [Words] of a text and their [Scores].
//
// Each kind is a schema.Deriver; where fitting one takes labels, a file *_fit.go does that. A model
// stores it, so its callers pass only the plain columns. What Apply computes is part of the stored
// format, and must never change.
package derive

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A Dialect spells in SQL what is derived from a column.
type Dialect interface {
	DatePart(column *schema.Feature, part Part) string
	// Position is above 0 if the text contains a word, in either case of the letters that [CaseOf] says.
	Position(column *schema.Feature, word string) string
	Length(column *schema.Feature) string
}

// A Speller is a deriver whose features are SQL expressions. Statistics are written as lists of values instead.
type Speller interface {
	SQL(d Dialect, column *schema.Feature, feature int) string
}

// IsSpelled reports whether a feature is a column, or a short SQL expression of one.
func IsSpelled(f *schema.Feature) bool {
	if f.Derivation == nil {
		return true
	}
	_, isSpelled := f.Derivation.Deriver.(Speller)
	return isSpelled
}

// pick is some items of a list.
func pick[T any](list []T, places []int) (picked []T) {
	for _, i := range places {
		picked = append(picked, list[i])
	}
	return picked
}

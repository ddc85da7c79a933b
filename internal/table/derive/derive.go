// Package derive makes features of raw columns: the parts of a date, the [Statistics] of a
// code, the [Words] of a text and their [Scores].
//
// Each kind is a schema.Deriver, in a file that also says how it is fitted. A model stores
// it, so its callers pass only the plain columns. What Apply computes is part of the stored
// format, and must never change.
package derive

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A Dialect spells in SQL what is derived from a column.
type Dialect interface {
	DatePart(column *schema.Feature, part Part) string
	// Position is above 0 if the text contains a word, whatever the case of its ASCII letters.
	Position(column *schema.Feature, word string) string
	Length(column *schema.Feature) string
}

// A Speller is a deriver whose features are SQL expressions. Statistics are written as lists of values instead.
type Speller interface {
	SQL(d Dialect, column *schema.Feature, feature int) string
}

// pick is some items of a list.
func pick[T any](list []T, places []int) (picked []T) {
	for _, i := range places {
		picked = append(picked, list[i])
	}
	return picked
}

package data

import (
	"math"
	"regexp"
	"slices"
)

// idName matches id, user_id, PassengerId, customerID and 学号, but not Paid.
var idName = regexp.MustCompile(`(?i:(^|[^a-z])(id|rowid)$|^id[^a-z]|^(index|key|unnamed: 0)$)|[a-z]I[dD]$|[号號]$`)

// namesRows reports whether a column only tells rows apart. A tree could fit
// any label with it, and learn nothing.
func (c *Column) namesRows(isKey bool) bool {
	rows, distinct := c.Values.Len(), len(c.Categories)
	switch c.Kind {
	case Categorical:
		return distinct >= 5 && distinct == rows-c.Nulls() && 2*distinct > rows || distinct > 50 && 2*distinct > rows
	case Numeric:
		return (isKey || idName.MatchString(c.Name)) && c.holdsDistinctIntegers()
	}
	return false
}

func (c *Column) holdsDistinctIntegers() bool {
	for row := range c.Values.Len() {
		if x := c.Values.At(row); x != math.Trunc(x) { // NULL too
			return false
		}
	}
	return c.Distinct() == c.Values.Len() || c.Values.At(0) > 1<<53 // where floats blur neighbours
}

// Nulls counts the rows that are NULL.
func (c *Column) Nulls() int {
	nulls := 0
	for row := range c.Values.Len() {
		if math.IsNaN(c.Values.At(row)) {
			nulls++
		}
	}
	return nulls
}

// Distinct counts the different values other than NULL.
func (c *Column) Distinct() int {
	if c.Kind == Categorical {
		return len(c.Categories)
	}
	values := make([]float64, 0, c.Values.Len())
	for row := range c.Values.Len() {
		if x := c.Values.At(row); x == x {
			values = append(values, x)
		}
	}
	slices.Sort(values)
	return len(slices.Compact(values))
}

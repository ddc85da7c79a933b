package data

import (
	"math"
	"regexp"
	"slices"
)

// idName matches id, user_id, PassengerId, customerID, 学号 and what pandas calls its index, but not Paid.
var idName = regexp.MustCompile(`(?i:(^|[^a-z])(id|rowid)$|^id[^a-z]|^(index|key|unnamed: 0(\.\d+)?|__index_level_\d+__|level_0|n[or]\.?|row\.?names)$)|[a-z]I[dD]$|[号號]$`)

// unnamed matches what importers call a first column without a name, as pandas
// and R save their index. SQLite calls an honest column of VALUES so too.
var unnamed = regexp.MustCompile(`(?i)^(column1|\.\.\.1|\?|#|)$`)

// A column that only tells rows apart lets a tree fit any label and learn nothing.

// numbersRows reports whether a key, or a column named like one, holds distinct
// integers. An unnamed column's must be consecutive, but for the rows that were skipped.
func (c *rawColumn) numbersRows(skipped int) bool {
	isNamedSo := c.isKey || idName.MatchString(c.name)
	if !isNamedSo && !unnamed.MatchString(c.name) {
		return false
	}
	numbers := make([]int64, c.cells.Len())
	for row := range numbers {
		n, isNumber := AsNumber(c.at(row))
		var isWhole bool
		if numbers[row], isWhole = whole(n); !isNumber || !isWhole {
			return false
		}
	}
	slices.Sort(numbers)
	isConsecutive := uint64(numbers[len(numbers)-1]-numbers[0]) < uint64(len(numbers)+skipped)
	return len(slices.Compact(numbers)) == c.cells.Len() && (isNamedSo || isConsecutive)
}

// namesRows reports whether a column has nearly as many categories as rows.
func (c *Column) namesRows() bool {
	rows, distinct := c.Values.Len(), len(c.Categories)
	return 2*distinct > rows && (distinct > 50 || distinct >= 5 && distinct == rows-c.Nulls())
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

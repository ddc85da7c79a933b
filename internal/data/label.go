package data

import (
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// The two tasks.
const (
	Classification = "classification"
	Regression     = "regression"
)

// MaxClasses is the most classes that a label may have.
const MaxClasses = 10_000

// A whole-number label with more than mostIntegerClasses values is taken for
// a quantity; with more than plainlyClasses, the guess is worth a warning.
const (
	mostIntegerClasses = 20
	plainlyClasses     = 10
)

// labelled marks the rows that have a label with 1, and says whether all are numbers.
func (c *rawColumn) labelled(missing []string) (isKept *Numbers, numeric bool) {
	f := c.feature(Numeric, missing)
	numeric = true
	for i := 0; numeric && i < c.pool.length; i++ {
		_, _, numeric = f.encodeOrdered(c.pool.at(i))
	}
	isKept = c.newNumbers()
	for row := range c.cells.Len() {
		v := c.at(row)
		unknown := IsNull(v) || f.isMissing(v)
		if numeric && v.kind == TextType {
			x, _, _ := f.encodeOrdered(v)
			unknown = x != x
		}
		isKept.Append(Bool(!unknown).Float())
	}
	return isKept, numeric
}

// asLabel encodes a column without NULLs for a task, which it guesses if need be.
func (c *rawColumn) asLabel(task string, numeric bool, missing []string) (label *Column, warnings []string, err error) {
	if task == "" && numeric {
		task, warnings = c.guessTask()
	}
	if task != Regression {
		if distinct := c.sampleDistinct(missing).count; distinct > 8*MaxClasses {
			return nil, nil, errTooManyClasses(c.name, fmt.Sprint("about ", FormatNumber(Round(float64(distinct), 2))))
		}
	}
	switch {
	case task == Regression:
		for row := range c.cells.Len() {
			if math.IsInf(c.at(row).Float(), 0) {
				return nil, nil, fmt.Errorf("the label %s holds an infinity, which has no mean; leave those rows out", suggest.Quote(c.name))
			}
		}
		label, err = c.asNumbers(missing)
		return label, warnings, err
	case numeric:
		f := c.feature(Categorical, missing)
		f.Traits |= ByNumber
		label = c.group(f, func(v Value) Value {
			n, _ := AsNumber(v)
			return n
		})
	default:
		label = c.asCategories(missing)
	}
	if len(label.Categories) > MaxClasses {
		return nil, nil, errTooManyClasses(c.name, fmt.Sprint(len(label.Categories)))
	}
	return label, warnings, nil
}

func errTooManyClasses(label, classes string) error {
	return fmt.Errorf(`the label %s has %s classes, and the limit is %d; group them, or for a quantity set "task" to "regression"`, suggest.Quote(label), classes, MaxClasses)
}

func (c *rawColumn) guessTask() (task string, warnings []string) {
	var values Dictionary
	for row := range c.cells.Len() {
		n, _ := AsNumber(c.at(row))
		if x := n.Float(); x != math.Trunc(x) {
			return Regression, nil
		}
		if values.Len() <= mostIntegerClasses {
			values.Code(n)
		}
	}
	switch name := suggest.Quote(c.name); {
	case values.Len() > mostIntegerClasses:
		return Regression, []string{fmt.Sprintf(
			`The label %s has over %d whole numbers, so it is taken for a quantity (regression); if they are classes, set "task" to "classification".`,
			name, mostIntegerClasses)}
	case values.Len() > plainlyClasses:
		return Classification, []string{fmt.Sprintf(
			`The label %s has %d whole numbers, which are taken for classes; if it is a quantity, set "task" to "regression".`, name, values.Len())}
	}
	return Classification, nil
}

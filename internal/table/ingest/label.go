package ingest

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A whole-number label with more than mostIntegerClasses values is taken for
// a quantity. With more than plainlyClasses, taking it for classes is worth a warning.
const (
	mostIntegerClasses = 20
	plainlyClasses     = 10
)

// labelled marks the rows that have a label with 1, and says whether all are numbers.
func (c *rawColumn) labelled(missing []string) (isKept *spill.Numbers, numeric bool) {
	f := c.feature(schema.Numeric, missing)
	numeric = true
	for i := 0; numeric && i < c.pool.Len(); i++ {
		_, _, numeric = f.EncodeOrdered(c.pool.At(i))
	}
	isKept = c.cells.NewSibling()
	if areAllKnown := len(missing) == 0 && c.types.Len() == 0 && c.first != value.NullType && (!numeric || c.pool.Len() == 0); areAllKnown {
		return c.cells.Map(isKept, func(float64) float64 { return 1 }), numeric
	}
	for row := range c.cells.Len() {
		v := c.at(row)
		unknown := value.IsNull(v) || f.IsMissing(v)
		if numeric && v.Type() == value.TextType {
			x, _, _ := f.EncodeOrdered(v)
			unknown = x != x
		}
		isKept.Append(value.Bool(!unknown).Float())
	}
	return isKept, numeric
}

// asLabel encodes a column without NULLs for a task, which it guesses if need be.
func (c *rawColumn) asLabel(choices Choices, numeric bool, missing []string) (label *typed, warnings []string, err error) {
	task := choices.Task
	if task == "" && numeric {
		task, warnings = c.guessTask()
	}
	if task != schema.Regression {
		if distinct := c.sampleDistinct(missing).count; distinct > 8*schema.MaxClasses {
			return nil, nil, errTooManyClasses(c.name, fmt.Sprint("about ", value.FormatNumber(value.Round(float64(distinct), 2))))
		}
	}
	switch {
	case task == schema.Regression:
		for row := range c.cells.Len() {
			if math.IsInf(c.at(row).Float(), 0) {
				return nil, nil, fmt.Errorf("the label %s holds an infinity, which has no mean; leave those rows out", suggest.Quote(c.name))
			}
		}
		label, err = c.asNumbers(missing)
		return label, warnings, err
	case numeric:
		f := c.feature(schema.Categorical, missing)
		f.Traits |= schema.ByNumber
		label = c.group(f, func(v value.Value) value.Value {
			n, _ := value.AsNumber(v)
			return n
		})
	default:
		label = c.asCategories(missing)
	}
	if len(label.Categories) > schema.MaxClasses {
		return nil, nil, errTooManyClasses(c.name, fmt.Sprint(len(label.Categories)))
	}
	label.putLast(choices.Positive)
	return label, append(warnings, spellingsWarning(label.Column)...), nil
}

// putLast makes a class the last, if the label has it. Whatever goes by the later of two classes then goes by it.
func (c *typed) putLast(positive value.Value) {
	class, err := c.FindClass(positive)
	if err != nil || value.IsNull(positive) {
		return
	}
	last, moved := float64(len(c.Categories)-1), c.Categories[class]
	c.Categories, c.Traits = append(slices.Delete(c.Categories, class, class+1), moved), c.Traits|schema.HasPositive
	c.Prepare()
	c.Values.Update(func(_ int, codes []float64) {
		for i, code := range codes {
			if code == float64(class) {
				codes[i] = last
			} else if code > float64(class) {
				codes[i]--
			}
		}
	})
}

// spellingsWarning names the classes that seem to be slips of the pen. Only their owner can know.
func spellingsWarning(label *dataset.Column) (warnings []string) {
	alike, stray := label.DoubtfulClasses(label.Counts())
	names := label.CategoryNames()
	quoted := func(classes []int) string {
		var listed []string
		for _, class := range classes {
			listed = append(listed, names[class])
		}
		return suggest.List(listed)
	}
	if name := suggest.Quote(label.Name); alike != nil {
		warnings = append(warnings, fmt.Sprintf(`The label %s has classes that differ only in case or spaces: %s. If those are the same, train on lower(trim(%s)).`, name, quoted(alike), sqltext.Name(label.Name)))
	}
	if stray != nil && !slices.ContainsFunc(stray, func(class int) bool { return private.HasContact(label.Categories[class]) }) {
		warnings = append(warnings, fmt.Sprintf(`The label %s has hardly any rows of %s. If that is a slip, mend it or list it in "missing", as it counts as a class.`, suggest.Quote(label.Name), quoted(stray)))
	}
	return warnings
}

func errTooManyClasses(label, classes string) error {
	return fmt.Errorf(`the label %s has %s classes, and the limit is %d; group them, or for a quantity set "task" to "regression"`, suggest.Quote(label), classes, schema.MaxClasses)
}

func (c *rawColumn) guessTask() (task string, warnings []string) {
	counts := map[float64]int{}
	for row := range c.cells.Len() {
		n, _ := value.AsNumber(c.at(row))
		x := n.Float()
		if x != math.Trunc(x) {
			return schema.Regression, nil
		}
		if len(counts) <= mostEvenCodes {
			counts[x]++
		}
	}
	switch name := suggest.Quote(c.name); {
	case len(counts) > mostIntegerClasses && (isCodeName(c.name) || areEvenCodes(counts)):
		return schema.Regression, []string{fmt.Sprintf(
			`The label %s has over %d whole numbers, so it is taken for a quantity (regression); if they are classes, set "task" to "classification".`,
			name, mostIntegerClasses)}
	case len(counts) > mostIntegerClasses:
		return schema.Regression, nil
	case len(counts) > plainlyClasses:
		return schema.Classification, []string{fmt.Sprintf(
			`The label %s has %d whole numbers, which are taken for classes; if it is a quantity, set "task" to "regression".`, name, len(counts))}
	}
	return schema.Classification, nil
}

var codeName = pattern.Lazy(`(?i:(^|[^a-z])(class|code|category|type|kind|group|cluster|segment|zip|zipcode|postcode)$)|[a-z](Class|Code|Category|Type)$|(类|類|类别|類別|类型|類型|码|碼)$`)

func isCodeName(name string) bool { return idName().MatchString(name) || codeName().MatchString(name) }

// mostEvenCodes is how many whole numbers can look like codes by their counts alone.
const mostEvenCodes = 50

// areEvenCodes reports whether the least and the greatest of a few numbers are about
// as common as the others. Counts and amounts thin out towards at least one end.
func areEvenCodes(counts map[float64]int) bool {
	values, rows := slices.Sorted(maps.Keys(counts)), 0
	for _, count := range counts {
		rows += count
	}
	atEnds := min(counts[values[0]], counts[values[len(values)-1]])
	return len(values) <= mostEvenCodes && atEnds >= 2 && 2*atEnds >= rows/len(values)
}

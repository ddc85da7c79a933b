package ingest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// strays are the few cells that would keep a column from being numbers or dates, and are read as NULL.
type strays struct {
	words   []string // ascending
	remarks []string // those of the words that a model may not keep by name
	rows    int
}

const (
	// Words other than the usual spellings of no value are only stray among this many different values.
	// Among fewer they may be meant, as '3+' is, and categories lose little.
	manyValues = 20
	// A few words may fill a twentieth of the cells, and more words a hundredth.
	fewStrays, mostStrays = 5, 100
)

func (s strays) addedTo(missing []string) []string {
	if s.words == nil {
		return missing
	}
	return slices.Concat(missing, s.words)
}

// markIn notes the strays in a column that was read without them, and takes the remarks off its list of missing words.
func (s strays) markIn(column *typed) {
	if column.strays = s; s.remarks == nil {
		return
	}
	column.Missing = slices.DeleteFunc(slices.Clone(column.Missing), s.isRemark)
	for _, remark := range s.remarks {
		column.Remarks = append(column.Remarks, schema.HashOfRemark(value.Text(remark)))
	}
	column.Prepare()
}

func (s strays) isRemark(word string) bool { return slices.Contains(s.remarks, word) }

// findStrays finds none unless the column would be read as f without them.
func (c *rawColumn) findStrays(f schema.Feature) strays {
	s, _ := c.countStrays(&f)
	return s
}

// countStrays also says whether the other cells have many different values.
func (c *rawColumn) countStrays(f *schema.Feature) (s strays, areMany bool) {
	if !c.mayHaveStrays(f) {
		return s, false
	}
	rowsOf, values, cells := map[string]int{}, map[float64]bool{}, 0
	for row := range c.cells.Len() {
		v := c.at(row)
		switch x, _, ok := f.EncodeOrdered(v); {
		case !ok:
			if rowsOf[v.String()]++; len(rowsOf) > mostStrays {
				return s, false
			}
		case math.IsNaN(x):
			continue
		case len(values) <= manyValues:
			values[x] = true
		}
		cells++
	}
	areMany = len(values) > manyValues
	oddWords, oddRows := 0, 0
	for word, rows := range rowsOf {
		s.rows += rows
		if !value.IsNoValue(value.Text(word)) || !areMany && strings.EqualFold(word, "none") { // which beside 1 and 2 means 0
			oddWords, oddRows = oddWords+1, oddRows+rows
		}
	}
	areFew := oddWords <= fewStrays && 20*oddRows <= cells || 100*oddRows <= cells
	if len(values) < 2 || oddWords > 0 && !(areMany && areFew) {
		return strays{}, areMany
	}
	s.words = slices.Sorted(maps.Keys(rowsOf))
	for _, word := range s.words {
		if v := value.Text(word); private.IsRemark(v) && (rowsOf[word] < private.LeastRows || private.HasContact(v)) {
			s.remarks = append(s.remarks, word)
		}
	}
	return s, areMany
}

// mayHaveStrays spares nearly every column of categories a pass over its rows. Codes such as '02134' are meant.
func (c *rawColumn) mayHaveStrays(f *schema.Feature) bool {
	const longest = 200
	words, isAnyRead := map[string]bool{}, f.TakesNumbers() && c.types.Len() > 0
	for i := range c.pool.Len() {
		v := c.pool.At(i)
		if x, _, ok := f.EncodeOrdered(v); ok {
			isAnyRead = isAnyRead || !math.IsNaN(x)
			continue
		}
		text := v.Bytes()
		isCode := f.TakesNumbers() && value.CountDigits(text) == len(text)
		if words[string(text)] = true; isCode || v.Type() != value.TextType || len(text) > longest || len(words) > mostStrays {
			return false
		}
	}
	return isAnyRead && (len(words) > 0 || !f.TakesNumbers() && c.types.Len() > 0)
}

// straysInLabel are only sought in a quantity, as any word may be a class.
func (c *rawColumn) straysInLabel(choices Choices) strays {
	f := c.feature(schema.Numeric, choices.Missing)
	if choices.Task == schema.Classification {
		return strays{}
	} else if s, areMany := c.countStrays(&f); areMany {
		return s
	}
	return strays{}
}

// asOrderedDespiteStrays is asAnyOrdered, also where a few cells cannot be read.
func (c *rawColumn) asOrderedDespiteStrays(missing []string) (*typed, bool) {
	if column, ok := c.asAnyOrdered(missing); ok {
		return column, true
	}
	for _, f := range c.orderedReadings(missing) {
		s := c.findStrays(f)
		if s.words == nil {
			continue
		}
		f.Missing = s.addedTo(missing)
		f.Prepare()
		if column, ok := c.asOrdered(f); ok {
			s.markIn(column)
			return column, true
		}
	}
	return nil, false
}

func (s strays) warning(f *schema.Feature) string {
	if s.words == nil {
		return ""
	}
	what, cells := "numbers", fmt.Sprint(s.rows, " cells that hold")
	if f.Kind == schema.Date {
		what = "dates"
	} else if f.IsClock() {
		what = "times"
	}
	if s.rows == 1 {
		cells = "one cell that holds"
	}
	var held []string
	if words := slices.DeleteFunc(slices.Clone(s.words), s.isRemark); len(words) > 0 {
		held = append(held, suggest.List(words))
	}
	if s.remarks != nil {
		held = append(held, "a remark")
	}
	return fmt.Sprintf("%s is read as %s, with NULL for the %s %s.", suggest.Quote(f.Name), what, cells, strings.Join(held, " or "))
}

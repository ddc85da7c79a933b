package load

import (
	"bytes"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// A column keeps every reading of its cells that all of them so far allow.
type column struct {
	index int
	name  string
	nulls []string

	cells, typedNumbers, blobs int
	point, comma               numberReading
	dates                      dateReading
	numbers                    int // cells that are numbers, even if others are not
	firstWord                  string
	firstWordLine              int
	wordsForNull               int

	// What decide makes of that.
	sqlType string
	convert func(text []byte) data.Value // nil to keep text as it is
}

func newColumn(index int, nulls []string) *column {
	return &column{index: index, nulls: nulls, point: numberReading{notation: decimalPoint}, comma: numberReading{notation: decimalComma}}
}

var nullWords = [][]byte{[]byte("NA"), []byte("N/A"), []byte("null"), []byte("NaN"), []byte("?"), []byte("#N/A"), []byte(`\N`), []byte("None"), {}}

// meansNull reports whether text is NULL among numbers or dates.
func meansNull(text []byte) bool {
	return len(text) <= 4 && slices.ContainsFunc(nullWords, func(word []byte) bool { return bytes.EqualFold(text, word) })
}

func (c *column) isNull(v data.Value) bool {
	return data.IsNull(v) || c.nulls != nil && slices.Contains(c.nulls, v.String())
}

func (c *column) see(v data.Value, line int) {
	if c.isNull(v) {
		return
	}
	c.cells++
	switch text := trim(v.Bytes()); {
	case v.Type() == data.BlobType:
		c.blobs++
	case data.IsNumber(v):
		c.typedNumbers, c.numbers, c.dates.failed = c.typedNumbers+1, c.numbers+1, true
		c.point.count(v)
		c.comma.count(v)
	case c.seePlainNumber(text):
		c.numbers, c.dates.failed = c.numbers+1, true
	case meansNull(text):
		c.wordsForNull++
	default:
		c.dates.see(text)
		if isPoint, isComma := c.point.see(text), c.comma.see(text); isPoint || isComma {
			c.numbers++
		} else if c.firstWordLine == 0 {
			c.firstWord, c.firstWordLine = data.Describe(v), line
		}
	}
}

// seePlainNumber is the quick way for the cells that most files are full of.
func (c *column) seePlainNumber(text []byte) bool {
	digits, decimals, ok := plainShape(text)
	switch {
	case !ok || digits > 15 || decimals == 3:
		return false
	case decimals > 0:
		c.point.hasFraction, c.point.separated, c.comma.failed = true, true, true
	}
	return true
}

// fileHabits are what the columns that leave no doubt say about those that do.
type fileHabits struct {
	style
	points, commas bool
}

func (f *fileHabits) note(c *column) {
	f.points = f.points || !c.point.failed && c.comma.failed && c.point.separated
	f.commas = f.commas || !c.comma.failed && c.point.failed && c.comma.hasFraction
}

func (c *column) decide(file fileHabits, said *notes) {
	name, values := suggest.Quote(c.name), c.cells-c.wordsForNull
	switch c.sqlType = "TEXT"; {
	case c.blobs > 0:
		c.sqlType = "BLOB"
	case values == 0 || file.literal && c.typedNumbers == 0:
	case !c.point.failed || !c.comma.failed:
		c.decideNumbers(file, said)
	case !c.dates.failed:
		c.convert = c.dates.decide(name, said)
	case c.firstWordLine == 0:
		said.add("Column %s is left as text, as it mixes decimal points and decimal commas.", name)
	case 10*(values-c.numbers) <= max(10, values) && c.numbers > 2 && c.firstWord[1] != '0':
		said.add("Column %s is mostly numbers, but is left as text for %s in row or line %d; if that means no value, use --null.", name, c.firstWord, c.firstWordLine)
	}
}

func (c *column) decideNumbers(file fileHabits, said *notes) {
	name, r := suggest.Quote(c.name), &c.point
	commasLikely := file.commas && !file.points
	switch ambiguous := !c.point.failed && !c.comma.failed && c.point.separated; {
	case ambiguous && c.point.grouped && !commasLikely && !file.points && file.delimiter != ',':
		said.add("Column %s is left as text, as %q is ambiguous: the comma may mark thousands or decimals. Convert it with replace().", name, c.point.example)
		return
	case ambiguous && (c.point.grouped || commasLikely || file.delimiter == ';' && !file.points):
		if commasLikely {
			r = &c.comma
		}
		n, _ := r.notation.parse([]byte(c.point.example))
		said.add("In column %s, %q is ambiguous, as its mark may be for thousands or decimals; it is read as %v.", name, c.point.example, n)
	case c.point.failed && !c.comma.hasFraction && !commasLikely && file.delimiter != ';':
		return // such as 10.200.100.150
	case c.point.failed:
		if r = &c.comma; file.delimiter == ',' {
			said.add("Column %s is read with decimal commas, as in %q.", name, r.example)
		}
	}
	if r.hasFraction && r.hasLongInteger {
		said.add("Column %s is left as text, as it has both fractions and integers too long for a REAL.", name)
		return
	}
	if c.sqlType = "INTEGER"; r.hasFraction {
		c.sqlType = "REAL"
	}
	c.convert = func(text []byte) data.Value {
		n, _ := r.notation.parse(text)
		return n
	}
}

// value is what to insert for a cell.
func (c *column) value(v data.Value) data.Value {
	switch {
	case c.isNull(v):
		return data.Value{}
	case c.convert != nil && v.Type() == data.TextType:
		if text := trim(v.Bytes()); !meansNull(text) {
			return c.convert(text)
		}
		return data.Value{}
	case c.sqlType == "TEXT" && v.Type() == data.FloatType && !math.IsInf(v.Float(), 0):
		return data.Text(v.String()) // with every digit, which SQLite's own conversion may not keep
	}
	return v
}

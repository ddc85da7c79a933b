package load

import (
	"bytes"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// A column keeps every reading of its cells that all of them so far allow.
type column struct {
	index int
	name  string
	nulls []string

	cells, typedNumbers, blobs int
	point, comma               numberReading
	dates                      dateReading
	numbers                    int    // cells that are numbers, even if others are not
	firstWord                  string // the first cell that is neither a number nor a word for NULL
	firstWordLine              int
	hasPlainWord               bool // a word that is not an amount such as $5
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
	if data.IsNull(v) || c.nulls == nil {
		return data.IsNull(v)
	}
	number, isNumber := data.AsNumber(v)
	return slices.ContainsFunc(c.nulls, func(null string) bool {
		n, ok := data.ParseNumber([]byte(null)) // so that -999 covers -999.0
		return null == v.String() || ok && isNumber && data.Compare(n, number) == 0
	})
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
		} else {
			c.seeWord(text, line)
		}
	}
}

func (c *column) seeWord(text []byte, line int) {
	if c.firstWordLine == 0 {
		c.firstWord, c.firstWordLine = string(text), line
	}
	c.hasPlainWord = c.hasPlainWord || !amount.Match(text)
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

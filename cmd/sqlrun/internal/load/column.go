package load

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A column keeps every reading of its cells that all of them so far allow.
type column struct {
	index int
	name  string
	nulls []string

	declared string // a type that a flag or the format has fixed

	cells, typedNumbers, blobs int
	point, comma               numberReading
	amounts                    amountReading
	dates                      dateReading
	errors                     strays // of a spreadsheet, such as #DIV/0!
	numbers                    int    // cells that are numbers, even if others are not
	firstWord                  string // the first cell that is neither a number nor a word for NULL
	firstWordLine              int
	clocks                     int // times with AM or PM
	wordsForNull               int
	spellings                  map[float64]string // of the first quoted numbers
	merged                     []string           // two of them that are one number
	hasBinary                  bool               // a BLOB that is no text

	// What decide makes of that.
	sqlType string
	convert func(text []byte) value.Value // nil to keep text as it is
}

func newColumn(index int, nulls []string) *column {
	return &column{index: index, nulls: nulls, spellings: map[float64]string{}, dates: dateReading{styles: map[dateShape]*dateStyle{}, read: map[string]value.Value{}},
		point: numberReading{notation: decimalPoint}, comma: numberReading{notation: decimalComma}}
}

var nullWords = [][]byte{[]byte("NA"), []byte("N/A"), []byte("null"), []byte("NaN"), []byte("?"), []byte("#N/A"), []byte("#NV"), []byte(`\N`), []byte("None"), {}}

// meansNull reports whether text is NULL among numbers or dates.
func meansNull(text []byte) bool {
	return isError(text) || len(text) <= 4 && slices.ContainsFunc(nullWords, func(word []byte) bool { return bytes.EqualFold(text, word) })
}

// isError matches what a spreadsheet shows for a formula that failed: #DIV/0!, #NAME?, #WERT! or Err:502; and its dash for nothing.
func isError(text []byte) bool {
	return string(text) == "-" || len(text) > 4 && (text[0] == '#' || text[3] == ':') && errorWord().Match(text)
}

var errorWord = pattern.Lazy(`^(#[¡¿]?[\p{Lu}/0]{3,12}[!?]|Err:\d{3})$`)

// strays are the cells that are NULL for being no number or date, and the first few of their texts.
type strays struct {
	rows  int
	texts []string
}

func (s *strays) add(text []byte) {
	if s.rows++; len(s.texts) <= fewStrays && !slices.Contains(s.texts, string(text)) {
		s.texts = append(s.texts, string(text))
	}
}

const fewStrays = 3

func (s *strays) words() string { return suggest.List(s.texts) }

func (s *strays) note(column string, said *notes) {
	if s.rows > 0 {
		said.add("Column %s has NULL for %s, such as %s; --text %[1]s keeps them.", column, count(s.rows, "cell"), s.words())
	}
}

func (c *column) isNull(v value.Value) bool {
	if value.IsNull(v) || c.nulls == nil {
		return value.IsNull(v)
	}
	number, isNumber := value.AsNumber(v)
	return slices.ContainsFunc(c.nulls, func(null string) bool {
		n, ok := value.ParseNumber([]byte(null)) // so that -999 covers -999.0
		return null == v.String() || ok && isNumber && value.Compare(n, number) == 0
	})
}

func (c *column) see(v value.Value, line int) error {
	if c.isNull(v) {
		return nil
	}
	c.cells++
	switch text := trim(v.Bytes()); {
	case v.Type() == value.BlobType && c.declared == "TEXT" && !utf8.Valid(v.Bytes()):
		return fmt.Errorf("column %s holds bytes that are not UTF-8 text; leave out --text", suggest.Quote(c.name))
	case c.declared == "TEXT":
	case v.Type() == value.BlobType:
		c.blobs++
		c.hasBinary = c.hasBinary || !utf8.Valid(v.Bytes()) || bytes.IndexByte(v.Bytes(), 0) >= 0
	case value.IsNumber(v):
		c.typedNumbers, c.numbers = c.typedNumbers+1, c.numbers+1
		c.point.count(v)
		c.comma.count(v)
	case c.seePlainNumber(text):
		c.numbers++
		c.amounts.seeBare(text)
	case meansNull(text):
		if c.wordsForNull++; isError(text) {
			c.errors.add(text)
		}
	case c.seeAmount(text):
		c.numbers++
	case c.amounts.isAsked:
		return fmt.Errorf("%s in column %s is not a number; mend it, or if it means no value use --null", value.Describe(v), suggest.Quote(c.name))
	default:
		c.seeClock(text)
		if c.dates.see(text); c.firstWordLine == 0 {
			c.firstWord, c.firstWordLine = string(text), line
		}
	}
	if value.IsQuoted(v) && c.declared == "" && c.firstWordLine == 0 && c.merged == nil {
		c.seeQuoted(trim(v.Bytes()))
	}
	return nil
}

// seeQuoted notices texts that become one number, as the versions "3.1" and "3.10" do.
func (c *column) seeQuoted(text []byte) {
	const mostSpellings = 1 << 10
	n, ok := value.ParseNumber(text)
	if !ok || math.Abs(n.Float()) >= 1<<53 || bytes.IndexByte(text, '.') < 0 {
		return
	}
	if first, seen := c.spellings[n.Float()]; seen && first != string(text) {
		c.merged = []string{first, string(text)}
	} else if !seen && len(c.spellings) < mostSpellings {
		c.spellings[n.Float()] = string(text)
	}
}

// seeAmount reports whether a cell is a number, with or without a unit.
func (c *column) seeAmount(text []byte) bool {
	number, unit := text, ""
	if c.firstWordLine == 0 {
		number, unit = c.amounts.bare(text)
	}
	isPoint, isComma := c.point.see(number), c.comma.see(number)
	if isPoint || isComma {
		c.amounts.see(text, number, unit)
	}
	return isPoint || isComma
}

// seePlainNumber is the quick way for the cells that most files are full of.
func (c *column) seePlainNumber(text []byte) bool {
	digits, decimals, ok := plainShape(text)
	switch {
	case !ok || digits > 15 || decimals == 3 && !c.comma.failed: // as 1.234 may be a thousand
		return false
	case decimals > 0:
		c.point.hasFraction, c.point.separated, c.comma.failed = true, true, true
	}
	return true
}

// value is what to insert for a cell.
func (c *column) value(v value.Value) value.Value {
	switch {
	case c.isNull(v):
		return value.Value{}
	case c.declared == "TEXT" && v.Type() == value.BlobType:
		return value.TextBytes(v.Bytes())
	case c.convert != nil && v.Type() >= value.TextType:
		if text := trim(v.Bytes()); !meansNull(text) {
			return c.convert(text)
		}
		return value.Value{}
	case c.sqlType == "TEXT" && v.Type() == value.FloatType && !math.IsInf(v.Float(), 0):
		return value.Text(v.String()) // with every digit, which SQLite's own conversion may not keep
	}
	return v
}

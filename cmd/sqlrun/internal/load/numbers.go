package load

import (
	"bytes"
	"math"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A notation is a way of writing numbers.
type notation struct {
	decimal, thousands byte
	grouped            func() *regexp.Regexp
}

// Groups are of three digits, or the Indian 1,23,456. Spaces and apostrophes
// part them in either notation.
var (
	decimalPoint = &notation{'.', ',', pattern.Lazy(`^[-+]?([1-9]\d{0,2}([,'’ \x{a0}\x{202f}\x{2009}]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?$`)}
	decimalComma = &notation{',', '.', pattern.Lazy(`^[-+]?[1-9]\d{0,2}([.'’ \x{a0}\x{202f}\x{2009}]\d{3})+(,\d+)?$`)}

	// Scientific notation has one digit before its point, so 12E3 is a code.
	partNumber = pattern.Lazy(`^\d\d+[eE]\d+$`)

	infinity = pattern.Lazy(`(?i)^[-+]?inf(inity)?$`)
)

// parse reads text as a number. A code such as 007 or +4930123456 is not one.
func (n *notation) parse(text []byte) (value.Value, bool) {
	if first, _ := utf8.DecodeRune(text); '＋' <= first && first <= '９' { // as Chinese keyboards type them
		text = width.Narrow.Bytes(text)
	}
	if rest, negative := bytes.CutPrefix(text, []byte("−")); negative {
		text = append([]byte("-"), rest...)
	}
	if n.decimal == '.' || bytes.IndexByte(text, '.') < 0 {
		plain := text
		if n.decimal == ',' && bytes.IndexByte(text, ',') >= 0 {
			plain = bytes.Replace(text, []byte(","), []byte("."), 1)
		}
		if v, ok := value.ParseNumber(plain); ok {
			isPhone := text[0] == '+' && v.Type() == value.IntType && len(text) > 8
			isCode := v.Type() == value.FloatType && bytes.IndexByte(plain, '.') < 0 && partNumber().Match(text)
			return v, !isPhone && !isCode && plain[len(plain)-1] != '.'
		}
	}
	if len(text) == 0 || len(text) > 64 || text[0] > '9' && text[0]|0x20 != 'i' || bytes.ContainsAny(text[1:], "-/:") { // which spares words and dates the patterns
		return value.Value{}, false
	}
	if n.grouped().Match(text) {
		return value.ParseNumber(bytes.Map(func(r rune) rune {
			if r == rune(n.decimal) {
				return '.'
			} else if r == '-' || '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, text))
	}
	if text[0] == '-' {
		return value.Float(math.Inf(-1)), infinity().Match(text)
	}
	return value.Float(math.Inf(1)), infinity().Match(text)
}

// plainShape recognises -123 and -123.45, and counts the digits on each side.
func plainShape(text []byte) (digits, decimals int, ok bool) {
	if len(text) > 0 && text[0] == '-' {
		text = text[1:]
	}
	digits = len(text)
	for i, c := range text {
		if c == '.' && digits == len(text) && i+1 < len(text) {
			digits, decimals = i, len(text)-i-1
		} else if c-'0' > 9 {
			return 0, 0, false
		}
	}
	return digits, decimals, digits == 1 || digits > 1 && text[0] != '0'
}

// A numberReading is what a column would be in one notation.
type numberReading struct {
	*notation
	failed         bool
	hasFraction    bool
	hasLongInteger bool // that a REAL would round
	separated      bool // some cell has a point or a comma
	grouped        bool // some cell has the thousands mark
	example        string
	spaced         string // a cell such as 555 123 456, which may be a code
}

func (r *numberReading) see(text []byte) bool {
	v, ok := r.parse(text)
	r.failed = r.failed || !ok
	if r.failed {
		return ok
	}
	if r.spaced == "" && bytes.IndexByte(text, ' ') >= 0 {
		r.spaced = string(text)
	}
	r.count(v)
	if bytes.ContainsAny(text, ".,") {
		r.separated, r.grouped = true, r.grouped || bytes.IndexByte(text, r.thousands) >= 0
		if r.example == "" {
			r.example = string(text)
		}
	}
	return true
}

func (r *numberReading) count(v value.Value) {
	r.hasFraction = r.hasFraction || v.Type() == value.FloatType
	r.hasLongInteger = r.hasLongInteger || v.Type() == value.IntType && int64(v.Float()) != v.Int()
}

package load

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An amountReading is what a column says of its currency, its percent sign, or a bookkeeper's minus: (3) or 3-.
type amountReading struct {
	isAsked         bool   // by --number
	unit, otherUnit string // the first two that cells had
	example         string // the first cell that is more than a number
	hasBareNumber   bool   // other than 0, which is the same in any unit
}

var amountParts = sync.OnceValue(func() *regexp.Regexp {
	const unit, space = `([A-Z]{0,3}\p{Sc}|[A-Z]{3}|[%％元円]|kr\.?|zł|Kč|Fr\.?|Rs\.?)?`, `[ \x{a0}\x{202f}]*`
	return regexp.MustCompile(`^([-−+(]?)` + space + unit + space + `([-−(]?)` + space + `([\d.,].*?|-)` + `(\)?)` + space + unit + space + `([-)]?)$`)
})

// bare is a cell without what surrounds its digits, but for a leading minus. A cell that is no amount stays as it is.
func (a *amountReading) bare(text []byte) (number []byte, unit string) {
	parts := amountParts().FindSubmatch(text)
	if parts == nil {
		return text, ""
	}
	unit, digits := width.Fold.String(string(parts[2])+string(parts[6])), parts[4] // ￥ is ¥, and ％ is %
	isPlain := unit == "" && len(parts[5])+len(parts[7]) == 0
	if !a.isAsked && (isPlain || isCode(unit, text)) {
		return text, ""
	} else if string(digits) == "-" && unit != "" { // as accountants write nothing
		return []byte("0"), unit
	}
	switch signs := string(parts[1]) + string(parts[3]) + string(parts[5]) + string(parts[7]); signs {
	case "-", "−", "()":
		number = []byte("-")
	case "", "+":
	default:
		return text, ""
	}
	for a.isAsked && len(digits) > 1 && digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9' {
		digits = digits[1:] // the user has said that 007 is no code
	}
	return append(number, digits...), unit
}

// isCode tells ABC 12 and EUR12 from an amount. ALL, TOP and CUP are currencies, but far more often words.
func isCode(unit string, text []byte) bool {
	_, err := currency.ParseISO(unit)
	isLetters := len(unit) == 3 && strings.Trim(unit, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	return isLetters && (err != nil || strings.Contains("ALL TOP CUP", unit) || !bytes.ContainsAny(text, " .,\u00a0"))
}

func (a *amountReading) seeBare(number []byte) {
	a.hasBareNumber = a.hasBareNumber || len(bytes.Trim(number, "0.,")) > 0
}

// see notes a cell that holds a number, which was bare in the file unless it differs from text.
func (a *amountReading) see(text, number []byte, unit string) {
	if unit == "" {
		a.seeBare(number)
	}
	if a.example == "" && !bytes.Equal(text, number) {
		a.example = string(text)
	}
	if a.unit = cmp.Or(a.unit, unit); unit != "" && unit != a.unit {
		a.otherUnit = cmp.Or(a.otherUnit, unit)
	}
}

// doubt says why the amounts are not plainly numbers, or is "".
func (a *amountReading) doubt(column string, hasFraction bool) string {
	switch {
	case a.otherUnit != "":
		return fmt.Sprintf("it has both %q and %q; convert them to one unit first", a.unit, a.otherUnit)
	case a.isAsked || a.example == "":
	case a.unit == "%" && a.hasBareNumber:
		return fmt.Sprintf("only some of its numbers are percentages, such as %q; if the others are plain shares, use --number %s", a.example, column)
	case a.unit == "" && !hasFraction:
		return fmt.Sprintf("%q may be a note or a grade; if it is a negative number, use --number %s", a.example, column)
	}
	return ""
}

// converting extends a conversion of numbers to amounts.
func (a *amountReading) converting(plain func([]byte) value.Value) func([]byte) value.Value {
	if a.example == "" {
		return plain
	}
	return func(text []byte) value.Value {
		number, unit := a.bare(text)
		n := plain(number)
		if unit == "%" { // by moving the point, as 8.2 / 100 is not quite 0.082
			x, _ := strconv.ParseFloat(strconv.FormatFloat(n.Float(), 'f', -1, 64)+"e-2", 64)
			return value.Float(x)
		}
		return n
	}
}

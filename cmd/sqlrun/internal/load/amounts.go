package load

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"golang.org/x/text/width"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An amountReading is a column under --number, whose cells may have a currency,
// a percent sign, or a bookkeeper's minus: (3) or 3-.
type amountReading struct {
	unit     string // the first that a cell had
	unitLine int
	percents bool
}

var amountParts = func() *regexp.Regexp {
	const unit, space = `([A-Z]{0,3}\p{Sc}|[A-Z]{3}|[%％元円]|kr\.?|zł|Kč|Fr\.?|Rs\.?)?`, `[ \x{a0}\x{202f}]*`
	return regexp.MustCompile(`^([-−+(]?)` + space + unit + space + `([-−(]?)` + space + `([\d.,].*?)` + `(\)?)` + space + unit + space + `([-)]?)$`)
}()

// bare is a cell without what surrounds its digits, but for a leading minus.
func bare(text []byte) (number []byte, unit string) {
	parts := amountParts.FindSubmatch(text)
	if parts == nil {
		return text, ""
	}
	switch signs := string(parts[1]) + string(parts[3]) + string(parts[5]) + string(parts[7]); signs {
	case "-", "−", "()":
		number = []byte("-")
	case "", "+":
	default:
		return text, ""
	}
	digits := parts[4]
	for len(digits) > 1 && digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9' {
		digits = digits[1:] // the user has said that 007 is no code
	}
	return append(number, digits...), width.Fold.String(string(parts[2]) + string(parts[6])) // ￥ is ¥, and ％ is %
}

// seeAmount is see for a text under --number.
func (c *column) seeAmount(text []byte, line int, lineWord string) error {
	number, unit := bare(text)
	a := c.amounts
	if a.unit == "" {
		a.unit, a.unitLine = unit, line
	}
	a.percents = a.percents || unit == "%"
	c.point.see(number)
	c.comma.see(number)
	switch {
	case unit != "" && unit != a.unit:
		return fmt.Errorf("column %s has %s here, but %s in %s %d; convert them to one unit first", suggest.Quote(c.name), suggest.Quote(unit), suggest.Quote(a.unit), lineWord, a.unitLine)
	case c.point.failed && c.comma.failed:
		return fmt.Errorf("%s in column %s is not a number as the cells above write them; mend it, or if it means no value use --null", value.Describe(value.TextBytes(text)), suggest.Quote(c.name))
	}
	return nil
}

// decideAmounts is decide under --number.
func (c *column) decideAmounts(file fileHabits, said *notes) error {
	c.decideNumbers(file, said)
	plain := c.convert
	if plain == nil {
		return fmt.Errorf("column %s cannot be read as numbers, as %q may have a mark for thousands or for decimals; import it as text, and convert it with replace()",
			suggest.Quote(c.name), cmp.Or(c.point.example, c.comma.example))
	}
	if c.amounts.percents {
		c.sqlType = "REAL"
	}
	c.convert = func(text []byte) value.Value {
		number, unit := bare(text)
		n := plain(number)
		if unit == "%" { // by moving the point, as 8.2 / 100 is not quite 0.082
			x, _ := strconv.ParseFloat(strconv.FormatFloat(n.Float(), 'f', -1, 64)+"e-2", 64)
			return value.Float(x)
		}
		return n
	}
	return nil
}

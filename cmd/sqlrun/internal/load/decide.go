package load

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// fileHabits are what the columns that leave no doubt say about those that do.
type fileHabits struct {
	style
	points, commas bool
}

func (f *fileHabits) note(c *column) {
	f.points = f.points || !c.point.failed && c.comma.failed && c.point.separated
	f.commas = f.commas || !c.comma.failed && c.point.failed && c.comma.hasFraction
}

// decide settles the type and the conversion, once every cell has been seen.
func (c *column) decide(file fileHabits, said *notes) error {
	name, values := suggest.Quote(c.name), c.cells-c.wordsForNull
	c.sqlType = "TEXT"
	saidBefore := len(*said)
	switch {
	case c.declared != "":
		c.sqlType = c.declared
	case c.blobs > 0:
		c.sqlType = "BLOB"
		if !c.hasBinary {
			said.add("Column %s is a BLOB, as the file does not call its bytes text; if they are, use --text %s.", name, name)
		}
	case values == 0:
	case c.areDates():
		c.convert = c.dates.decide(name, said)
	case c.areClocks():
		c.convert = inTwentyFourHours
	case c.dates.isZoned:
		said.add("Column %s is left as text, as the zone in %q may stand for several offsets. Write it as a number, such as +01:00.", name, c.firstWord)
	case file.literal && c.typedNumbers == 0 && !c.amounts.isAsked:
	case c.merged != nil && !c.amounts.isAsked:
		said.add("Column %s is left as text, as %q and %q in quotes would be one number; if they are, use --number %[1]s.", name, c.merged[0], c.merged[1])
	case !c.point.failed || !c.comma.failed:
		c.decideAmounts(file, said)
	default:
		c.explainText(file.unit, said)
	}
	switch why := strings.Join((*said)[saidBefore:], " "); {
	case values > 0 && c.dates.given != "" && (c.convert == nil || !c.areDates()):
		return fmt.Errorf("column %s does not hold dates as day, month and year in the order %s, with marks between them; change or drop --date. %s", name, c.dates.given, why)
	case values > 0 && c.amounts.isAsked && c.convert == nil:
		return fmt.Errorf("column %s cannot be read as --number asks. %s", name, why)
	case c.convert != nil:
		c.errors.note(name, said)
	}
	return nil
}

// areDates allows for words such as Pending: a few different ones, or many in few cells.
func (c *column) areDates() bool {
	dates, others := c.dates.dates, c.dates.others
	return c.numbers == 0 && dates > others.rows && (len(others.texts) <= fewStrays || dates >= 20*others.rows)
}

func (c *column) decideAmounts(file fileHabits, said *notes) {
	name := suggest.Quote(c.name)
	if doubt := c.amounts.doubt(name, c.point.hasFraction || c.comma.hasFraction); doubt != "" {
		said.add("Column %s is left as text, as %s.", name, doubt)
	} else if isMoney := c.amounts.unit != "" && c.amounts.unit != "%"; isMoney && !c.amounts.isAsked && !file.commas && !c.point.failed && !c.comma.failed && c.comma.grouped {
		said.add("Column %s is left as text, as the point in %q may mark thousands; if it marks decimals, use --number %[1]s.", name, c.comma.example)
	} else if c.decideNumbers(file, said); c.convert != nil {
		if c.convert = c.amounts.converting(c.convert); c.amounts.unit == "%" {
			c.sqlType = "REAL"
		}
		if example := c.amounts.example; example != "" && !c.amounts.isAsked {
			said.add("In column %s, %q is read as %v; --text %[1]s keeps it as it is.", name, example, c.convert([]byte(example)))
		}
	}
}

// explainText says why a column that looks like numbers is not.
func (c *column) explainText(unit string, said *notes) {
	name, word := suggest.Quote(c.name), value.Describe(value.Text(c.firstWord))
	words := c.cells - c.wordsForNull - c.numbers
	isCode := strings.Trim(c.firstWord, "+0123456789") == ""
	switch {
	case words == 0:
		said.add("Column %s is left as text, as it mixes decimal points and decimal commas.", name)
	case 2*c.dates.dates >= words:
		said.add("Column %s has dates, but is left as text for its other cells, such as %s; if those mean no value, use --null.", name, cmp.Or(c.dates.others.words(), "numbers"))
	case ingest.IsBound([]byte(c.firstWord)) && c.numbers > 0 && c.numbers >= words/2:
		said.add("Column %s is left as text, which keeps %s in %s %d; to use it as numbers, convert that with replace().", name, word, unit, c.firstWordLine)
	case !isCode && c.numbers > words && (words == 1 || c.numbers >= 9*words):
		said.add("Column %s is mostly numbers, but is left as text for %s in %s %d; if that means no value, use --null.", name, word, unit, c.firstWordLine)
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
		said.add("In column %s, %q is ambiguous, as its mark may be for thousands or decimals; it is read as %v. If that is wrong, use --text %[1]s and convert it with replace().", name, c.point.example, n)
	case c.point.failed && !c.comma.hasFraction && !commasLikely && file.delimiter != ';':
		return // such as 10.200.100.150
	case c.point.failed:
		r = &c.comma
		if file.delimiter == ',' {
			said.add("Column %s is read with decimal commas, as in %q.", name, r.example)
		}
	}
	if r.hasFraction && r.hasLongInteger {
		said.add("Column %s is left as text, as it has both fractions and integers too long for a REAL.", name)
		return
	}
	if r.spaced != "" && !r.hasFraction {
		said.add("In column %s, the spaces in %q are read as marks for thousands.", name, r.spaced)
	}
	c.sqlType = "INTEGER"
	if r.hasFraction {
		c.sqlType = "REAL"
	}
	c.convert = func(text []byte) value.Value {
		n, _ := r.notation.parse(text)
		return n
	}
}

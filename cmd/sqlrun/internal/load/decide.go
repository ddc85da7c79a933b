package load

import (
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
	switch {
	case c.amounts != nil:
		return c.decideAmounts(file, said)
	case c.declared != "":
		c.sqlType = c.declared
	case c.blobs > 0:
		c.sqlType = "BLOB"
		if !c.hasBinary {
			said.add("Column %s is a BLOB, as the file does not call its bytes text; if they are, use --text %s.", name, name)
		}
	case values == 0:
	case !c.dates.failed:
		c.convert = c.dates.decide(name, said)
	case c.dates.otherSpelling != "":
		said.add("Column %s is left as text, as it spells dates in more than one way, such as %q. Save them as 2024-05-31.", name, c.dates.otherSpelling)
	case file.literal && c.typedNumbers == 0:
	case !c.point.failed || !c.comma.failed:
		c.decideNumbers(file, said)
		if c.merged != nil && c.convert != nil {
			said.add("In column %s, %q and %q become one number; to keep them apart, use --text %s.", name, c.merged[0], c.merged[1], name)
		}
	default:
		c.explainText(file.unit, said)
	}
	return nil
}

// explainText says why a column that looks like numbers is not.
func (c *column) explainText(unit string, said *notes) {
	name, word := suggest.Quote(c.name), value.Describe(value.Text(c.firstWord))
	words := c.cells - c.wordsForNull - c.numbers
	isCode := strings.Trim(c.firstWord, "+0123456789") == ""
	switch {
	case words == 0:
		said.add("Column %s is left as text, as it mixes decimal points and decimal commas.", name)
	case !c.hasPlainWord:
		said.add("Column %s is left as text for the sign or unit of %s in %s %d; to read it as numbers, use --number %s.", name, word, unit, c.firstWordLine, name)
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
		said.add("In column %s, %q is ambiguous, as its mark may be for thousands or decimals; it is read as %v.", name, c.point.example, n)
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

package load

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A grid finds the table in the rows of a CSV file or a sheet: below any
// titles, and without blank rows.
type grid struct {
	rows       func(visit func(line int, row []value.Value) error) error
	format     style
	said       *notes
	names      []string
	head       gridRow // without cells if there is no header
	named      int     // the columns that the first row fills
	keepsTotal bool
	width      int // the most cells that a line of text may have
}

var errNoTable = errors.New("there is no header and no row")

type gridRow struct {
	line  int
	cells []value.Value
}

func filled(row []value.Value) (n int) {
	for _, v := range row {
		if !value.IsNull(v) {
			n++
		}
	}
	return n
}

// extent is the number of cells up to the last that is filled.
func extent(row []value.Value) int {
	n := len(row)
	for n > 0 && value.IsNull(row[n-1]) {
		n--
	}
	return n
}

// isBlank also holds for the fence around text that was copied from Markdown.
func isBlank(row []value.Value) bool {
	n := extent(row)
	return n == 0 || n == 1 && codeFence().Match(row[0].Bytes())
}

var codeFence = pattern.Lazy("^```[a-z]*$")

func newGrid(format style, options Options, said *notes, rows func(func(int, []value.Value) error) error) (*grid, error) {
	const sampleRows = 60
	var sample []gridRow
	headerLine, _ := strconv.Atoi(options.Header)
	enough := errors.New("enough")
	err := rows(func(line int, row []value.Value) error {
		if !isBlank(row) && line >= headerLine {
			sample = append(sample, gridRow{line, value.CloneAll(row)})
		}
		if len(sample) == sampleRows {
			return enough
		}
		return nil
	})
	if err != nil && err != enough {
		return nil, err
	} else if headerLine > 0 && (len(sample) == 0 || sample[0].line != headerLine) {
		return nil, fmt.Errorf("--header names %s %d, which is empty", format.unit, headerLine)
	} else if len(sample) == 0 {
		return nil, errNoTable
	}
	g := &grid{rows: rows, format: format, said: said, keepsTotal: options.KeepTotal}
	return g, g.findHeader(sample, options)
}

func firstCell(row []value.Value) value.Value {
	return row[slices.IndexFunc(row, func(v value.Value) bool { return !value.IsNull(v) })]
}

func countNumbers(row []value.Value) (n int) {
	for _, v := range row {
		if _, ok := value.AsNumber(v); ok || value.IsDate(v) {
			n++
		}
	}
	return n
}

func (g *grid) header() []string { return g.names }
func (g *grid) style() style     { return g.format }

func (g *grid) each(visit func(line int, row []value.Value) error) error {
	var short, repeats, inner tally
	var held []gridRow // a row that may be a total, and any footnotes below it
	release := func() (err error) {
		for ; len(held) > 0 && err == nil; held = held[1:] {
			err = visit(held[0].line, held[0].cells)
		}
		return err
	}
	err := g.rows(func(line int, row []value.Value) error {
		n, isDelimited := extent(row), g.format.delimiter != 0
		switch {
		case line <= g.head.line || isBlank(row):
			return nil
		case g.repeatsHeader(row[:n]):
			repeats.add(line)
			return nil
		case g.format.isSpaced && len(row) != g.width:
			return fmt.Errorf("line %d has %d cells, but the table has %d columns; put quotes around a cell that holds a space, and NA for an empty one", line, len(row), g.width)
		case isDelimited && n > g.width && slices.ContainsFunc(row, endsInBackslash):
			return fmt.Errorf(`line %d has %d cells, but the table has %d columns; if a quote inside quotes is written \", use --quote backslash`, line, n, len(g.names))
		case isDelimited && n > g.width:
			return fmt.Errorf("line %d has %d cells, but the table has %d columns; put quotes around a cell that holds %q, or name the right --delimiter",
				line, n, len(g.names), g.format.delimiter)
		case isDelimited && len(row) < g.named:
			short.add(line)
		}
		for len(g.names) < n {
			g.names = append(g.names, "")
		}
		const mostFootnotes = 10
		isFootnote := len(held) > 0 && len(held) <= mostFootnotes && filled(row) == 1 && countNumbers(row) == 0 &&
			(len(row) == 1 || bytes.ContainsAny(firstCell(row).Bytes(), " :："))
		if !isFootnote {
			if len(held) > 0 && hasTotalLabel(held[0].cells) {
				inner.add(held[0].line)
			}
			if err := release(); err != nil {
				return err
			}
		}
		if isFootnote || value.IsNull(row[0]) || hasTotalLabel(row) {
			held = append(held, gridRow{line, value.CloneAll(row[:n])})
			return nil
		}
		return visit(line, row[:n])
	})
	if len(held) > 0 && err == nil && (g.keepsTotal || !g.isTotal(held[0])) {
		err = release()
	}
	if short.rows > 0 {
		g.said.add("Cells are missing from %s, the first on line %d; they are NULL.", count(short.rows, "row"), short.firstLine)
	}
	if inner.rows > 0 {
		g.said.add("Rows called a total are imported as data where others follow: %s, the first in %s %d.", count(inner.rows, "row"), g.format.unit, inner.firstLine)
	}
	if repeats.rows > 0 {
		g.said.add("Repeats of the header are skipped: %s, the first in %s %d.", count(repeats.rows, "row"), g.format.unit, repeats.firstLine)
	}
	return err
}

func endsInBackslash(v value.Value) bool {
	return value.IsQuoted(v) && bytes.HasSuffix(v.Bytes(), []byte(`\`))
}

// repeatsHeader finds the seams of files that were joined. With one column, or
// numbers for names, such a row may well be data.
func (g *grid) repeatsHeader(row []value.Value) bool {
	same := func(a, b value.Value) bool { return value.Compare(a, b) == 0 }
	return len(row) > 1 && slices.EqualFunc(row, g.head.cells[:extent(g.head.cells)], same) && countNumbers(row) == 0
}

// A tally counts rows of some kind, for a note.
type tally struct{ rows, firstLine int }

func (t *tally) add(line int) {
	t.rows++
	if t.rows == 1 {
		t.firstLine = line
	}
}

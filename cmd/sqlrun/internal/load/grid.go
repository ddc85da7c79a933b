package load

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// A grid finds the table in the rows of a CSV file or a sheet: below any
// titles, and without blank rows.
type grid struct {
	rows       func(visit func(line int, row []data.Value) error) error
	format     style
	said       *notes
	names      []string
	headerLine int
	width      int // of the header row, with its empty cells
	surveyed   bool
}

var errNoTable = errors.New("there is no header and no row")

type gridRow struct {
	line  int
	cells []data.Value
}

func filled(row []data.Value) (n int) {
	for _, v := range row {
		if !data.IsNull(v) {
			n++
		}
	}
	return n
}

// extent is the number of cells up to the last that is filled.
func extent(row []data.Value) int {
	n := len(row)
	for n > 0 && data.IsNull(row[n-1]) {
		n--
	}
	return n
}

func newGrid(format style, unit string, said *notes, rows func(func(int, []data.Value) error) error) (*grid, error) {
	const sampleRows = 60
	var sample []gridRow
	enough := errors.New("enough")
	err := rows(func(line int, row []data.Value) error {
		if filled(row) > 0 {
			sample = append(sample, gridRow{line, data.CloneAll(row)})
		}
		if len(sample) == sampleRows {
			return enough
		}
		return nil
	})
	if err != nil && err != enough {
		return nil, err
	} else if len(sample) == 0 {
		return nil, errNoTable
	}

	titles := countTitles(sample)
	header := sample[titles]
	g := &grid{rows: rows, format: format, said: said, headerLine: header.line, width: len(header.cells)}
	if titles > 0 {
		said.add("The header is taken from %s %d; what stands above it, from %s on, is skipped.", unit, header.line, data.Describe(firstCell(sample[0].cells)))
	}
	for _, v := range header.cells[:extent(header.cells)] {
		if g.names = append(g.names, ""); !data.IsNull(v) {
			g.names[len(g.names)-1] = v.String()
		}
	}
	if n := countNumbers(header.cells); n > 0 && 2*n >= filled(header.cells) {
		said.add("The header, %s %d, holds numbers; if it is data, add a line of names above it.", unit, header.line)
	}
	return g, nil
}

func firstCell(row []data.Value) data.Value {
	return row[slices.IndexFunc(row, func(v data.Value) bool { return !data.IsNull(v) })]
}

func countNumbers(row []data.Value) (n int) {
	for _, v := range row {
		if _, ok := data.AsNumber(v); ok || data.IsDate(v) {
			n++
		}
	}
	return n
}

// countTitles counts the rows above the header. A title is far emptier than
// the table, or a comment, or narrower and set apart by a blank line. As a
// header may have gaps too, the row that takes its place must look like one.
func countTitles(sample []gridRow) int {
	const mostTitles = 20
	var sizes []int
	for _, row := range sample {
		sizes = append(sizes, filled(row.cells))
	}
	slices.Sort(sizes)
	typical := sizes[len(sizes)*3/4]

	titles, onlySingle := 0, true
	for i := 0; i < min(mostTitles, len(sample)-1); i++ {
		row, next := sample[i], sample[i+1]
		size := filled(row.cells)
		isSingle := size == 1 && typical > 1 && (typical > 2 || !data.IsNull(row.cells[0]))
		isComment := bytes.HasPrefix(row.cells[0].Bytes(), []byte("#")) && (len(row.cells) != len(next.cells) || size < typical)
		isApart := size < filled(next.cells) && next.line > row.line+1 && i > 0
		if !isSingle && !isComment && !isApart && 2*size > typical {
			break
		}
		onlySingle = onlySingle && (isSingle || isComment)
		if filled(next.cells) > size && (countNumbers(next.cells) == 0 || onlySingle && typical > 2 && i+2 < len(sample)) || isComment {
			titles = i + 1
		}
	}
	return titles
}

func (g *grid) header() []string { return g.names }
func (g *grid) style() style     { return g.format }

func (g *grid) each(visit func(line int, row []data.Value) error) error {
	short, firstShort := 0, 0
	err := g.rows(func(line int, row []data.Value) error {
		n := extent(row)
		if line <= g.headerLine || n == 0 {
			return nil
		}
		if isText := g.format.delimiter != 0; isText && n > g.width {
			return fmt.Errorf("line %d has %d cells, but the header has %d; put quotes around a cell that holds %q, or name the right --delimiter",
				line, n, len(g.names), g.format.delimiter)
		} else if isText && len(row) < len(g.names) {
			if short++; short == 1 {
				firstShort = line
			}
		}
		for len(g.names) < n {
			g.names = append(g.names, "")
		}
		return visit(line, row[:n])
	})
	if short > 0 && !g.surveyed {
		g.said.add("Cells are missing from %s, the first on line %d; they are NULL.", count(short, "row"), firstShort)
	}
	g.surveyed = true
	return err
}

package load

import (
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// findHeader names a grid's columns, and notes where its data starts.
func (g *grid) findHeader(sample []gridRow, options Options) error {
	last, titles := sample[len(sample)-1], 0
	if len(sample) > 1 && options.Header == "" && filled(last.cells) > 1 && countNumbers(last.cells) == 0 &&
		!slices.ContainsFunc(sample[:len(sample)-1], func(row gridRow) bool { return filled(row.cells) > 1 }) && len(sample) < 5 {
		return fmt.Errorf("there are no rows below what seems a title, and a header in %s %d; if that is so, --header %[2]d makes an empty table, and if not, put quotes around that line, or use --header %d", g.format.unit, last.line, sample[0].line)
	}
	if options.hasNoHeader() {
		for titles+1 < len(sample) && isTitle(sample[titles].cells, sample[titles+1].cells, typicalSize(sample)) {
			titles++
		}
	} else if options.Header == "" {
		titles = countTitles(sample)
	}
	first, below := sample[titles], sample[titles+1:]
	if titles > 0 {
		g.said.add("The first row is taken from %s %d; what stands above it, from %s on, is skipped.", g.format.unit, first.line, value.Describe(firstCell(sample[0].cells)))
	}
	if options.hasNoHeader() {
		g.head.line = first.line - 1
		for _, row := range below {
			g.width = max(g.width, extent(row.cells))
		}
		g.nameByNumber(max(g.width, extent(first.cells)))
	} else {
		g.nameAfter(first, below)
	}
	g.named, g.width = len(g.names), max(len(g.names), len(first.cells))

	switch {
	case options.Columns != nil && (len(options.Columns) < g.named || len(options.Columns) > g.width):
		return fmt.Errorf("--columns gives %s, but the file has %s", count(len(options.Columns), "name"), count(g.named, "column"))
	case options.Columns != nil:
		g.names = slices.Clone(options.Columns)
	case options.Header == "" && looksLikeData(first.cells, below):
		g.said.add("The header, %s %d, looks like data; if it is, use --header none or --columns.", g.format.unit, first.line)
	}
	return nil
}

// isTitle is stricter than countTitles, as there is no header to confirm it.
func isTitle(row, next []value.Value, typical int) bool {
	return isComment(row, next, typical) || typical > 2 && extent(row) == 1 && countNumbers(row) == 0
}

func (g *grid) nameByNumber(columns int) {
	for i := range columns {
		g.names = append(g.names, numberedName(i))
	}
}

func numberedName(column int) string { return fmt.Sprint("column", column+1) }

func (g *grid) nameAfter(header gridRow, below []gridRow) {
	g.head = header
	if g.hasRowNames(below) {
		g.names = []string{""}
	}
	for _, v := range header.cells[:extent(header.cells)] {
		name := ""
		if !value.IsNull(v) {
			name = v.String()
		}
		g.names = append(g.names, name)
	}
}

// hasRowNames reports whether the header lacks a name for a first column, as R
// writes it. With another delimiter than spaces only R's quotes tell that from
// an unquoted comma in every row.
func (g *grid) hasRowNames(below []gridRow) bool {
	isNamed := func(row gridRow) bool {
		return len(row.cells) == len(g.head.cells)+1 && (g.format.isSpaced || value.IsQuoted(row.cells[0]) && value.IsQuoted(g.head.cells[0]) && !value.IsNull(row.cells[len(row.cells)-1]))
	}
	return g.format.delimiter != 0 && len(below) > 0 && !slices.ContainsFunc(below, func(row gridRow) bool { return !isNamed(row) })
}

// looksLikeData reports whether half of a row's cells are numbers, or turn up
// again in their own column.
func looksLikeData(row []value.Value, below []gridRow) bool {
	same := func(a, b value.Value) bool { return value.Compare(a, b) == 0 }
	alike := 0
	for i, v := range row {
		recurs := slices.ContainsFunc(below, func(other gridRow) bool {
			return i < len(other.cells) && same(other.cells[i], v) && !slices.EqualFunc(other.cells, row, same)
		})
		if !value.IsNull(v) && (recurs || countNumbers(row[i:i+1]) > 0) {
			alike++
		}
	}
	return alike > 0 && 2*alike >= filled(row)
}

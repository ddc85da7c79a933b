package output

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A table must see its rows to size its columns, so it prints a page at a time.
type table struct {
	screen
	columns []string
	page    [][]value.Value
	printed bool
}

const pageRows = 10_000

func (t *table) row(values []value.Value) error {
	if len(t.page) == pageRows {
		if err := t.printPage(); err != nil {
			return err
		}
	}
	t.page = append(t.page, value.CloneAll(values))
	return nil
}

func (t *table) end() error {
	if !t.printed && len(t.page) == 1 && len(t.columns) == 1 {
		if bare, ok := t.bare(t.page[0][0]); ok {
			_, err := t.WriteString(t.safe(strings.TrimSuffix(bare, "\n")) + "\n")
			return err
		}
	}
	return t.printPage()
}

// bare is a result that a frame would spoil: a tree, a picture, or JSON.
func (t *table) bare(v value.Value) (string, bool) {
	if value.IsJSON(v) {
		return indent(asJSON(v), cmp.Or(t.width, 80)), true
	}
	return v.String(), v.Type() == value.TextType && strings.Contains(v.String(), "\n")
}

func (t *table) printPage() (err error) {
	columns := t.layOut(15)
	if t.width > 0 && framedWidth(columns) > t.width {
		columns = t.layOut(6)
	}
	for _, part := range fit(columns, t.width) {
		_, err = t.WriteString(t.frame(part) + "\n")
	}
	t.page, t.printed = t.page[:0], true
	return err
}

// A column is a page's cells as text.
type column struct {
	index     int
	header    string
	cells     []string
	isNumeric bool
	width     int
}

// layOut spells the page, with that many digits of each REAL.
func (t *table) layOut(digits int) []column {
	columns := make([]column, len(t.columns))
	for i, name := range t.columns {
		c := column{index: i, header: strings.Join(strings.Fields(Harmless(name)), " "), width: 1}
		if !t.NoHeader {
			c.width = max(1, cellWidth(c.header))
		}
		numbers, others := 0, 0
		for _, row := range t.page {
			cell := show(row[i], digits)
			c.cells, c.width = append(c.cells, cell), max(c.width, cellWidth(cell))
			if value.IsNumber(row[i]) {
				numbers++
			} else if !value.IsNull(row[i]) {
				others++
			}
		}
		c.isNumeric = numbers > 0 && others == 0
		columns[i] = c
	}
	return columns
}

func show(v value.Value, digits int) string {
	switch v.Type() {
	case value.NullType:
		return "NULL"
	case value.BlobType:
		return fmt.Sprintf("<%d bytes>", len(v.Bytes()))
	case value.FloatType:
		if size := math.Abs(v.Float()); 1 <= size && size < 1e15 {
			digits = max(digits, min(15, int(math.Log10(size))+3)) // never round the whole part, or cents
		}
		return exact(value.Float(value.Round(v.Float(), digits)))
	}
	lines := strings.Split(v.String(), "\n")
	for i, line := range lines {
		lines[i] = sqltext.Visible(line)
	}
	return strings.Join(lines, "\n")
}

func (t *table) frame(columns []column) string {
	w := pretty.NewWriter()
	w.SetStyle(pretty.StyleLight)
	w.Style().Format.Header = text.FormatDefault
	var header pretty.Row
	var configs []pretty.ColumnConfig
	for i, c := range columns {
		config := pretty.ColumnConfig{Number: i + 1}
		if c.isNumeric {
			config.Align, config.AlignHeader = text.AlignRight, text.AlignRight
		}
		header, configs = append(header, t.paint(wrap(c.header, c.width), "1")), append(configs, config)
	}
	w.SetColumnConfigs(configs)
	if !t.NoHeader {
		w.AppendHeader(header)
	}
	for i, values := range t.page {
		var row pretty.Row
		for _, c := range columns {
			if cell := wrap(c.cells[i], c.width); value.IsNull(values[c.index]) {
				row = append(row, t.paint(cell, "2"))
			} else {
				row = append(row, cell)
			}
		}
		w.AppendRow(row)
	}
	return w.Render()
}

// paint gives each line of text a terminal attribute: 1 is bold, 2 is faint.
func (s screen) paint(text, attribute string) string {
	if !s.colour {
		return text
	}
	lines := slices.Collect(strings.SplitSeq(text, "\n"))
	for i, line := range lines {
		lines[i] = "\x1b[" + attribute + "m" + line + "\x1b[0m"
	}
	return strings.Join(lines, "\n")
}

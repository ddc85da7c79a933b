package output

import (
	"html"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A page is a result in an HTML file: a lone document as it is, and anything
// else as a table of text.
type page struct {
	screen
	columns []string
	rows    int
	lone    value.Value // the first row's, held back while it may be the whole result
}

var document = pattern.Lazy(`(?i)^\s*<(!doctype html|html|svg)[\s>]`)

func (p *page) row(values []value.Value) error {
	p.rows++
	if p.rows == 1 && len(values) == 1 && values[0].Type() == value.TextType && document().Match(values[0].Bytes()) {
		p.lone = value.Clone(values[0])
		return nil
	}
	if p.rows == 1 || !value.IsNull(p.lone) {
		p.start()
	}
	return p.cells(values)
}

func (p *page) start() {
	p.WriteString("<meta charset=\"utf-8\">\n<table style=\"white-space: pre\">\n")
	if !p.NoHeader {
		p.WriteString("<tr>")
		for _, name := range p.columns {
			p.WriteString("<th>" + html.EscapeString(name) + "</th>")
		}
		p.WriteString("</tr>\n")
	}
	if !value.IsNull(p.lone) {
		p.cells([]value.Value{p.lone})
		p.lone = value.Value{}
	}
}

func (p *page) cells(values []value.Value) error {
	return p.line(values, "<tr><td>", "</td><td>", "</td></tr>\n", func(v value.Value) string { return html.EscapeString(exact(v)) })
}

func (p *page) end() (err error) {
	if !value.IsNull(p.lone) {
		_, err = p.Write(p.lone.Bytes())
		return err
	}
	if p.rows == 0 {
		p.start()
	}
	_, err = p.WriteString("</table>\n")
	return err
}

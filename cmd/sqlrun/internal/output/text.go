package output

import (
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// line writes a row's cells between separators.
func (s screen) line(values []value.Value, start, separator, end string, cell func(value.Value) string) error {
	s.WriteString(start)
	for i, v := range values {
		if i > 0 {
			s.WriteString(separator)
		}
		s.WriteString(s.safe(cell(v)))
	}
	_, err := s.WriteString(end)
	return err
}

func texts(names []string) []value.Value {
	values := make([]value.Value, len(names))
	for i, name := range names {
		values[i] = value.Text(name)
	}
	return values
}

// list is the default output of sqlite3.
type list struct{ screen }

func (l list) row(values []value.Value) error {
	return l.line(values, "", "|", "\n", func(v value.Value) string {
		if v.Type() == value.BlobType {
			return string(v.Bytes())
		}
		return exact(v)
	})
}

func (list) end() error { return nil }

// delimited is CSV or TSV. Empty text is quoted, which tells it from NULL.
type delimited struct {
	screen
	separator string
}

func newDelimited(s screen, columns []string, separator string) delimited {
	d := delimited{s, separator}
	if !s.NoHeader {
		d.row(texts(columns))
	}
	return d
}

func (d delimited) row(values []value.Value) error {
	return d.line(values, "", d.separator, "\n", d.cell)
}

func (d delimited) cell(v value.Value) string {
	text := exact(v)
	if v.Type() != value.TextType {
		return text
	}
	special := d.separator + "\"\r\n"
	if d.EscapeFormulas {
		// A spreadsheet may split at other separators, and skips leading spaces.
		special += ",;\t"
		if start := strings.TrimLeft(text, " "); start != "" && strings.ContainsAny(start[:1], "=+-@\t\r\n") {
			text = "'" + text
		}
	}
	if text == "" || strings.ContainsAny(text, special) || text != strings.TrimSpace(text) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func (delimited) end() error { return nil }

type markdown struct{ screen }

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "<", `\<`, "&", `\&`, "*", `\*`, "`", "\\`", "[", `\[`, "~", `\~`, " _", ` \_`)

func newMarkdown(s screen, columns []string) markdown {
	m := markdown{s}
	if !s.NoHeader {
		m.row(texts(columns))
		m.WriteString(strings.Repeat("| --- ", len(columns)) + "|\n")
	}
	return m
}

func (m markdown) row(values []value.Value) error {
	return m.line(values, "| ", " | ", " |\n", func(v value.Value) string {
		lines := strings.Split(strings.ReplaceAll(exact(v), "\r\n", "\n"), "\n")
		for i, line := range lines {
			lines[i] = markdownEscapes.Replace(" " + sqltext.Visible(line))[1:]
		}
		return strings.Join(lines, "<br>")
	})
}

func (m markdown) end() error { return nil }

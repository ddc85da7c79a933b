package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// objects is a JSON object for each row: in an array, or as JSON Lines.
type objects struct {
	screen
	keys []string
	rows int
}

func newObjects(s screen, columns []string) *objects {
	o, taken := &objects{screen: s}, map[string]bool{}
	for _, column := range columns {
		name := column
		for n := 2; taken[name]; n++ { // or a reader would drop one of the values
			name = fmt.Sprintf("%s_%d", column, n)
		}
		taken[name], o.keys = true, append(o.keys, asJSON(data.Text(name))+":")
	}
	return o
}

func asJSON(v data.Value) string {
	var compact bytes.Buffer
	if data.IsJSON(v) && json.Compact(&compact, v.Bytes()) == nil {
		return compact.String()
	}
	text, _ := v.MarshalJSON() // a value always marshals
	return string(text)
}

func (o *objects) row(values []data.Value) error {
	start, end := "{", "}\n"
	if o.Format == JSON {
		if start, end = ",\n{", "}"; o.rows == 0 {
			start = "[{"
		}
	}
	o.rows++
	column := -1
	return o.line(values, start, ",", end, func(v data.Value) string {
		column++
		return o.keys[column] + asJSON(v)
	})
}

func (o *objects) end() error {
	if o.Format == JSON && o.rows == 0 {
		o.WriteString("[]\n")
	} else if o.Format == JSON {
		o.WriteString("]\n")
	}
	return nil
}

// indent lays out compact JSON over lines, but keeps on one line each list or
// object inside it that fits there.
func indent(compact string, width int) string {
	var out strings.Builder
	var broken []bool // of each open bracket
	lineStart := 0
	newline := func() {
		out.WriteString("\n")
		lineStart = out.Len()
		out.WriteString(strings.Repeat("  ", min(len(broken), 40)))
	}
	for i := 0; i < len(compact); i++ {
		switch c := compact[i]; c {
		case '"':
			end := stringEnd(compact, i)
			out.WriteString(compact[i : end+1])
			i = end
		case '{', '[':
			isEmpty := compact[i+1] == '}' || compact[i+1] == ']'
			breaks := !isEmpty && (i == 0 || !closesWithin(compact[i:], width-1-(out.Len()-lineStart)))
			out.WriteByte(c)
			if broken = append(broken, breaks); breaks {
				newline()
			}
		case '}', ']':
			breaks := broken[len(broken)-1]
			if broken = broken[:len(broken)-1]; breaks {
				newline()
			}
			out.WriteByte(c)
		case ',', ':':
			if out.WriteByte(c); c == ',' && broken[len(broken)-1] {
				newline()
			} else {
				out.WriteByte(' ')
			}
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

func stringEnd(text string, start int) int {
	end := start + 1
	for ; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	return end
}

// closesWithin reports whether the bracket that opens text closes within room bytes.
func closesWithin(text string, room int) bool {
	depth := 0
	for i := 0; i < room; i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i)
		case ',', ':':
			room--
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return true
			}
		}
	}
	return false
}

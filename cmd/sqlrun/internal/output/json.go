package output

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tidwall/pretty"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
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
		taken[name], o.keys = true, append(o.keys, asJSON(value.Text(name))+":")
	}
	return o
}

func asJSON(v value.Value) string {
	var compact bytes.Buffer
	if value.IsJSON(v) && json.Compact(&compact, v.Bytes()) == nil {
		return compact.String()
	}
	text, _ := v.MarshalJSON() // a value always marshals
	return string(text)
}

func (o *objects) row(values []value.Value) error {
	start, end := "{", "}\n"
	if o.Format == JSON {
		start, end = ",\n{", "}"
		if o.rows == 0 {
			start = "[{"
		}
	}
	o.rows++
	column := -1
	return o.line(values, start, ",", end, func(v value.Value) string {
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

// indent lays out JSON over lines, but keeps on one line each list or object that fits there.
func indent(compact string, width int) string {
	return string(bytes.TrimSpace(pretty.PrettyOptions([]byte(compact), &pretty.Options{Width: width, Indent: "  "})))
}

package row

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// No bytes may panic, and a JSON object must read as encoding/json reads it.
func FuzzParse(f *testing.F) {
	packed, _ := Pack(nil, []value.Value{value.Text("a"), value.Int(1), value.Text("b"), value.Text("x"), value.Text("c"), {}})
	for _, seed := range []string{
		`{}`, ` {"a": -1.5e3, "b": "\u00e9\ud83d\ude00\n", "c": [1, {"d": "]"}], "e": true, "f": null, "g": 12345678901234567890} `,
		`{"a":"\ud83d"}`, `{"a":1,}`, string(packed), "\xcc\x0b\x17a\x131\x17b\x38\\n!\x00", "\xfc\xff\xff\xff\xff\xff\xff\xff\xff",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		fields, err := new(Parser).Parse(value.Blob(content))
		var want map[string]any
		if !utf8.Valid(content) || json.Unmarshal(content, &want) != nil || want == nil {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		last := map[string]Field{}
		for _, field := range fields {
			last[string(field.Name)] = field
		}
		for name, wanted := range want {
			got, found := last[name]
			switch wanted := wanted.(type) {
			case nil:
				found = found && value.IsNull(got.Value)
			case bool:
				found = found && got.Form == Bool && got.Value.Int() == value.Bool(wanted).Int()
			case float64:
				found = found && value.IsNumber(got.Value) && got.Value.Float() == wanted
			case string:
				found = found && got.Value.Type() == value.TextType && bytes.Equal(got.Value.Bytes(), []byte(wanted))
			default:
				found = found && got.Form == Nested
			}
			if !found || len(last) != len(want) {
				t.Fatalf("%q is %+v, want %v", name, got, wanted)
			}
		}
	})
}

// Package option reads a JSON object of options, strictly and with advice.
package option

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
)

// Fields says where each option goes: key → pointer to its variable.
type Fields map[string]any

// Parse reads every key of text into its field, and refuses any other key.
// Empty text and a null value leave fields as they are.
func Parse(text []byte, fields Fields) error {
	others, err := parse(text, fields)
	if err != nil || len(others) == 0 {
		return err
	}
	return unknown(slices.Min(slices.Collect(maps.Keys(others))), fields)
}

func unknown(key string, fields Fields) error {
	return fmt.Errorf("unknown option %s; %s", suggest.Quote(key), suggest.Instead(key, "options", slices.Sorted(maps.Keys(fields))))
}

func parse(text []byte, fields Fields) (others map[string]json.RawMessage, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	if err := json.Unmarshal(text, &others); err != nil {
		why := "it is not an object"
		if syntax, ok := err.(*json.SyntaxError); ok {
			why = cmp.Or(suggest.FullWidth(string(text[max(0, syntax.Offset-1):min(syntax.Offset+2, int64(len(text)))])), syntax.Error())
		}
		if bytes.HasPrefix(text, []byte("{")) && !bytes.Contains(text, []byte(`"`)) {
			why += "; a command line removes double quotes, so there write json_object('max_depth', 3), with json_array(…) for a list"
		}
		return nil, fmt.Errorf(`options must be a JSON object such as '{"max_depth": 3}', not %s: %s`, suggest.Quote(string(text)), why)
	}
	for _, key := range slices.Sorted(maps.Keys(others)) {
		field, known := fields[key]
		if !known {
			continue
		}
		if json.Unmarshal(respell(others[key], field), field) != nil {
			return nil, fmt.Errorf("option %q must be %s, not %.80s", key, wanted(field), others[key])
		}
		delete(others, key)
	}
	return others, nil
}

// respell accepts what SQL writes: 0 and 1 for booleans, 3.0 for 3, and -999 for "-999".
func respell(value json.RawMessage, field any) json.RawMessage {
	if _, wantsTexts := field.(*[]string); wantsTexts && bytes.HasPrefix(value, []byte("[")) {
		var items []json.RawMessage
		json.Unmarshal(value, &items) // it has been parsed before
		for i, item := range items {
			if item[0] == '-' || '0' <= item[0] && item[0] <= '9' {
				items[i] = fmt.Appendf(nil, `"%s"`, item)
			}
		}
		value, _ = json.Marshal(items)
	}
	var number *float64
	if json.Unmarshal(value, &number) != nil || number == nil {
		return value
	}
	switch n := *number; field.(type) {
	case **bool:
		if n == 0 || n == 1 {
			return fmt.Append(nil, n == 1)
		}
	case *int, **int, *int64:
		if n == math.Trunc(n) && math.Abs(n) < 1<<53 {
			return fmt.Append(nil, int64(n))
		}
	}
	return value
}

// A Described is a field of some other type, which says what it takes.
type Described interface{ Wanted() string }

func wanted(field any) string {
	switch field := field.(type) {
	case **bool:
		return "true or false"
	case *int, **int, *int64:
		return "a whole number"
	case **float64:
		return "a number"
	case *string:
		return "a text"
	case *[]string:
		return `a list of texts, such as ["a", "b"] or json_array('a', 'b')`
	case *[]float64:
		return "a list of numbers, such as [0]"
	case *map[string]int:
		return `an object of column → 1 or -1, such as {"income": 1, "debt": -1}`
	case *map[string][]float64:
		return `an object of column → numbers, such as {"wait": [10, 30]}`
	case Described:
		return field.Wanted()
	}
	return "a JSON value"
}

// OneOf checks that an option, if set, is one of choices.
func OneOf(key, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("option %q cannot be %s; %s", key, suggest.Quote(value), suggest.Instead(value, "choices", choices))
}

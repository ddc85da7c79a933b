package row

import (
	"strconv"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// The element types of SQLite's JSONB, in the low half of an element's first byte.
const (
	jsonbNull = iota
	jsonbTrue
	jsonbFalse
	jsonbInt
	jsonbInt5
	jsonbFloat
	jsonbFloat5
	jsonbText
	jsonbTextEscaped
	jsonbText5
	jsonbTextRaw
	jsonbArray
	jsonbObject
)

func (p *Parser) parseJSONB(blob []byte) bool {
	_, members, rest, ok := cutElement(blob)
	if !ok || len(rest) > 0 {
		return false
	}
	for len(members) > 0 {
		var key, f Field
		if members, ok = p.jsonbValue(&key, members); !ok || key.Value.Type() != value.TextType {
			return false
		}
		if members, ok = p.jsonbValue(&f, members); !ok {
			return false
		}
		f.Name = key.Value.Bytes()
		p.fields = append(p.fields, f)
	}
	return true
}

// cutElement reads a header, whose high half is the payload's size, or from 12
// up says that 1, 2, 4 or 8 big-endian bytes of size follow.
func cutElement(blob []byte) (kind byte, payload, rest []byte, ok bool) {
	if len(blob) == 0 {
		return 0, nil, nil, false
	}
	kind, size, rest := blob[0]&0x0f, uint64(blob[0]>>4), blob[1:]
	if size >= 12 {
		width := 1 << (size - 12)
		if len(rest) < width {
			return 0, nil, nil, false
		}
		size = 0
		for _, b := range rest[:width] {
			size = size<<8 | uint64(b)
		}
		rest = rest[width:]
	}
	if size > uint64(len(rest)) {
		return 0, nil, nil, false
	}
	return kind, rest[:size], rest[size:], true
}

func (p *Parser) jsonbValue(f *Field, blob []byte) (rest []byte, ok bool) {
	kind, payload, rest, ok := cutElement(blob)
	if !ok {
		return nil, false
	}
	switch kind {
	case jsonbNull:
	case jsonbTrue, jsonbFalse:
		f.Value, f.Form = value.Bool(kind == jsonbTrue), Bool
	case jsonbInt, jsonbFloat, jsonbFloat5:
		f.Value, ok = jsonNumber(payload)
	case jsonbInt5:
		n, err := strconv.ParseInt(string(payload), 0, 64)
		f.Value, ok = value.Int(n), err == nil
	case jsonbText, jsonbTextRaw:
		f.Value = value.TextBytes(payload)
	case jsonbTextEscaped, jsonbText5:
		payload, ok = p.unescape(payload)
		f.Value = value.TextBytes(payload)
	case jsonbArray, jsonbObject:
		f.Form = Nested
	default:
		ok = false
	}
	return rest, ok
}

// IsJSONB reports whether a BLOB starts as a JSONB object, which no JSON text does.
func IsJSONB(blob []byte) bool { return len(blob) > 0 && blob[0]&0x0f == jsonbObject }

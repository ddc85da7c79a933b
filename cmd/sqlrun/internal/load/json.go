package load

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

var startsAsJSON = pattern.Lazy("^```json|" + `^(\{\s*["}]|\[\s*[{\[\]]|\[[^\]]*,[^\]]*\]\s*$)`)

func isJSON(start []byte, extension string) bool {
	return startsAsJSON().Match(start) || slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension)
}

// A jsonReader reads an array of objects, or objects one after another. Its
// columns are all the keys, in the order that they first appear.
type jsonReader struct {
	open    func() io.Reader
	said    *notes
	names   []string
	columns map[string]int
	row     []value.Value
	given   []bool

	wrapped *wrapping // once the file has been looked through for one
}

func (r *jsonReader) header() []string { return r.names }
func (r *jsonReader) style() style     { return style{unit: "row", literal: true} }

func (r *jsonReader) text() *bufio.Reader {
	return bufio.NewReader(&lenientJSON{text: bufio.NewReader(r.open())})
}

func (r *jsonReader) each(visit func(line int, row []value.Value) error) error {
	number := 0
	offset, err := r.eachObject(func(object []member) error {
		if err := r.fill(object); err != nil {
			return err
		}
		number++
		return visit(number, r.row)
	})
	if err != nil {
		return r.locate(err, offset)
	}
	return nil
}

// eachObject emits the rows, and gives the offset of the last value that it began.
func (r *jsonReader) eachObject(emit func([]member) error) (offset int64, err error) {
	if r.wrapped == nil {
		r.wrapped = findWrapping(newJSONStream(r.text()))
	}
	text := r.text()
	start, _ := text.Peek(4096)
	inArray := bytes.HasPrefix(bytes.TrimSpace(start), []byte("["))
	decoder := newJSONStream(text)
	if len(r.wrapped.lists) > 0 {
		return r.wrapped.eachRow(decoder, emit, r.said)
	} else if inArray {
		decoder.Token()
	}
	for isFirst := true; decoder.More(); isFirst = false {
		offset = decoder.InputOffset()
		limit := maxRowBytes
		if isFirst && !inArray {
			limit = maxObjectBytes
		}
		raw, err := decoder.value(limit)
		if err != nil {
			return offset, err
		}
		object, err := members(raw)
		if err == nil && !inArray && isFirst && !decoder.More() {
			err = emitColumns(object, emit)
		} else if err == nil {
			err = emit(object)
		}
		if err != nil {
			return offset, err
		}
	}
	offset = decoder.InputOffset()
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return offset, io.ErrUnexpectedEOF
		}
	}
	offset = decoder.InputOffset()
	if _, err := decoder.Token(); err != io.EOF {
		return offset, errors.New("there is more after the end of the JSON")
	}
	return offset, nil
}

// locate adds the line to an error in the value that follows an offset.
func (r *jsonReader) locate(err error, offset int64) error {
	text, line, start := r.seek(offset)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the JSON that starts here is cut short")
	} else if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		err = fmt.Errorf("the JSON that starts on line %d is not valid: %w", line, err)
		// Only a fresh decoder counts its offsets from a known place.
		if fault, ok := errors.AsType[*json.SyntaxError](json.NewDecoder(text).Decode(new(json.RawMessage))); ok {
			_, line, _ = r.seek(start + fault.Offset - 1)
		}
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// seek reads up to the first value from an offset on.
func (r *jsonReader) seek(offset int64) (text *bufio.Reader, line int, start int64) {
	for text, line = r.text(), 1; ; start++ {
		c, err := text.ReadByte()
		if err != nil || start >= offset && c > ' ' && c != ',' {
			text.UnreadByte()
			return text, line, start
		} else if c == '\n' {
			line++
		}
	}
}

func (r *jsonReader) fill(object []member) error {
	clear(r.row)
	clear(r.given)
	for _, m := range object {
		i, known := r.columns[m.key]
		if !known {
			i = len(r.names)
			if i == maxColumns {
				return errTooManyColumns
			} else if r.columns == nil {
				r.columns = map[string]int{}
			}
			r.columns[m.key], r.names = i, append(r.names, m.key)
			r.row, r.given = append(r.row, value.Value{}), append(r.given, false)
		}
		if r.given[i] {
			return fmt.Errorf("an object has the key %s twice", suggest.Quote(m.key))
		}
		if len(m.value) > maxRowBytes {
			return errLongRow
		}
		r.row[i], r.given[i] = jsonValue(m.value), true
	}
	return nil
}

// jsonValue makes a cell of valid JSON. What is nested stays JSON text.
func jsonValue(raw json.RawMessage) value.Value {
	switch raw[0] {
	case 'n':
		return value.Value{}
	case 't', 'f':
		return value.Bool(raw[0] == 't')
	case '"':
		var text string
		json.Unmarshal(raw, &text)
		return value.Text(text)
	case '{', '[':
		var compact bytes.Buffer
		json.Compact(&compact, raw)
		return value.TextBytes(compact.Bytes())
	}
	if n, ok := value.ParseNumber(raw); ok {
		return n
	} else if x, _ := strconv.ParseFloat(string(raw), 64); bytes.ContainsAny(raw, "eE") {
		return value.Float(x)
	}
	return value.TextBytes(raw) // a 20-digit id
}

type member struct {
	key   string
	value json.RawMessage
}

// members lists a valid JSON object's keys and values in order.
func members(raw json.RawMessage) (object []member, err error) {
	if raw[0] != '{' {
		return nil, fmt.Errorf(`a row must be an object such as {"age": 30}, not %s`, suggest.Quote(string(raw)))
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	for decoder.Token(); decoder.More() && err == nil; {
		key, _ := decoder.Token()
		m := member{key: key.(string)}
		err = decoder.Decode(&m.value)
		object = append(object, m)
	}
	return object, err
}

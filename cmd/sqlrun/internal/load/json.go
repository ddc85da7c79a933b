package load

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

var startsAsJSON = regexp.MustCompile(`^(\{\s*["}]|\[\s*[{\[\]])`)

func isJSON(start []byte, extension string) bool {
	return startsAsJSON.Match(start) || slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension)
}

// A jsonReader reads an array of objects, or objects one after another. Its
// columns are all the keys, in the order that they first appear.
type jsonReader struct {
	open    func() io.Reader
	names   []string
	columns map[string]int
	row     []data.Value
	given   []bool
}

func (r *jsonReader) header() []string { return r.names }
func (r *jsonReader) style() style     { return style{literal: true} }

func (r *jsonReader) each(visit func(line int, row []data.Value) error) error {
	text := bufio.NewReader(&lenientJSON{text: bufio.NewReader(r.open())})
	start, _ := text.Peek(4096)
	decoder, number, offset := json.NewDecoder(text), 0, int64(0)
	emit := func(object []member) error {
		if err := r.fill(object); err != nil {
			return err
		}
		number++
		return visit(number, r.row)
	}
	next := func() (raw json.RawMessage, err error) {
		offset = decoder.InputOffset()
		err = decoder.Decode(&raw)
		return raw, err
	}
	err := func() error {
		inArray := bytes.HasPrefix(bytes.TrimSpace(start), []byte("["))
		if inArray {
			decoder.Token()
		}
		for decoder.More() {
			raw, err := next()
			if err != nil {
				return err
			}
			object, err := members(raw)
			if err == nil && !inArray && number == 0 && !decoder.More() {
				err = unwrap(object, emit)
			} else if err == nil {
				err = emit(object)
			}
			if err != nil {
				return err
			}
		}
		offset = decoder.InputOffset()
		if inArray {
			if _, err := decoder.Token(); err != nil {
				return io.ErrUnexpectedEOF
			}
		}
		if _, err := decoder.Token(); err != io.EOF {
			return errors.New("there is more after the end of the JSON")
		}
		return nil
	}()
	if err != nil {
		return fmt.Errorf("line %d: %w", r.lineOf(offset), explainJSON(err))
	}
	return nil
}

func explainJSON(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON that starts here is cut short")
	} else if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return fmt.Errorf("the JSON that starts here is not valid: %w", err)
	}
	return err
}

// lineOf is the line of the first value after an offset.
func (r *jsonReader) lineOf(offset int64) int {
	text, line := bufio.NewReader(&lenientJSON{text: bufio.NewReader(r.open())}), 1
	for at := int64(0); ; at++ {
		c, err := text.ReadByte()
		if err != nil || at >= offset && c > ' ' && c != ',' {
			return line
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
			if i = len(r.names); i == maxColumns {
				return errTooManyColumns
			} else if r.columns == nil {
				r.columns = map[string]int{}
			}
			r.columns[m.key], r.names = i, append(r.names, m.key)
			r.row, r.given = append(r.row, data.Value{}), append(r.given, false)
		}
		if r.given[i] {
			return fmt.Errorf("an object has the key %s twice", suggest.Quote(m.key))
		}
		r.row[i], r.given[i] = jsonValue(m.value), true
	}
	return nil
}

// jsonValue makes a cell of valid JSON. What is nested stays JSON text.
func jsonValue(raw json.RawMessage) data.Value {
	switch raw[0] {
	case 'n':
		return data.Value{}
	case 't', 'f':
		return data.Bool(raw[0] == 't')
	case '"':
		var text string
		json.Unmarshal(raw, &text)
		return data.Text(text)
	case '{', '[':
		var compact bytes.Buffer
		json.Compact(&compact, raw)
		return data.TextBytes(compact.Bytes())
	}
	if n, ok := data.ParseNumber(raw); ok {
		return n
	} else if x, _ := strconv.ParseFloat(string(raw), 64); bytes.ContainsAny(raw, "eE") {
		return data.Float(x)
	}
	return data.TextBytes(raw) // a 20-digit id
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

package load

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
)

// A jsonStream is a decoder that refuses to hold a value past a limit.
type jsonStream struct {
	*json.Decoder
	bounded *io.LimitedReader
}

func newJSONStream(text io.Reader) jsonStream {
	bounded := &io.LimitedReader{R: text, N: maxRowBytes}
	return jsonStream{json.NewDecoder(bounded), bounded}
}

func (s jsonStream) value(limit int) (raw json.RawMessage, err error) {
	s.bounded.N = int64(limit)
	err = s.Decode(&raw)
	if err != nil && s.bounded.N <= 0 {
		return nil, fmt.Errorf("the JSON value is longer than the limit of %d MB", limit>>20)
	}
	s.bounded.N = maxRowBytes
	return raw, err
}

// eachMember reads an object, and passes visit the items of those of its values that are lists.
func (s jsonStream) eachMember(visit func(key string, index int, item json.RawMessage) error) (keys int, err error) {
	if open, err := s.Token(); open != json.Delim('{') {
		return 0, cmp.Or(err, errors.New("it is no object"))
	}
	for ; s.More(); keys++ {
		key, err := s.Token()
		if err != nil {
			return keys, err
		}
		open, err := s.Token()
		if _, isNested := open.(json.Delim); err != nil {
			return keys, err
		} else if !isNested {
			continue
		}
		for index := 0; s.More() && err == nil; index++ {
			if open == json.Delim('{') {
				s.Token() // its key; an error comes again with its value
			}
			var item json.RawMessage
			if item, err = s.value(maxRowBytes); err == nil && open == json.Delim('[') {
				err = visit(key.(string), index, item)
			}
		}
		if err != nil {
			return keys, err
		}
		s.Token()
	}
	_, err = s.Token()
	return keys, err
}

// A wrapping is a file's only object, with its rows in a list under some key, as APIs answer.
type wrapping struct {
	lists []string // the keys of lists of objects; none if the file has another shape
	keys  int
}

// findWrapping leaves any fault in the file to be found, with its line, when it is read for rows.
func findWrapping(s jsonStream) *wrapping {
	var w wrapping
	var err error
	w.keys, err = s.eachMember(func(key string, index int, item json.RawMessage) error {
		if index == 0 && item[0] == '{' {
			w.lists = append(w.lists, key)
		}
		return nil
	})
	if _, end := s.Token(); err != nil || end != io.EOF {
		return &wrapping{}
	}
	return &w
}

func (w *wrapping) eachRow(s jsonStream, emit func([]member) error, said *notes) (offset int64, err error) {
	if len(w.lists) > 1 {
		return 0, fmt.Errorf("the object holds several lists of rows (%s); save one of them as a file of its own", suggest.List(w.lists))
	} else if w.keys > 1 {
		said.add("The rows are taken from the key %s; the rest of the object is skipped.", suggest.Quote(w.lists[0]))
	}
	_, err = s.eachMember(func(key string, _ int, item json.RawMessage) error {
		if key != w.lists[0] {
			return nil
		}
		offset = s.InputOffset() - int64(len(item))
		row, err := members(item)
		if err != nil {
			return err
		}
		return emit(row)
	})
	return offset, err
}

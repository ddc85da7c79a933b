package id3

import (
	"io"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Value is a cell, of one of SQLite's five types. The zero Value is NULL.
// Read it with its methods Type, Int, Float, Bytes and String.
type Value = value.Value

// Type is the type of a [Value].
type Type = value.Type

// The types of values.
const (
	NullType  = value.NullType
	IntType   = value.IntType
	FloatType = value.FloatType
	TextType  = value.TextType
	BlobType  = value.BlobType
)

// Int makes an integer.
func Int(n int64) Value { return value.Int(n) }

// Float makes a real number. NaN is NULL.
func Float(x float64) Value { return value.Float(x) }

// Text makes a text. A column of texts that spell numbers or ISO dates is
// read as numbers or dates.
func Text(s string) Value { return value.Text(s) }

// Blob makes a value of bytes, which it does not copy.
func Blob(b []byte) Value { return value.Blob(b) }

// A Source yields the rows of a table, once. It is only called from the
// goroutine that it was passed on.
type Source interface {
	// Columns names the values of each row.
	Columns() []string
	// Next returns a row, which need only be valid until the next call, or
	// io.EOF after the last.
	Next() ([]Value, error)
}

// Records is a source of texts whose first record names the columns, as
// encoding/csv reads them. An empty text is NULL.
func Records(records [][]string) Source {
	if len(records) == 0 {
		return &recordSource{}
	}
	return &recordSource{header: records[0], rest: records[1:]}
}

type recordSource struct {
	header []string
	rest   [][]string
	row    []Value
}

func (s *recordSource) Columns() []string { return s.header }

func (s *recordSource) Next() ([]Value, error) {
	if len(s.rest) == 0 {
		return nil, io.EOF
	}
	s.row = s.row[:0]
	for _, cell := range s.rest[0] {
		if cell == "" {
			s.row = append(s.row, Value{})
		} else {
			s.row = append(s.row, Text(cell))
		}
	}
	s.rest = s.rest[1:]
	return s.row, nil
}

// Package frame reads the rows that the Python estimators hand over a column at a time.
//
// They are a table with the one column tree_frame, whose BLOBs each hold some rows. That layout is private to the two, and may change.
// A BLOB is its rows, its columns, and for each column its name, its form and its cells. Numbers are 8 bytes, little-endian.
package frame

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Holds reports whether a source has frames.
func Holds(source stream.Source) bool { return slices.Equal(source.Columns(), []string{"tree_frame"}) }

// A column has numbers of one type, or else the codes of some values, which come before them.
type column struct {
	form   value.Type // value.NullType for codes
	values []value.Value
	cells  []byte
}

// A Source implements stream.Relation.
type Source struct {
	frames     stream.Source
	names      []string
	columns    []column
	rows, next int
	selected   []int
	row        []value.Value
}

var errDamaged = errors.New(`a column called tree_frame must hold what the Python estimators put there; rename it`)

// Open reads the first BLOB, which may have no rows.
func Open(frames stream.Source) (*Source, error) {
	s := &Source{frames: frames}
	if err := s.read(); err == io.EOF {
		return nil, errDamaged
	} else if err != nil {
		return nil, err
	}
	return s, s.Select(ints.UpTo(len(s.names)))
}

func (s *Source) read() error {
	row, err := s.frames.Next()
	if err != nil {
		return err
	}
	r := reader{rest: row[0].Bytes()}
	rows, names := r.count(), make([]string, r.count())
	s.rows, s.next, s.columns = rows, 0, make([]column, len(names))
	for i := range names {
		c := &s.columns[i]
		if names[i], c.form = string(r.take(r.count())), value.Type(r.number()); c.form == value.NullType {
			c.values = make([]value.Value, r.count())
			for code := range c.values {
				c.values[code] = r.value()
			}
		}
		c.cells = r.take(8 * rows)
	}
	if r.isDamaged || len(names) == 0 || s.names != nil && !slices.Equal(names, s.names) {
		return errDamaged
	}
	s.names = names
	return nil
}

func (s *Source) Name() string            { return "the frame" }
func (s *Source) Columns() []string       { return s.names }
func (s *Source) IsKey(int) (bool, error) { return false, nil }
func (s *Source) Role(int) stream.Role    { return stream.Plain }

func (s *Source) Select(columns []int) error {
	s.selected, s.row = columns, make([]value.Value, len(columns))
	return nil
}

func (s *Source) Next() ([]value.Value, error) {
	for s.next == s.rows {
		if err := s.read(); err != nil {
			return nil, err
		}
	}
	for place, i := range s.selected {
		c := &s.columns[i]
		switch bits := binary.LittleEndian.Uint64(c.cells[8*s.next:]); {
		case c.form == value.FloatType:
			s.row[place] = value.Float(math.Float64frombits(bits))
		case c.form == value.IntType:
			s.row[place] = value.Int(int64(bits))
		case bits < uint64(len(c.values)):
			s.row[place] = c.values[bits]
		default:
			s.row[place] = value.Value{}
		}
	}
	s.next++
	return s.row, nil
}

type reader struct {
	rest      []byte
	isDamaged bool
}

func (r *reader) take(n int) (bytes []byte) {
	if r.isDamaged = r.isDamaged || n > len(r.rest); !r.isDamaged {
		bytes, r.rest = r.rest[:n], r.rest[n:]
	}
	return bytes
}

func (r *reader) number() uint64 {
	if bytes := r.take(8); bytes != nil {
		return binary.LittleEndian.Uint64(bytes)
	}
	return 0
}

// count is of things that each take a byte or more.
func (r *reader) count() int {
	n := r.number()
	if r.isDamaged = r.isDamaged || n > uint64(len(r.rest)); r.isDamaged {
		return 0
	}
	return int(n)
}

// value reads a type, and then a number, or a length and that many bytes.
func (r *reader) value() value.Value {
	switch value.Type(r.number()) {
	case value.IntType:
		return value.Int(int64(r.number()))
	case value.FloatType:
		return value.Float(math.Float64frombits(r.number()))
	case value.TextType:
		return value.TextBytes(r.take(r.count()))
	case value.BlobType:
		return value.Blob(r.take(r.count()))
	}
	return value.Value{}
}

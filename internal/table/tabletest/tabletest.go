// Package tabletest makes sources and spaces for the tests of the packages that read rows.
package tabletest

import (
	"io"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Source yields that many rows. The names of its columns are parted by spaces.
func Source(columns string, rows int, row func(i int) []value.Value) stream.Source {
	return &source{columns: strings.Fields(columns), rows: rows, row: row}
}

// Numbers is a Source of numbers alone, in which NaN is NULL.
func Numbers(columns string, rows int, row func(i int) []float64) stream.Source {
	return Source(columns, rows, func(i int) (values []value.Value) {
		for _, x := range row(i) {
			values = append(values, value.Float(x))
		}
		return values
	})
}

type source struct {
	columns     []string
	rows, given int
	row         func(i int) []value.Value
}

func (s *source) Columns() []string { return s.columns }

func (s *source) Next() ([]value.Value, error) {
	if s.given == s.rows {
		return nil, io.EOF
	}
	s.given++
	return s.row(s.given - 1), nil
}

// Space has two threads, and lasts as long as the test.
func Space(t *testing.T) *spill.Space {
	const megabytes = 32
	space := spill.NewSpace(budget.Limits{Threads: 2, Memory: budget.New(megabytes)})
	t.Cleanup(space.Close)
	return space
}

// InEachPlace runs a test with its tables in memory, and again with them on file.
func InEachPlace(t *testing.T, test func(t *testing.T, space *spill.Space)) {
	t.Run("in memory", func(t *testing.T) { test(t, Space(t)) })
	t.Run("on file", func(t *testing.T) {
		space := Space(t)
		space.UseFiles()
		test(t, space)
	})
}

// Must panics on an error, which fails the test.
func Must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

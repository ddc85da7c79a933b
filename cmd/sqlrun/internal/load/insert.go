package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// insert parses on this goroutine while it inserts on another.
func (t *target) insert(ctx context.Context, r reader, columns []*column) (rows int, err error) {
	var names []string
	for _, c := range columns {
		names = append(names, sqltext.Quoted(c.name))
	}
	stmt, err := t.conn.Statement(fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)",
		sqltext.Quoted(t.table), strings.Join(names, ", "), strings.Repeat(", ?", len(columns)-1)))
	if err != nil {
		return 0, err
	}
	defer stmt.Close()

	// A queued row is its line, and then its values.
	queued := make([]value.Value, 1+len(columns))
	queue := stream.NewQueue(runtime.GOMAXPROCS(0), func(values []value.Value) error {
		for row := range slices.Chunk(values, len(queued)) {
			err := stmt.Bind(row[1:])
			if err == nil {
				_, err = stmt.Next()
			}
			if err != io.EOF {
				return fmt.Errorf("%s %d: %w", r.style().unit, row[0].Int(), err)
			}
			rows++
		}
		return ctx.Err()
	})
	parseErr := r.each(func(line int, row []value.Value) error {
		queued[0] = value.Int(int64(line))
		convert(row, columns, queued[1:])
		if !queue.Put(queued) {
			return errors.New("an insert has failed")
		}
		return nil
	})
	err = cmp.Or(queue.Close(), parseErr)
	return rows, err
}

// convert gives each column its value from a row, which may be short.
func convert(row []value.Value, columns []*column, values []value.Value) {
	for i, c := range columns {
		values[i] = value.Value{}
		if c.index < len(row) {
			values[i] = c.value(row[c.index])
		}
	}
}

package load

import (
	"context"
	"fmt"
	"io"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A batch is converted rows, end to end, on their way to the database.
type batch struct {
	lines  []int
	values []data.Value
	bytes  []byte
}

func (b *batch) add(line int, row []data.Value, columns []*column) (isFull bool) {
	b.lines = append(b.lines, line)
	for _, c := range columns {
		var v data.Value
		if c.index < len(row) {
			v = c.value(row[c.index])
		}
		if size := len(v.Bytes()); size > 0 {
			b.bytes = append(b.bytes, v.Bytes()...)
			if kept := b.bytes[len(b.bytes)-size:]; v.Type() == data.BlobType {
				v = data.Blob(kept)
			} else {
				v = data.TextBytes(kept)
			}
		}
		b.values = append(b.values, v)
	}
	return len(b.values) >= 1<<13 || len(b.bytes) >= 1<<20
}

// insert parses on one goroutine while it inserts on this one.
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

	const batches = 4
	loaded, empty := make(chan *batch, batches), make(chan *batch, batches)
	for range batches - 1 {
		empty <- &batch{}
	}
	ctx, cancel := context.WithCancel(ctx)
	var parser errgroup.Group
	parser.Go(func() (err error) {
		defer close(loaded)
		defer work.Recover(&err)
		b := &batch{}
		err = r.each(func(line int, row []data.Value) error {
			if b.add(line, row, columns) {
				loaded <- b
				b = <-empty
				return ctx.Err()
			}
			return nil
		})
		loaded <- b
		return err
	})
	for b := range loaded {
		for i := 0; i < len(b.lines) && err == nil; i, rows = i+1, rows+1 {
			if err = stmt.Bind(b.values[i*len(columns) : (i+1)*len(columns)]); err == nil {
				_, err = stmt.Next()
			}
			if err == io.EOF {
				err = nil
			} else {
				err = fmt.Errorf("%s %d: %w", r.style().unit, b.lines[i], err)
				cancel()
			}
		}
		b.lines, b.values, b.bytes = b.lines[:0], b.values[:0], b.bytes[:0]
		empty <- b
	}
	cancel()
	if parseErr := parser.Wait(); err == nil {
		err = parseErr
	}
	return rows, err
}

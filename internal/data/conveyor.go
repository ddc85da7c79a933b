package data

import (
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A conveyor overlaps reading with storing. SQLite must be read from one
// goroutine, which is the slowest part of training; so that goroutine only
// copies rows into batches, and another files them into columns.
type conveyor struct {
	table  *rawTable
	limits Limits
	batch  *batch
	isFull atomic.Bool // the table has outgrown its memory

	loaded, empty chan *batch // nil until a first batch fills
	done          chan error
}

type batch struct {
	values []Value
	bytes  []byte
}

const (
	batchValues = 1 << 13
	batchBytes  = 1 << 20
	batches     = 4
)

func newConveyor(table *rawTable, limits Limits) *conveyor {
	return &conveyor{table: table, limits: limits, batch: &batch{}}
}

// put takes a copy of a row, or reports false if memory has run out.
func (c *conveyor) put(row []Value) bool {
	if c.isFull.Load() {
		return false
	}
	b := c.batch
	b.values = append(b.values, row...)
	copied := b.values[len(b.values)-len(row):]
	for i := range copied {
		if v := &copied[i]; len(v.bytes) > 0 {
			b.bytes = append(b.bytes, v.bytes...)
			v.bytes = b.bytes[len(b.bytes)-len(v.bytes):]
		}
	}
	if len(b.values) < batchValues && len(b.bytes) < batchBytes {
		return true
	}
	if c.limits.Threads == 1 {
		c.file(b)
		return true
	}
	if c.loaded == nil {
		c.start()
	}
	c.loaded <- b
	c.batch = <-c.empty
	return true
}

func (c *conveyor) start() {
	c.loaded, c.empty, c.done = make(chan *batch, batches), make(chan *batch, batches), make(chan error, 1)
	for range batches - 1 {
		c.empty <- &batch{}
	}
	go func() {
		var err error
		for b := range c.loaded {
			func() {
				defer work.Recover(&err)
				c.file(b)
			}()
			c.empty <- b
		}
		c.done <- err
	}()
}

func (c *conveyor) file(b *batch) {
	values, width := b.values, len(c.table.columns)
	b.values, b.bytes = b.values[:0], b.bytes[:0]
	for i, column := range c.table.columns {
		for at := i; at < len(values); at += width {
			column.add(&values[at])
		}
	}
	if !c.limits.Memory.Fits(c.table.bytes()) {
		c.isFull.Store(true)
	}
}

// stop files what is left. The table is then the caller's again.
func (c *conveyor) stop() error {
	if c.loaded == nil {
		c.file(c.batch)
		return nil
	}
	c.loaded <- c.batch
	close(c.loaded)
	return <-c.done
}

package stream

import (
	"sync"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Queue hands rows to another goroutine in batches, so that making rows and
// using them overlap. Training reads from SQLite while it stores columns, and
// an import parses a file while it inserts.
type Queue struct {
	consume func(values []value.Value) error
	isAside bool
	batch   *batch

	full, empty chan *batch // nil until a first batch fills, so small tables start no goroutine
	consumer    sync.WaitGroup
	failed      atomic.Bool
	err         error
}

type batch struct {
	values []value.Value
	bytes  []byte // that the values borrow
}

const (
	batchValues = 1 << 13
	batchBytes  = 1 << 20
	batches     = 4
)

// NewQueue starts a queue. consume is given whole rows, end to end, until it
// fails. With one thread it runs on the caller's goroutine.
func NewQueue(threads int, consume func(values []value.Value) error) *Queue {
	return &Queue{consume: consume, isAside: threads > 1, batch: &batch{}}
}

// Put takes a copy of a row. It reports false once consume has failed.
func (q *Queue) Put(row []value.Value) bool {
	if q.failed.Load() {
		return false
	}
	b := q.batch
	b.values = append(b.values, row...)
	copied := b.values[len(b.values)-len(row):]
	for i, v := range row {
		if len(v.Bytes()) > 0 {
			copied[i], b.bytes = value.CloneInto(v, b.bytes)
		}
	}
	switch {
	case len(b.values) < batchValues && len(b.bytes) < batchBytes:
	case !q.isAside:
		q.drain(b)
	default:
		if q.full == nil {
			q.start()
		}
		q.full <- b
		q.batch = <-q.empty
	}
	return true
}

func (q *Queue) start() {
	q.full, q.empty = make(chan *batch, batches), make(chan *batch, batches)
	for range batches - 1 {
		q.empty <- &batch{}
	}
	q.consumer.Go(func() {
		for b := range q.full {
			q.drain(b)
			q.empty <- b
		}
	})
}

func (q *Queue) drain(b *batch) {
	if q.err == nil {
		defer func() { q.failed.Store(q.err != nil) }()
		defer work.Recover(&q.err)
		q.err = q.consume(b.values)
	}
	b.values, b.bytes = b.values[:0], b.bytes[:0]
}

// Close consumes what is left, and returns the error of consume.
func (q *Queue) Close() error {
	if q.full != nil {
		close(q.full)
		q.consumer.Wait()
	}
	q.drain(q.batch)
	return q.err
}

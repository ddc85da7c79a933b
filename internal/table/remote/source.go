package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Source streams the rows of a session. It implements stream.Relation.
type Source struct {
	Session
	remote, name string
	// ctx says when the caller is interrupted. Waiting for rows is a job under it.
	ctx      context.Context
	selected []int

	full, empty chan *batch
	stop        context.CancelFunc
	current     *batch
	next        int
	close       func()
}

// A batch is rows, end to end, and the error that follows them.
type batch struct {
	values []value.Value
	bytes  []byte
	err    error
}

// Open starts a session with the engine of that name.
func Open(ctx context.Context, e Engine, remote, source string) (*Source, error) {
	s := &Source{remote: remote, name: "the source", ctx: ctx}
	if _, isQuery := Query(source); !isQuery {
		s.name = sqltext.Visible(remote + ":" + source)
	}
	work.Phase(ctx, "connecting to "+remote)
	session, err := work.Supervise(ctx, func(ctx context.Context) (Session, error) {
		session, err := e.Open(ctx, source)
		if err == nil && ctx.Err() != nil { // nobody waits for it any more
			session.Close()
		}
		return session, s.blame(err)
	})
	if err != nil {
		return nil, err
	}
	s.Session, s.selected, s.close = session, ints.UpTo(len(session.Columns())), sync.OnceFunc(session.Close)
	return s, nil
}

func (s *Source) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("remote %s: %w", suggest.Quote(s.remote), err)
}

// Query is the session's, with the remote's name on the engine's errors.
func (s *Source) Query(ctx context.Context, sql string, each func(row []value.Value) error) error {
	var own error
	err := s.Session.Query(ctx, sql, func(row []value.Value) (err error) {
		defer func() { own = err }()
		defer work.Recover(&err)
		return each(row)
	})
	return cmp.Or(own, s.blame(err))
}

func (s *Source) Name() string { return s.name }

func (s *Source) Columns() (names []string) {
	for _, c := range s.Session.Columns() {
		names = append(names, c.Name)
	}
	return names
}

func (s *Source) IsKey(column int) (bool, error) { return s.Session.Columns()[column].IsKey, nil }

// Select may only precede Next.
func (s *Source) Select(columns []int) error {
	s.selected = columns
	return nil
}

func (s *Source) Next() ([]value.Value, error) {
	if s.full == nil {
		s.start()
	}
	for s.next == len(s.current.values) {
		if s.current.err != nil {
			return nil, s.current.err
		}
		s.empty <- s.current
		b, err := work.Await(s.ctx, s.full)
		s.current, s.next = b, 0
		if err != nil {
			s.current = &batch{err: err}
		}
	}
	row := s.current.values[s.next:][:len(s.selected)]
	s.next += max(1, len(s.selected))
	return row, nil
}

// start reads on another goroutine, so that a caller who waits can be interrupted.
func (s *Source) start() {
	const batches, batchValues, batchBytes = 3, 1 << 13, 1 << 20
	ctx, stop := context.WithCancel(context.Background())
	s.full, s.empty, s.stop, s.current = make(chan *batch, batches+1), make(chan *batch, batches), stop, &batch{}
	s.empty <- &batch{}
	go func() {
		b := &batch{}
		var err error
		defer func() {
			b.err = cmp.Or(err, io.EOF)
			s.full <- b
			s.close() // the caller may now work for long, and an open transaction would block others
		}()
		defer work.Recover(&err)
		err = s.fetch(ctx, func(row []value.Value) error {
			for _, v := range row {
				v, b.bytes = value.CloneInto(v, b.bytes)
				b.values = append(b.values, v)
			}
			if len(b.values) < batchValues && len(b.bytes) < batchBytes {
				return nil
			}
			s.full <- b
			select {
			case b = <-s.empty:
				b.values, b.bytes = b.values[:0], b.bytes[:0]
			case <-ctx.Done():
				b = &batch{}
			}
			return ctx.Err()
		})
	}()
}

// Close ends any query, and the session.
func (s *Source) Close() error {
	if s.stop != nil {
		s.stop()
	}
	s.close()
	return nil
}

func (s *Source) Role(int) stream.Role { return stream.Plain }

package functions

import (
	"context"
	"errors"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/store"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A session is what the functions of one connection share.
type session struct {
	conn    host.Conn
	nesting int // how many sources are being read, one inside another
	cursors host.KeyedCursors
	changes int // how often it has stored a model that differs from the last of its name
}

// context is for long work, which it lets the caller watch and interrupt.
func (s *session) context() context.Context {
	ctx := context.Background()
	if watcher := s.conn.Watcher(); watcher != nil {
		ctx = work.WithProgress(ctx, watcher.Phase)
	}
	return work.WithPoll(ctx, func() error {
		if s.conn.Interrupted() {
			return host.ErrInterrupted
		}
		return nil
	})
}

// checkMayWrite refuses a write from inside a source. SQLite calls a SELECT
// read-only even if it calls a function that writes.
func (s *session) checkMayWrite() error {
	if s.nesting > 0 {
		return errors.New("a source must not write; call this in a statement of its own")
	}
	return nil
}

// interruptibly runs work on a model that makes no use of the connection, so
// that Ctrl-C need not wait for a large one.
func interruptibly[T any](s *session, m *model.Model, job func() (T, error)) (T, error) {
	const fewNodes = 1 << 10
	if len(m.Trees)*len(m.Trees[0]) < fewNodes {
		return job()
	}
	return work.Supervise(s.context(), func(context.Context) (T, error) { return job() })
}

// warn passes sentences to whoever watches the connection, if anyone does.
func (s *session) warn(sentences ...string) {
	if watcher := s.conn.Watcher(); watcher != nil {
		for _, sentence := range sentences {
			watcher.Warn(sentence)
		}
	}
}

// model reads a model argument that is not NULL.
func (s *session) model(arg value.Value, forms store.Form) (*store.Model, error) {
	switch arg.Type() {
	case value.TextType:
		return store.Load(s.conn, arg, forms)
	case value.BlobType:
		return store.Decode(arg.Bytes(), forms)
	}
	return nil, errNoModel(arg)
}

func errNoModel(arg value.Value) error {
	return fmt.Errorf("the model must be a name as TEXT or a model as a BLOB, but got %s", value.Describe(arg))
}

// full reads a model argument with all its nodes.
func full(s *session, arg value.Value) (*model.Model, error) {
	m, err := s.model(arg, store.Full)
	if err != nil {
		return nil, err
	}
	return m.Full, nil
}

// compact reads a model argument for scoring.
func compact(s *session, arg value.Value) (*predict.Model, error) {
	m, err := s.model(arg, store.Compact)
	if err != nil {
		return nil, err
	}
	return m.Compact, nil
}

// bothForms reads a model argument for scoring, and with all its nodes.
func bothForms(s *session, arg value.Value) (*store.Model, error) {
	return s.model(arg, store.Compact|store.Full)
}

// withModel reads the first argument as a model, and passes body the others.
// For NULL it gives ofNull.
func withModel[M, R any](
	read func(*session, value.Value) (M, error), body func(*session, M, []value.Value) (R, error), ofNull R,
) func(*session, []value.Value) (R, error) {
	return func(s *session, args []value.Value) (R, error) {
		if value.IsNull(args[0]) {
			return ofNull, nil
		}
		m, err := read(s, args[0])
		if err != nil {
			return ofNull, err
		}
		return body(s, m, args[1:])
	}
}

// ofModel makes a scalar whose first argument is a model, and gives NULL for NULL.
func ofModel[M any](read func(*session, value.Value) (M, error), body func(*session, M, []value.Value) (value.Value, error)) scalar {
	return plain(withModel(read, body, value.Value{}))
}

// rowsOfModel is ofModel for a table function, which gives no rows for NULL.
func rowsOfModel[M any](read func(*session, value.Value) (M, error), body func(*session, M, []value.Value) (host.Rows, error)) table {
	return withModel(read, body, host.List(0, nil))
}

// plain makes a scalar that remembers nothing.
func plain(body func(s *session, args []value.Value) (value.Value, error)) scalar {
	return func(s *session) host.Scalar {
		return func(args []value.Value) (value.Value, error) { return body(s, args) }
	}
}

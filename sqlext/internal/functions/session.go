package functions

import (
	"context"
	"errors"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/internal/host"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/internal/store"
)

// A session is what the functions of one connection share.
type session struct {
	conn    host.Conn
	nesting int // how many sources are being read, one inside another
	stores  int // how often a model has been stored
}

// context is for long work, which it lets the caller watch and interrupt.
func (s *session) context() context.Context {
	return work.WithPoll(work.Watch(context.Background(), s.conn.Watcher()), func() error {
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

// model reads a model argument that is not NULL.
func (s *session) model(arg data.Value) (*store.Model, error) {
	switch arg.Type() {
	case data.TextType:
		return store.Load(s.conn, arg)
	case data.BlobType:
		return store.Decode(arg.Bytes())
	}
	return nil, fmt.Errorf("the model must be a name as TEXT or a model as a BLOB, but got %s", data.Describe(arg))
}

// ofModel makes a scalar whose first argument is a model, and gives NULL for NULL.
func ofModel(body func(s *session, m *store.Model, args []data.Value) (data.Value, error)) scalar {
	return func(s *session) host.Scalar {
		return func(args []data.Value) (data.Value, error) {
			if data.IsNull(args[0]) {
				return data.Value{}, nil
			}
			m, err := s.model(args[0])
			if err != nil {
				return data.Value{}, err
			}
			return body(s, m, args[1:])
		}
	}
}

// rowsOfModel is ofModel for a table function, which gives no rows for NULL.
func rowsOfModel(body func(s *session, m *store.Model, args []data.Value) (host.Rows, error)) table {
	return func(s *session, args []data.Value) (host.Rows, error) {
		if data.IsNull(args[0]) {
			return host.List(0, nil), nil
		}
		m, err := s.model(args[0])
		if err != nil {
			return nil, err
		}
		return body(s, m, args[1:])
	}
}

// plain makes a scalar that remembers nothing.
func plain(body func(s *session, args []data.Value) (data.Value, error)) scalar {
	return func(s *session) host.Scalar {
		return func(args []data.Value) (data.Value, error) { return body(s, args) }
	}
}

package functions

import (
	"fmt"
	"io"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/frame"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// maxNesting stops a source that calls itself before it overflows the C stack.
const maxNesting = 8

// A source is a source argument being read.
type source struct {
	stream.Relation
	io.Closer
	*session

	table  string         // its name, unless it is a query
	rowID  string         // the name of its rowid, if it has one
	remote *remote.Source // if it is one
	local  *localSource   // if it is not
}

// openSource prepares to read a source argument. The caller must close it.
func (s *session) openSource(arg value.Value) (*source, error) {
	spelled, err := textArg(arg, "the source, a table's name or a SELECT,")
	if err != nil {
		return nil, err
	}
	if s.nesting == maxNesting {
		return nil, fmt.Errorf("sources are nested more than %d deep; does one call itself?", maxNesting)
	}
	r, isTable, err := s.findTable("", spelled)
	if err != nil {
		return nil, err
	}
	if engine, name, rest, isRemote := remote.Find(spelled); isRemote && !isTable {
		opened, err := remote.Open(s.context(), engine, name, rest)
		src := &source{Relation: opened, Closer: opened, session: s, remote: opened}
		if _, isQuery := remote.Query(rest); !isQuery {
			src.table = spelled
		}
		return src, err
	}
	if !isTable {
		if r, err = s.resolve(spelled); err != nil {
			return nil, err
		}
	}
	local, err := s.openLocal(r)
	if err != nil {
		return nil, err
	}
	if frame.Holds(local) {
		frames, err := frame.Open(local)
		if err != nil {
			local.Close()
			return nil, err
		}
		return &source{Relation: frames, Closer: local, session: s}, nil
	}
	return &source{Relation: local, Closer: local, session: s, local: local, table: r.table, rowID: local.rowID()}, nil
}

// withSource is openSource for work that is done when body returns.
func withSource[T any](s *session, arg value.Value, body func(*source) (T, error)) (result T, err error) {
	src, err := s.openSource(arg)
	if err != nil {
		return result, err
	}
	defer src.Close()
	return body(src)
}

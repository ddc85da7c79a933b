// Package console is how our own shell reaches what database/sql hides: values
// exactly as SQLite has them, interruption at any time, and progress. It lives
// here so that none of it becomes public API.
package console

import (
	"database/sql"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Conn is a connection used directly.
type Conn interface {
	// Statement compiles the first statement of text.
	Statement(text string) (Statement, error)
	// Interrupt stops the running statement. Any goroutine may call it.
	Interrupt()
	// Watch says who is to hear of progress and warnings.
	Watch(work.Watcher)
}

// A Statement is compiled SQL. Its rows are valid until the next call of Next.
type Statement interface {
	data.Source
	// Bind starts the statement anew with these parameters.
	Bind(args []data.Value) error
	Close() error
}

// Attach gives direct use of a connection from sqlext.Open, until that
// connection is closed. Package sqlext sets it.
var Attach func(*sql.Conn) (Conn, error)

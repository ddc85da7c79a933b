package modernc

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Conn is a connection of our own, outside any driver's pool. Only Interrupt
// may be called while another goroutine is using it.
type Conn struct {
	own       *conn
	functions *conn // the same connection, as the functions have it
}

// Open opens a file, or a "file:" URI, with the functions.
func Open(name string) (*Conn, error) {
	if err := Register(); err != nil {
		return nil, err
	}
	tls := libc.NewTLS()
	listenToLog()
	path, key, out := copyOut(tls, name), copyOut(tls, connKey), tls.Alloc(pointerSize)
	code := sqlite3.Xsqlite3_open_v2(tls, path, out, sqlite3.SQLITE_OPEN_READWRITE|sqlite3.SQLITE_OPEN_CREATE|sqlite3.SQLITE_OPEN_URI|sqlite3.SQLITE_OPEN_NOMUTEX|sqlite3.SQLITE_OPEN_EXRESCODE, 0)
	c := &Conn{own: &conn{db: *at[uintptr](out), tls: tls}}
	err := c.own.check(code)
	if err == nil {
		c.functions = conns.Get(sqlite3.Xsqlite3_get_clientdata(tls, c.own.db, key))
	}
	sqlite3.Xsqlite3_free(tls, path)
	sqlite3.Xsqlite3_free(tls, key)
	tls.Free(pointerSize)
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Add gives this connection one more function.
func (c *Conn) Add(f host.Function) error {
	const memoKey = -1 // as no function of the catalogue has
	return c.own.check(bind(c.own.tls, &binding{&f, c.functions, int32(host.MemoKey(memoKey))}))
}

// Statement compiles the first statement of text.
func (c *Conn) Statement(text string) (host.Stmt, error) {
	stmt, _, err := c.own.Prepare(text)
	return stmt, err
}

// Query runs one statement to its end, and returns its few rows.
func (c *Conn) Query(sql string, args ...value.Value) ([][]value.Value, error) {
	return host.Query(c.own, sql, args...)
}

// Interrupt stops the running statement.
func (c *Conn) Interrupt() {
	tls := libc.NewTLS()
	defer tls.Close()
	sqlite3.Xsqlite3_interrupt(tls, c.own.db)
}

// Watch says who is to hear of the functions' progress and warnings.
func (c *Conn) Watch(w host.Watcher) {
	c.functions.watcher = w
	logWatchers.Store(c.own.tls, w)
}

// Close closes the connection, and rolls back any transaction.
func (c *Conn) Close() error {
	defer c.own.tls.Close()
	logWatchers.Delete(c.own.tls)
	return c.own.check(sqlite3.Xsqlite3_close_v2(c.own.tls, c.own.db))
}

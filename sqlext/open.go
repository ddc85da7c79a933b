package sqlext

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
)

// Open opens a database whose every pooled connection has the functions.
//
// The name is a path or a "file:" URI, and may end in the driver's parameters,
// such as "?_pragma=journal_mode(WAL)". A connection waits up to five seconds
// for a busy database, unless the name sets busy_timeout. ":memory:" and ""
// are one database in memory, of at most 1 GB, which the whole pool shares and
// which lasts until Close. Outside WAL mode, and so always in memory, a write
// waits for every open Rows to be closed.
func Open(name string) (*sqlx.DB, error) {
	if err := Register(); err != nil {
		return nil, err
	}
	path, parameters, _ := strings.Cut(name, "?")
	inMemory := path == "" || path == ":memory:" || path == "file::memory:"
	if !strings.Contains(parameters, "busy_timeout") && !strings.Contains(parameters, "_timeout=") {
		parameters = strings.TrimSuffix("_pragma=busy_timeout(5000)&"+parameters, "&")
	}
	if inMemory {
		// Each connection to ":memory:" would be a database of its own.
		path, parameters = fmt.Sprintf("file:/sqlite-dtree-%d", memoryDatabases.Add(1)), "vfs=memdb&"+parameters
	}
	connector, err := sqlite.NewConnector(path + "?" + parameters)
	if err == nil && inMemory {
		connector, err = keepAlive(connector)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %q: %w", name, err)
	}
	db := sqlx.NewDb(sql.OpenDB(connector), "sqlite3") // the name by which sqlx knows the "?" placeholder
	if err := db.Ping(); err != nil {
		db.Close()
		return nil, fmt.Errorf("cannot open %q: %w", name, err)
	}
	return db, nil
}

var memoryDatabases atomic.Int64

// keptAlive holds a connection outside the pool, as a database in memory ends
// with its last connection. database/sql closes it with the DB.
type keptAlive struct {
	driver.Connector
	conn driver.Conn
}

func keepAlive(connector driver.Connector) (driver.Connector, error) {
	conn, err := connector.Connect(context.Background())
	return keptAlive{connector, conn}, err
}

func (k keptAlive) Close() error { return k.conn.Close() }

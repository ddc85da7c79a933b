package modernc

import (
	"database/sql"
	"errors"
	"reflect"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/sqlite-dtree/sqlite-dtree/internal/console"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Attach implements console.Attach. The driver does not give out its handle,
// so that is read from its field; only our shell, built with the version in
// go.mod, depends on this.
func Attach(pooled *sql.Conn) (console.Conn, error) {
	var db uintptr
	err := pooled.Raw(func(driverConn any) (err error) {
		defer work.Recover(&err)
		db = uintptr(reflect.ValueOf(driverConn).Elem().FieldByName("db").Uint())
		return nil
	})
	if err != nil {
		return nil, err
	}
	tls := libc.NewTLS()
	key := copyOut(tls, connKey)
	defer sqlite3.Xsqlite3_free(tls, key)
	handle := sqlite3.Xsqlite3_get_clientdata(tls, db, key)
	if handle == 0 {
		return nil, errors.New("the connection was opened before the functions were registered")
	}
	return direct{own: &conn{db: db, tls: tls}, functions: conns.Get(handle)}, nil
}

type direct struct{ own, functions *conn }

func (d direct) Statement(text string) (console.Statement, error) {
	stmt, _, err := d.own.Prepare(text)
	return stmt, err
}

func (d direct) Interrupt() {
	tls := libc.NewTLS()
	defer tls.Close()
	sqlite3.Xsqlite3_interrupt(tls, d.own.db)
}

func (d direct) Watch(w work.Watcher) { d.functions.watcher = w }

package modernc

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

// conn implements host.Conn.
type conn struct {
	db      uintptr
	tls     *libc.TLS // the C stack of the call in progress
	watcher host.Watcher
}

func (c *conn) lastError() error {
	return &host.Error{Code: int(sqlite3.Xsqlite3_extended_errcode(c.tls, c.db)), Message: libc.GoString(sqlite3.Xsqlite3_errmsg(c.tls, c.db))}
}

func (c *conn) check(code int32) error {
	if code != sqlite3.SQLITE_OK {
		return c.lastError()
	}
	return nil
}

func (c *conn) Prepare(sql string) (host.Stmt, string, error) {
	if err := host.CheckSQL(sql); err != nil {
		return nil, "", err
	}
	tls := c.tls
	text, out := copyOut(tls, sql), tls.Alloc(2*pointerSize)
	defer sqlite3.Xsqlite3_free(tls, text)
	defer tls.Free(2 * pointerSize)
	if err := c.check(sqlite3.Xsqlite3_prepare_v2(tls, c.db, text, -1, out, out+uintptr(pointerSize))); err != nil {
		return nil, "", err
	}
	results := array[uintptr](out, 2)
	return &stmt{conn: c, address: results[0]}, sql[results[1]-text:], nil
}

func (c *conn) Interrupted() bool { return sqlite3.Xsqlite3_is_interrupted(c.tls, c.db) != 0 }

func (c *conn) Writing() (statements []string) {
	for s := sqlite3.Xsqlite3_next_stmt(c.tls, c.db, 0); s != 0; s = sqlite3.Xsqlite3_next_stmt(c.tls, c.db, s) {
		if sqlite3.Xsqlite3_stmt_busy(c.tls, s) != 0 && sqlite3.Xsqlite3_stmt_readonly(c.tls, s) == 0 {
			statements = append(statements, libc.GoString(sqlite3.Xsqlite3_sql(c.tls, s)))
		}
	}
	return statements
}

func (c *conn) ReadBlob(table, column string, rowid int64, most int) ([]byte, int, error) {
	tls := c.tls
	names, out := copyOut(tls, "main\x00"+table+"\x00"+column), tls.Alloc(pointerSize)
	defer sqlite3.Xsqlite3_free(tls, names)
	defer tls.Free(pointerSize)
	tableName := names + uintptr(len("main\x00"))
	if err := c.check(sqlite3.Xsqlite3_blob_open(tls, c.db, names, tableName, tableName+uintptr(len(table)+1), rowid, 0, out)); err != nil {
		return nil, 0, err
	}
	blob := *at[uintptr](out)
	defer sqlite3.Xsqlite3_blob_close(tls, blob)
	size := int(sqlite3.Xsqlite3_blob_bytes(tls, blob))
	// SQLite writes only to C memory, so a piece at a time spares a second copy of the whole.
	const pieceSize = 64 << 10
	head, piece := make([]byte, min(size, most)), tls.Alloc(pieceSize)
	defer tls.Free(pieceSize)
	for done := 0; done < len(head); {
		n := int32(min(pieceSize, len(head)-done))
		if err := c.check(sqlite3.Xsqlite3_blob_read(tls, blob, piece, n, int32(done))); err != nil {
			return nil, 0, err
		}
		done += copy(head[done:], array[byte](piece, n))
	}
	return head, size, nil
}

func (c *conn) IsReadOnly() bool {
	main := copyOut(c.tls, "main")
	defer sqlite3.Xsqlite3_free(c.tls, main)
	return sqlite3.Xsqlite3_db_readonly(c.tls, c.db, main) == 1
}

func (c *conn) LastInsertRowID() int64 { return sqlite3.Xsqlite3_last_insert_rowid(c.tls, c.db) }

func (c *conn) SetLastInsertRowID(id int64) { sqlite3.Xsqlite3_set_last_insert_rowid(c.tls, c.db, id) }

func (c *conn) Watcher() host.Watcher { return c.watcher }

//go:build loadable

package main

// #include "system.h"
// #include "bridge.h"
import "C"

import (
	"io"
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// conn implements host.Conn.
type conn struct{ db *C.sqlite3 }

func (c conn) check(code C.int) error {
	if code == 0 {
		return nil
	}
	return &host.Error{Code: int(code), Message: C.GoString(C.conn_message(c.db))}
}

func (c conn) Prepare(sql string) (host.Stmt, string, error) {
	if err := host.CheckSQL(sql); err != nil {
		return nil, "", err
	}
	text := C.CString(sql)
	defer C.free(unsafe.Pointer(text))
	var compiled *C.sqlite3_stmt
	var tail *C.char
	if err := c.check(C.conn_prepare(c.db, text, &compiled, &tail)); err != nil {
		return nil, "", err
	}
	columns := C.stmt_columns(compiled)
	s := &stmt{conn: c, compiled: compiled, row: make([]value.Value, columns)}
	s.cells = (*C.cell)(C.malloc(C.size_t(columns) * C.sizeof_cell))
	return s, sql[uintptr(unsafe.Pointer(tail))-uintptr(unsafe.Pointer(text)):], nil
}

// Interrupted runs a statement, which fails if so: SQLite before 3.41 cannot simply be asked.
func (c conn) Interrupted() bool {
	C.keep_signals_off_go_stacks() // as another thread of the host may install a handler during long work
	_, err := host.Query(c, "SELECT 1")
	return err != nil && host.CodeOf(err) == host.CodeInterrupt
}

func (c conn) Writing() (statements []string) {
	for s := C.conn_next_writer(c.db, nil); s != nil; s = C.conn_next_writer(c.db, s) {
		statements = append(statements, C.GoString(C.stmt_sql(s)))
	}
	return statements
}

func (c conn) ReadBlob(table, column string, rowid int64, most int) ([]byte, int, error) {
	tableName, columnName, head := C.CString(table), C.CString(column), make([]byte, most+1)
	defer C.free(unsafe.Pointer(tableName))
	defer C.free(unsafe.Pointer(columnName))
	var size C.int
	err := c.check(C.conn_read_blob(c.db, tableName, columnName, C.int64_t(rowid), unsafe.Pointer(&head[0]), C.int(most), &size))
	return head[:min(most, int(size))], int(size), err
}

func (c conn) IsReadOnly() bool            { return C.conn_read_only(c.db) == 1 }
func (c conn) LastInsertRowID() int64      { return int64(C.conn_last_rowid(c.db)) }
func (c conn) SetLastInsertRowID(id int64) { C.conn_set_last_rowid(c.db, C.int64_t(id)) }
func (c conn) Watcher() host.Watcher       { return nil }

// stmt implements host.Stmt.
type stmt struct {
	conn
	compiled *C.sqlite3_stmt
	cells    *C.cell
	row      []value.Value
}

func (s *stmt) Columns() []string {
	names := make([]string, len(s.row))
	for i := range names {
		names[i] = C.GoString(C.stmt_column_name(s.compiled, C.int(i)))
	}
	return names
}

func (s *stmt) Origin(column int) (schema, table, name string) {
	var names [3]*C.char
	C.stmt_origin(s.compiled, C.int(column), &names[0])
	return C.GoString(names[0]), C.GoString(names[1]), C.GoString(names[2])
}

func (s *stmt) Parameters() int { return int(C.stmt_parameters(s.compiled)) }
func (s *stmt) ReadOnly() bool  { return C.stmt_read_only(s.compiled) != 0 }

func (s *stmt) Bind(args []value.Value) error {
	cells := (*C.reply)(C.malloc(C.sizeof_reply))
	defer C.free(unsafe.Pointer(cells))
	clear(unsafe.Slice((*byte)(unsafe.Pointer(cells)), C.sizeof_reply))
	reply(cells, nil, args...)
	defer C.free(cells.large)
	return s.check(C.stmt_bind(s.compiled, cells))
}

func (s *stmt) Next() ([]value.Value, error) {
	const isRow, isDone = 100, 101
	switch code := C.stmt_step(s.compiled, s.cells, C.int(len(s.row))); code {
	case isRow:
		return readCells(s.cells, s.row), nil
	case isDone:
		return nil, io.EOF
	default:
		return nil, s.check(code)
	}
}

func (s *stmt) Close() error {
	compiled := s.compiled
	C.free(unsafe.Pointer(s.cells))
	s.compiled, s.cells, s.row = nil, nil, nil
	return s.check(C.stmt_close(compiled))
}

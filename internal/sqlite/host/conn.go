// Package host is the small interface between the SQL functions and a SQLite,
// and the part of running them that is the same in every SQLite.
package host

import (
	"errors"
	"io"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Conn is the connection that called a function. It may only be used from
// the goroutine of that call.
type Conn interface {
	// Prepare compiles the first statement of sql, and returns what follows it.
	Prepare(sql string) (stmt Stmt, tail string, err error)
	// Interrupted reports whether the caller has asked to stop.
	Interrupted() bool
	// Writing lists the SQL of the statements under way that write.
	Writing() []string
	// ReadBlob reads at most that many bytes of a cell in main, and gives its size.
	ReadBlob(table, column string, rowid int64, most int) (head []byte, size int, err error)
	// IsReadOnly reports whether main was opened for reading only.
	IsReadOnly() bool
	LastInsertRowID() int64
	SetLastInsertRowID(int64)
	// Watcher is who hears of progress and warnings, or nil.
	Watcher() Watcher
}

// A Watcher hears how work is going. Any goroutine may call it.
type Watcher interface {
	Phase(description string)
	Warn(sentence string)
}

// Rows yield rows that are valid until the next call, and then io.EOF.
type Rows interface {
	Next() ([]value.Value, error)
	Close() error
}

// A Stmt is compiled SQL.
type Stmt interface {
	Rows
	Columns() []string
	// Origin names the table column that a result is, or gives empty names.
	Origin(column int) (schema, table, name string)
	Parameters() int
	ReadOnly() bool
	// Bind starts the statement anew with these parameters.
	Bind(args []value.Value) error
}

// SQLite's result codes, where they matter to us.
const (
	CodeError        = 1
	CodeBusy         = 5
	CodeNoMemory     = 7
	CodeReadOnly     = 8
	CodeInterrupt    = 9
	CodeFull         = 13
	CodeNotADatabase = 26
)

// An Error is one that SQLite gave, or is to be given.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// ErrInterrupted ends work that the caller has asked to stop.
var ErrInterrupted = &Error{CodeInterrupt, "interrupted"}

// CodeOf is the primary result code to pass on for an error.
func CodeOf(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code & 0xff
	}
	return CodeError
}

// CheckSQL refuses text that SQLite would silently read only the start of.
func CheckSQL(sql string) error {
	if strings.Contains(sql, "\x00") {
		return errors.New("the SQL holds a NUL character; write it as char(0)")
	}
	return nil
}

// Query runs one statement to its end, and returns its few rows.
func Query(conn Conn, sql string, args ...value.Value) ([][]value.Value, error) {
	stmt, _, err := conn.Prepare(sql)
	if err != nil {
		return nil, err
	}
	if err := stmt.Bind(args); err != nil {
		stmt.Close()
		return nil, err
	}
	return Drain(stmt)
}

// Drain copies all of rows, and closes them.
func Drain(rows Rows) (all [][]value.Value, err error) {
	for {
		row, err := rows.Next()
		if err == io.EOF {
			return all, rows.Close()
		} else if err != nil {
			rows.Close()
			return nil, err
		}
		all = append(all, value.CloneAll(row))
	}
}

// List yields n rows, each made when it is asked for.
func List(n int, row func(i int) []value.Value) Rows { return &list{n: n, row: row} }

type list struct {
	next, n int
	row     func(int) []value.Value
}

func (l *list) Next() ([]value.Value, error) {
	if l.next == l.n {
		return nil, io.EOF
	}
	l.next++
	return l.row(l.next - 1), nil
}

func (l *list) Close() error { return nil }

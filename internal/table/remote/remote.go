// Package remote is the sources that lie with another engine. It opens no
// connection itself: a program registers engines, from sqlext/remote.
package remote

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An Engine is a server that has tables.
type Engine interface {
	// Open starts reading a table or a query. The session outlives ctx.
	Open(ctx context.Context, source string) (Session, error)
}

// A Session reads one source, and writes nothing.
type Session interface {
	Dialect
	Columns() []Column
	// From is an item for a FROM clause, which the columns' expressions refer to.
	From() string
	// Query shows each a row that is valid until it returns. It ends the query
	// on the server if each fails or ctx ends, and the session is then of no more use.
	Query(ctx context.Context, sql string, each func(row []value.Value) error) error
	// MostResultBytes is the size from which the engine refuses a query's result, or 0 for none.
	MostResultBytes() int64
	// Close may be called while a query runs, and ends it.
	Close()
}

// A Column is one of a source's, with SQL for what it holds as SQLite would.
type Column struct {
	Name  string
	Type  Type
	IsKey bool
	// Value gives a 64-bit integer, a double that is never NaN, a text that is
	// compared byte by byte, or bytes.
	Value string
	// Number gives a double that is ordered as the values are, or is "" for texts and bytes.
	Number string
}

// Type is what a column's Value is.
type Type uint8

const (
	Text Type = iota
	Blob
	Integer // also a boolean
	Float
	Date      // as ISO text; its Number is milliseconds since 1970
	Timestamp // likewise, in UTC
)

var engines sync.Map // name → Engine

var validName = pattern.Lazy(`^[\pL_][\pL\pN_-]*$`)

// Register names an engine for the whole process. It replaces any of that name.
func Register(name string, e Engine) error {
	if !validName().MatchString(name) {
		return errors.New("a remote's name must be a word of letters, digits, _ and -, such as wh")
	}
	engines.Store(name, e)
	return nil
}

// Find reads NAME:SOURCE, if NAME has been registered.
func Find(text string) (e Engine, name, source string, found bool) {
	name, source, hasName := strings.Cut(text, ":")
	registered, found := engines.Load(name)
	if !hasName || !found || strings.HasPrefix(source, "//") {
		return nil, "", "", false
	}
	return registered.(Engine), name, strings.TrimSpace(source), true
}

// Unknown explains text that is no local table, if it looks like a remote source.
func Unknown(text string) error {
	name, rest, hasName := strings.Cut(text, ":")
	if !hasName || !validName().MatchString(name) {
		return nil
	}
	const how = "register one with sqlrun's --remote NAME=URL, or with Register in Go, and write the source as NAME:TABLE"
	if strings.HasPrefix(rest, "//") {
		return errors.New("a source cannot be a URL; " + how)
	}
	return fmt.Errorf("no table of that name, and no remote %s; %s", suggest.Quote(name), how)
}

var startsAsQuery = pattern.Lazy(`(?is)^(\s|--[^\n]*\n|/\*.*?\*/)*(\(|(select|with|values|table)[\s(*'"])`)

// closing is a semicolon and the comments after it. One with a quote in it may be part of a text.
var closing = pattern.Lazy(`;(\s|;|--[^\n'"$*\x60]*|/\*[^'"$*\x60]*\*/)*$`)

// Query is a source in brackets, if it is a query. If not, it is a table's name.
func Query(source string) (query string, isQuery bool) {
	if !startsAsQuery().MatchString(source) {
		return "", false
	}
	return "(" + closing().ReplaceAllString(source, "") + "\n)", true
}

// Aliased is an item for FROM that calls a relation's columns c0, c1, …, so that no name needs quoting.
func Aliased(relation string, columns int) string {
	names := make([]string, columns)
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	return relation + " AS source (" + strings.Join(names, ", ") + ")"
}

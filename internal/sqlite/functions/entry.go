// Package functions is the SQL functions, written once for every host. The
// catalogue lists them; a file for each family implements them.
package functions

import (
	"math"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Version is the product's version.
const Version = "1.3.0"

// The three ways to implement a function.
type (
	scalar    func(*session) host.Scalar
	aggregate func(*session) host.Aggregate
	table     func(s *session, args []value.Value) (host.Rows, error)
)

// A Family is functions that belong on one page of help.
type Family struct {
	Name    string
	Entries []Entry
}

// An Entry is all there is to know about a function. Registration, .help,
// arity errors and the reference are all made from it.
type Entry struct {
	Name           string
	Args, Optional []string // the names of its arguments
	Repeated       []string // or of those that it takes any number of times
	Description    string
	Example        string   // runs after examples/grades.sql
	Columns        []string // of a table function
	Hidden         []string // further ones, which SELECT * leaves out
	Safety         host.Safety

	scalar    scalar
	aggregate aggregate
	window    aggregate
	table     table

	withHidden   table  // if set, it serves the queries that read a hidden column
	key          string // see host.Table
	harmlessWith int    // if set, a number of arguments that leaves out the source
}

// Signature shows the call, with optional arguments in brackets.
func (e *Entry) Signature() string {
	args := strings.Join(e.Args, ", ")
	for _, name := range e.Optional {
		args += " [, " + name
	}
	if e.Repeated != nil {
		args += strings.Join(e.Repeated, ", ") + ", …"
	}
	return e.Name + "(" + args + strings.Repeat("]", len(e.Optional)) + ")"
}

// Kind is "scalar", "aggregate", "window" or "table".
func (e *Entry) Kind() string {
	switch {
	case e.scalar != nil:
		return "scalar"
	case e.aggregate != nil:
		return "aggregate"
	case e.window != nil:
		return "window"
	}
	return "table"
}

// For makes the functions of one connection.
func For(conn host.Conn) []host.Function {
	s := &session{conn: conn}
	var functions []host.Function
	for _, family := range Catalogue {
		for i := range family.Entries {
			f := family.Entries[i].bind(s)
			functions = append(functions, f)
			if n := family.Entries[i].harmlessWith; n > 0 {
				functions = append(functions, host.Function{Name: f.Name, MinArgs: n, MaxArgs: n, IsOverload: true, Safety: host.Harmless, Scalar: f.Scalar})
			}
		}
	}
	return functions
}

func (e *Entry) bind(s *session) host.Function {
	f := host.Function{Name: e.Name, Signature: e.Signature(), Safety: e.Safety}
	f.MinArgs, f.MaxArgs = len(e.Args), len(e.Args)+len(e.Optional)
	if e.Repeated != nil {
		f.MaxArgs = math.MaxInt
	}
	switch {
	case e.scalar != nil && e.Safety == host.Direct:
		f.Scalar = func() host.Scalar { return oncePerStatement(s, e.scalar(s)) }
	case e.scalar != nil:
		f.Scalar = func() host.Scalar { return e.scalar(s) }
	case e.aggregate != nil:
		f.Aggregate = func() host.Aggregate { return e.aggregate(s) }
	case e.window != nil:
		f.Aggregate, f.IsWindow = func() host.Aggregate { return e.window(s) }, true
	default:
		f.Table = &host.Table{
			Columns: e.Columns, Hidden: e.Hidden, Key: e.key, Cursors: &s.cursors, Changes: &s.changes,
			Open: func(args []value.Value) (host.Rows, error) { return e.table(s, args) },
		}
		if e.withHidden != nil {
			f.Table.OpenWithHidden = func(args []value.Value) (host.Rows, error) { return e.withHidden(s, args) }
		}
	}
	return f
}

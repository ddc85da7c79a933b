package host

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Table is a table-valued function.
type Table struct {
	Columns []string
	// Hidden are further columns, which SELECT * leaves out. A row has them last.
	Hidden []string
	// Key, if set, is the column that queries join on, and is worth an index.
	Key string
	// Cursors are those of all the connection's table functions that have a key.
	Cursors *KeyedCursors
	// Changes counts the changes after which the same arguments may give other rows.
	Changes *int
	// Open starts the rows. It may keep args, of which those left out are NULL.
	Open func(args []value.Value) (Rows, error)

	// OpenWithHidden, if set, is Open for a query that reads a hidden column, which Open may then leave out.
	OpenWithHidden func(args []value.Value) (Rows, error)

	unfiltered *Cursor // opened, and not yet given its arguments
}

// Schema declares a table function. Its arguments are hidden columns, named so
// that no join finds them ambiguous; a spare one catches an argument too many.
func (f *Function) Schema() string {
	var columns []string
	for _, name := range f.Table.Columns {
		columns = append(columns, sqltext.Quoted(name))
	}
	for i := range f.MaxArgs + 1 {
		columns = append(columns, fmt.Sprintf(`"$%d" HIDDEN`, i+1))
	}
	for _, name := range f.Table.Hidden { // after the arguments, as SQLite gives those to the first hidden columns
		columns = append(columns, sqltext.Quoted(name)+" HIDDEN")
	}
	return "CREATE TABLE x (" + strings.Join(columns, ", ") + ")"
}

// A Constraint is a term of a query on one column, as the planner offers it.
type Constraint struct {
	Column                    int
	IsEqual, Usable, IsBinary bool
	MayBeList                 bool // it is an IN, or this SQLite cannot tell

	// Plan sets these.
	Argument int // its place among Filter's values from 1, or 0
	Omit     bool
}

// In a plan, bit i says that argument i is given.
const (
	byKey       = 1 << (16 + iota) // a key follows the arguments
	isListed                       // which is one of an IN
	isJoined                       // the key must equal something from a table that comes later
	readsHidden                    // the query reads one of the table's Hidden columns
	ofArgs      = byKey - 1
)

// Plan chooses the constraints to pass to Filter, given a bit for each column that the query reads. It reports false if an
// argument is not known yet, so that SQLite tries another order of tables.
func (f *Function) Plan(constraints []Constraint, columnsRead uint64) (plan int, cost, rows float64, ok bool) {
	if f.Table.OpenWithHidden != nil && columnsRead>>(len(f.Table.Columns)+f.MaxArgs+1) != 0 {
		plan = readsHidden
	}
	var wanted int
	chosen := map[int]*Constraint{}
	for i := range constraints {
		c := &constraints[i]
		argument := c.Column - len(f.Table.Columns)
		switch {
		case argument > f.MaxArgs:
		case c.IsEqual && argument >= 0:
			wanted |= 1 << argument
			if c.Usable && plan&(1<<argument) == 0 {
				plan, chosen[1<<argument] = plan|1<<argument, c
			}
		case c.IsEqual && c.Column >= 0 && f.Table.Columns[c.Column] == f.Table.Key && c.Usable && c.IsBinary:
			plan, chosen[byKey] = plan|byKey, c
		case c.IsEqual && c.Column >= 0 && f.Table.Columns[c.Column] == f.Table.Key && !c.Usable && !c.MayBeList:
			plan |= isJoined
		}
	}
	if c := chosen[byKey]; c != nil && c.MayBeList {
		plan |= isListed
	}
	for bit, c := range chosen {
		c.Argument, c.Omit = bits.OnesCount(uint(plan&(bit-1)))+1, bit != byKey
	}
	// The cost is high so that a join scans the function once, as its outer loop.
	cost, rows = 1e9, 1000
	if plan&byKey != 0 {
		cost, rows = cost/2, 1
	}
	return plan, cost, rows, plan&wanted == wanted
}

package host

import (
	"fmt"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Safety says where SQLite may let a function be used.
type Safety uint8

const (
	// Pure depends on its arguments alone, and may be used anywhere.
	Pure Safety = iota
	// Harmless may look a model up by name, so no index may depend on it.
	Harmless
	// Direct trains, writes or runs SQL, so no database file may call it.
	Direct
)

// A Function is a SQL function of one connection. One of Scalar, Aggregate and Table is set.
type Function struct {
	Name, Signature  string
	MinArgs, MaxArgs int
	IsOverload       bool // for exactly MinArgs, beside a Function of the same name
	Safety           Safety

	// Scalar makes the function anew for each run of a statement, so that it
	// may remember what holds for that long.
	Scalar func() Scalar
	// Aggregate makes the state of one group.
	Aggregate func() Aggregate
	IsWindow  bool // its Aggregate is a Window
	Table     *Table
}

// A Scalar may return bytes that are valid only until its next call.
type Scalar func(args []value.Value) (value.Value, error)

// An Aggregate sums up the rows of a group.
type Aggregate interface {
	Step(args []value.Value) error
	Value() (value.Value, error)
}

// A Window can also take a row out again.
type Window interface {
	Aggregate
	Inverse(args []value.Value) error
}

// Arity is the number of arguments to register: any, so that a wrong number
// reaches us and gets a helpful error, unless the entry is an overload.
func (f *Function) Arity() int {
	if f.IsOverload {
		return f.MinArgs
	}
	return -1
}

// checksSafely is the first SQLite that keeps a CHECK constraint from running a
// direct-only function which is not flagged deterministic.
const checksSafely = 3_050_000

// Flags are those of sqlite3_create_function, for that version of SQLite.
func (f *Function) Flags(version int) int {
	const utf8, deterministic, directOnly, innocuous, resultSubtype = 1, 0x800, 0x80000, 0x200000, 0x1000000
	switch {
	case f.Safety == Pure:
		return utf8 | deterministic | innocuous
	case f.Safety == Harmless:
		return utf8 | innocuous | resultSubtype
	case version < checksSafely:
		// SQLite then runs a call with constant arguments once, before the
		// statement's first row. That is the lesser evil.
		return utf8 | deterministic | directOnly | resultSubtype
	}
	return utf8 | directOnly | resultSubtype
}

// MemoKey is the index of a function's Call among a statement's auxiliary
// data. SQLite keeps data under a negative index for a whole run, whether or
// not the arguments are constant; its JSON functions rely on the same.
func MemoKey(function int) int { return -0x64747200 - function }

// JSONSubtype marks a result as JSON.
const JSONSubtype = 'J'

func (f *Function) checkArity(n int) error {
	if n < f.MinArgs || n > f.MaxArgs {
		return fmt.Errorf("wrong number of arguments (%d); call it as %s", n, f.Signature)
	}
	return nil
}

// blame, when deferred, puts the function's name before an error.
func (f *Function) blame(err *error) {
	if *err != nil && !strings.HasPrefix((*err).Error(), f.Name+": ") {
		*err = fmt.Errorf("%s: %w", f.Name, *err)
	}
}

// Args is scratch space for a call's arguments.
type Args []value.Value

// Room returns space for n arguments.
func (a *Args) Room(n int) []value.Value {
	if n > cap(*a) {
		*a = make(Args, n)
	}
	return (*a)[:n]
}

// A Call is a scalar function within one run of a statement.
type Call struct {
	Args
	function *Function
	scalar   Scalar
}

// NewCall starts a scalar function for a statement.
func (f *Function) NewCall() *Call { return &Call{function: f, scalar: f.Scalar()} }

// Run calls the function.
func (c *Call) Run(args []value.Value) (result value.Value, err error) {
	defer c.function.blame(&err)
	defer work.Recover(&err)
	if err := c.function.checkArity(len(args)); err != nil {
		return result, err
	}
	return c.scalar(args)
}

// A Group is an aggregate at work on one group or window.
type Group struct {
	Args
	function *Function
	state    Aggregate
	failed   bool
}

// NewGroup starts an aggregate.
func (f *Function) NewGroup() *Group { return &Group{function: f, state: f.Aggregate()} }

// Step adds a row, or with inverse takes it out.
func (g *Group) Step(args []value.Value, inverse bool) (err error) {
	defer g.function.blame(&err)
	defer work.Recover(&err)
	g.failed = true
	if err = g.function.checkArity(len(args)); err == nil && inverse {
		err = g.state.(Window).Inverse(args)
	} else if err == nil {
		err = g.state.Step(args)
	}
	g.failed = err != nil
	return err
}

// Value is the result so far. SQLite asks for it even to clean up after an
// error, when it is not worth computing.
func (g *Group) Value() (result value.Value, err error) {
	defer g.function.blame(&err)
	defer work.Recover(&err)
	if g.failed {
		return result, nil
	}
	return g.state.Value()
}

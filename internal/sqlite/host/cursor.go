package host

import (
	"io"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Cursor walks the rows of a table function.
type Cursor struct {
	Row   []value.Value // nil after the last
	RowID int64

	function *Function
	args     []value.Value
	rows     Rows
	changes  int    // of the Table, when args were given
	onKey    func() // see DoubtfulKeys

	// A subquery or the inner side of a LEFT JOIN is filtered again for every outer
	// row. From the second time on, its rows are kept and found by key.
	kept    [][]value.Value
	byKey   map[string][]int
	matches []int
}

// NewCursor opens a cursor on a table function.
func (f *Function) NewCursor() *Cursor {
	f.Table.unfiltered = &Cursor{function: f}
	return f.Table.unfiltered
}

// Close ends the cursor. A correlated subquery opens its next cursor just
// before it closes the last, which then passes on the rows that it has kept.
func (c *Cursor) Close() {
	c.endRows()
	if heir := c.function.Table.unfiltered; heir == c {
		c.function.Table.unfiltered = nil
	} else if heir != nil {
		heir.args, heir.changes, heir.kept, heir.byKey = c.args, c.changes, c.kept, c.byKey
	}
}

// Filter starts the rows anew, with the values that Plan asked for.
func (c *Cursor) Filter(plan int, values []value.Value) (err error) {
	defer c.function.blame(&err)
	defer work.Recover(&err)
	c.endRows()
	c.function.Table.unfiltered = nil
	if err := c.function.checkArity(bits.Len(uint(plan &^ byKey))); err != nil {
		return err
	}
	args := make([]value.Value, c.function.MaxArgs)
	for i := range args {
		if plan&(1<<i) != 0 {
			args[i], values = values[0], values[1:]
		}
	}
	same := func(a, b value.Value) bool { return a.Type() == b.Type() && value.Compare(a, b) == 0 }
	if plan&byKey == 0 || !slices.EqualFunc(args, c.args, same) || c.changes != *c.function.Table.Changes {
		c.changes = *c.function.Table.Changes
		c.args, c.kept, c.byKey, c.RowID = value.CloneAll(args), nil, nil, 0
		if c.rows, err = c.function.Table.Open(c.args); err != nil {
			return err
		}
		if doubtful, ok := c.rows.(DoubtfulKeys); ok {
			c.onKey = doubtful.Warn
		}
		return c.Next()
	}
	if c.byKey == nil {
		if err := c.keep(); err != nil {
			return err
		}
	}
	c.matches = c.byKey[looseKey(values[0])]
	return c.Next()
}

func (c *Cursor) keep() error {
	rows, err := c.function.Table.Open(c.args)
	if err != nil {
		return err
	}
	if c.kept, err = Drain(rows); err != nil {
		return err
	}
	c.byKey = make(map[string][]int, len(c.kept))
	for i, row := range c.kept {
		key := looseKey(row[slices.Index(c.function.Table.Columns, c.function.Table.Key)])
		c.byKey[key] = append(c.byKey[key], i)
	}
	return nil
}

// looseKey is the same for values that any affinity could make equal. SQLite
// still checks each row that is found.
func looseKey(v value.Value) string {
	text := v.String()
	if x, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil || x != 0 {
		return strconv.FormatFloat(x+0, 'g', -1, 64)
	}
	return text
}

// Next moves to the next row.
func (c *Cursor) Next() (err error) {
	defer c.function.blame(&err)
	defer work.Recover(&err)
	c.Row = nil
	switch {
	case c.rows != nil:
		c.RowID++
		if c.Row, err = c.rows.Next(); err == io.EOF {
			return c.endRows()
		}
	case len(c.matches) > 0:
		c.Row, c.RowID, c.matches = c.kept[c.matches[0]], int64(c.matches[0])+1, c.matches[1:]
	}
	return err
}

// Column is a value of the row, or an argument.
func (c *Cursor) Column(i int) value.Value {
	if i < len(c.Row) {
		if c.onKey != nil && c.function.Table.Columns[i] == c.function.Table.Key {
			c.onKey()
			c.onKey = nil
		}
		return c.Row[i]
	}
	i -= len(c.function.Table.Columns)
	if 0 <= i && i < len(c.args) {
		return c.args[i]
	}
	return value.Value{}
}

func (c *Cursor) endRows() (err error) {
	defer work.Recover(&err)
	rows := c.rows
	c.Row, c.rows, c.matches = nil, nil, nil
	if rows == nil {
		return nil
	}
	return rows.Close()
}

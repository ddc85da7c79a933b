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

	function    *Function
	args        []value.Value
	rows        Rows
	readsHidden bool
	changes     int    // of the Table, when args were given
	onKey       func() // see CountedRows
	keying
	firstKey value.Value // that it was searched for

	// A subquery or the inner side of a LEFT JOIN is filtered again for every outer
	// row. From the second time on, its rows are kept and found by key.
	kept    [][]value.Value
	byKey   map[string][]int
	matches []int
}

// NewCursor opens a cursor on a table function.
func (f *Function) NewCursor() *Cursor {
	f.Table.unfiltered = &Cursor{function: f}
	if f.Table.Key != "" {
		f.Table.Cursors.open = append(f.Table.Cursors.open, f.Table.unfiltered)
	}
	return f.Table.unfiltered
}

// Close ends the cursor. A correlated subquery opens its next cursor just
// before it closes the last, which then passes on the rows that it has kept.
func (c *Cursor) Close() {
	c.endRows()
	c.function.Table.Cursors.remove(c)
	if heir := c.function.Table.unfiltered; heir == c {
		c.function.Table.unfiltered = nil
	} else if heir != nil {
		heir.args, heir.changes, heir.kept, heir.byKey = c.args, c.changes, c.kept, c.byKey
		heir.keying, heir.firstKey, heir.readsHidden = c.keying, c.firstKey, c.readsHidden
	}
}

// Filter starts the rows anew, with the values that Plan asked for.
func (c *Cursor) Filter(plan int, values []value.Value) (err error) {
	defer c.function.blame(&err)
	defer work.Recover(&err)
	c.endRows()
	c.function.Table.unfiltered = nil
	if err := c.function.checkArity(bits.Len(uint(plan & ofArgs))); err != nil {
		return err
	}
	args := make([]value.Value, c.function.MaxArgs)
	for i := range args {
		if plan&(1<<i) != 0 {
			args[i], values = values[0], values[1:]
		}
	}
	same := func(a, b value.Value) bool { return a.Type() == b.Type() && value.Compare(a, b) == 0 }
	if plan&byKey == 0 || !slices.EqualFunc(args, c.args, same) || c.changes != *c.function.Table.Changes || c.readsHidden != (plan&readsHidden != 0) {
		c.changes, c.readsHidden = *c.function.Table.Changes, plan&readsHidden != 0
		c.args, c.kept, c.byKey, c.RowID = value.CloneAll(args), nil, nil, 0
		if c.rows, err = c.open(); err != nil {
			return err
		}
		c.keying = keying{hasStarted: true, isOuter: plan&isJoined != 0}
		if counted, ok := c.rows.(CountedRows); ok {
			c.onKey, c.counted = counted.Warn, &counted
		}
		if plan&byKey != 0 {
			c.firstKey = value.Clone(values[0])
		}
		if err := c.function.Table.Cursors.checkJoin(c, false); err != nil {
			return err
		}
		return c.Next()
	}
	if err := c.function.Table.Cursors.checkJoin(c, plan&isListed == 0 && !same(values[0], c.firstKey)); err != nil {
		return err
	}
	if c.byKey == nil {
		if err := c.keep(); err != nil {
			return err
		}
	}
	c.matches = c.byKey[looseKey(values[0])]
	return c.Next()
}

func (c *Cursor) open() (Rows, error) {
	if c.readsHidden {
		return c.function.Table.OpenWithHidden(c.args)
	}
	return c.function.Table.Open(c.args)
}

func (c *Cursor) keep() error {
	rows, err := c.open()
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

// Shown is the row without its hidden columns.
func (c *Cursor) Shown() []value.Value { return c.Row[:min(len(c.Row), len(c.function.Table.Columns))] }

// Column is a value of the row, or an argument.
func (c *Cursor) Column(i int) value.Value {
	table := c.function.Table
	argument := i - len(table.Columns)
	if argument > c.function.MaxArgs {
		i -= c.function.MaxArgs + 1
	} else if argument >= len(c.args) {
		return value.Value{}
	} else if argument >= 0 {
		return c.args[argument]
	} else if c.onKey != nil && table.Columns[i] == table.Key {
		c.onKey()
		c.onKey = nil
	}
	if i < len(c.Row) {
		return c.Row[i]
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

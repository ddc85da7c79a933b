package ingest

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A rawColumn holds values as they were read, until all have been seen and
// the column's kind is known. A number lies in its cell; for any other value
// the cell is an index into the pool. Encoding overwrites the cells in place.
type rawColumn struct {
	name   string
	isKey  bool
	traits schema.Traits
	memory *budget.Account // for typing it

	cells spill.Numbers
	first value.Type    // of the first cell
	types spill.Numbers // of every cell; empty while all are like the first

	pool   spill.Values
	shared value.Dictionary // pooled values that later rows may point to again

	cellCursor, typeCursor spill.Cursor
}

const (
	// pooled is the type of a cell that points into the pool.
	pooled value.Type = 0xff

	// mostShared stops a column of ever new texts from filling a hash table.
	mostShared = spill.ResidentValues
)

func (c *rawColumn) add(v value.Value) { c.cells.Append(c.cellOf(v, c.cells.Len())) }

// addEvery adds the first value, and every stride-th after it.
func (c *rawColumn) addEvery(stride int, values []value.Value) {
	for at := 0; at < len(values); {
		row := c.cells.Len()
		cells := c.cells.Extend((len(values) - at + stride - 1) / stride)
		for i := range cells {
			if v := values[at]; v.Type() == value.FloatType && c.first == value.FloatType && c.types.Len() == 0 {
				cells[i] = v.Float()
			} else {
				cells[i] = c.cellOf(v, row+i)
			}
			at += stride
		}
	}
}

// cellOf makes the cell of the next row, and notes its type.
func (c *rawColumn) cellOf(v value.Value, row int) float64 {
	kind, cell := v.Type(), v.Float()
	if kind >= value.TextType || kind == value.IntType && math.Abs(cell) >= 1<<53 {
		kind, cell = pooled, float64(c.addToPool(v))
	}
	if kind != c.first || c.types.Len() > 0 {
		c.noteType(kind, row)
	}
	return cell
}

func (c *rawColumn) noteType(kind value.Type, row int) {
	if row == 0 {
		c.first = kind
		return
	}
	for c.types.Len() < row {
		c.types.Append(float64(c.first))
	}
	c.types.Append(float64(kind))
}

func (c *rawColumn) typeAt(row int) value.Type {
	if c.types.Len() == 0 {
		return c.first
	}
	return value.Type(c.typeCursor.At(&c.types, row))
}

func (c *rawColumn) addToPool(v value.Value) int {
	index, found := c.shared.Find(v)
	if found {
		return index
	}
	index = c.pool.Add(v)
	if index < mostShared && len(v.Bytes()) <= 256 {
		c.shared.Set(v, index)
	}
	return index
}

// at is the value of a row.
func (c *rawColumn) at(row int) value.Value {
	return c.valueOf(c.cellCursor.At(&c.cells, row), c.typeAt(row))
}

func (c *rawColumn) valueOf(cell float64, kind value.Type) value.Value {
	switch kind {
	case value.IntType:
		return value.Int(int64(cell))
	case value.FloatType:
		return value.Float(cell)
	case pooled:
		return c.pool.At(int(cell))
	}
	return value.Value{}
}

// keep drops the rows that have a 0 in isKept, and the pooled values that only they had.
func (c *rawColumn) keep(isKept *spill.Numbers) {
	kept := rawColumn{name: c.name, isKey: c.isKey, traits: c.traits, memory: c.memory}
	if c.cells.File() != nil {
		kept.SpillTo(c.cells.File())
	}
	for first, flags := range isKept.All() {
		for i, flag := range flags {
			if flag != 0 {
				kept.add(c.at(first + i))
			}
		}
	}
	*c = kept
}

func (c *rawColumn) SpillTo(file *spill.File) {
	c.cells.SpillTo(file)
	c.types.SpillTo(file)
	c.pool.SpillTo(file)
}

func (c *rawColumn) bytes() int64 { return c.cells.Bytes() + c.types.Bytes() + c.pool.Bytes() }

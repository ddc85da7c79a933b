package data

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
)

// A rawColumn holds values as they were read, until all have been seen and
// the column's kind is known. A number lies in its cell; for any other value
// the cell is an index into the pool. Encoding overwrites the cells in place.
type rawColumn struct {
	name   string
	isKey  bool
	traits Traits

	cells Numbers
	first Type    // of the first cell
	types Numbers // of every cell; empty while all are like the first

	pool   pool
	shared Dictionary // pooled values that later rows may point to again

	cellCursor, typeCursor Cursor
}

const (
	// pooled is the type of a cell that points into the pool.
	pooled Type = 0xff

	// mostShared stops a column of ever new texts from filling a hash table.
	mostShared = 1 << 12

	// categoryBytes covers one category while its column is being encoded.
	categoryBytes = 200
)

func (c *rawColumn) add(v *Value) { c.cells.Append(c.cellOf(v, c.cells.Len())) }

// addEvery adds the first value, and every stride-th after it.
func (c *rawColumn) addEvery(stride int, values []Value) {
	for at := 0; at < len(values); {
		row := c.cells.Len()
		cells := c.cells.extend((len(values) - at + stride - 1) / stride)
		for i := range cells {
			if v := &values[at]; v.kind == FloatType && c.first == FloatType && c.types.Len() == 0 {
				cells[i] = math.Float64frombits(v.bits)
			} else {
				cells[i] = c.cellOf(v, row+i)
			}
			at += stride
		}
	}
}

// cellOf makes the cell of the next row, and notes its type.
func (c *rawColumn) cellOf(v *Value, row int) float64 {
	kind, cell := v.kind, math.Float64frombits(v.bits)
	if kind == IntType {
		cell = float64(int64(v.bits))
	}
	if kind >= TextType || kind == IntType && math.Abs(cell) >= 1<<53 {
		kind, cell = pooled, float64(c.addToPool(*v))
	}
	if kind != c.first || c.types.Len() > 0 {
		c.noteType(kind, row)
	}
	return cell
}

func (c *rawColumn) noteType(kind Type, row int) {
	if row == 0 {
		c.first = kind
		return
	}
	for c.types.Len() < row {
		c.types.Append(float64(c.first))
	}
	c.types.Append(float64(kind))
}

func (c *rawColumn) typeAt(row int) Type {
	if c.types.Len() == 0 {
		return c.first
	}
	return Type(c.typeCursor.At(&c.types, row))
}

func (c *rawColumn) addToPool(v Value) int {
	index, found := c.shared.Find(v)
	if found {
		return index
	}
	index = c.pool.add(v)
	if index < mostShared && len(v.bytes) <= 256 {
		c.shared.Set(v, index)
	}
	return index
}

// at is the value of a row.
func (c *rawColumn) at(row int) Value {
	return c.valueOf(c.cellCursor.At(&c.cells, row), c.typeAt(row))
}

func (c *rawColumn) valueOf(cell float64, kind Type) Value {
	switch kind {
	case IntType:
		return Int(int64(cell))
	case FloatType:
		return Float(cell)
	case pooled:
		return c.pool.at(int(cell))
	}
	return Value{}
}

// keep drops the rows that have a 0 in isKept, and the pooled values that only they had.
func (c *rawColumn) keep(isKept *Numbers) {
	kept := rawColumn{name: c.name, isKey: c.isKey, traits: c.traits}
	if c.cells.file != nil {
		kept.spillTo(c.cells.file)
	}
	for first, flags := range isKept.All() {
		for i, flag := range flags {
			if flag != 0 {
				v := c.at(first + i)
				kept.add(&v)
			}
		}
	}
	*c = kept
}

func (c *rawColumn) spillTo(file *spill.File) {
	c.cells.spillTo(file)
	c.types.spillTo(file)
	c.pool.spillTo(file)
}

// newNumbers starts a list that is kept where the column is.
func (c *rawColumn) newNumbers() *Numbers { return &Numbers{file: c.cells.file} }

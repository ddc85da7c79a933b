package data

import "math"

// A rawColumn holds values as they were read, until all have been seen and
// the column's kind is known. A number lies in its cell; for any other value
// the cell is an index into the pool. Encoding overwrites the cells in place.
type rawColumn struct {
	name   string
	isKey  bool
	traits Traits

	cells Numbers
	first Type         // of the first cell
	types Chunks[Type] // of every cell; empty while all are like the first

	pool      Chunks[Value]
	shared    Dictionary // pooled values that later rows may point to again
	arena     []byte
	poolBytes int64
}

const (
	// pooled is the type of a cell that points into the pool.
	pooled Type = 0xff

	// mostShared stops a column of ever new texts from filling a hash table.
	mostShared = 1 << 12

	// pooledValueBytes covers a Value, and its place in the tables that encode it.
	pooledValueBytes = 64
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
		c.types.Append(c.first)
	}
	c.types.Append(kind)
}

func (c *rawColumn) typeAt(row int) Type {
	if c.types.Len() == 0 {
		return c.first
	}
	return c.types.At(row)
}

func (c *rawColumn) addToPool(v Value) int {
	index, found := c.shared.Find(v)
	if found {
		return index
	}
	if len(v.bytes) > cap(c.arena)-len(c.arena) {
		c.arena = make([]byte, 0, max(len(v.bytes), min(2*cap(c.arena), 1<<20)))
	}
	start := len(c.arena)
	c.arena = append(c.arena, v.bytes...)
	v.bytes, v.subtype = c.arena[start:len(c.arena):len(c.arena)], 0

	index = c.pool.Len()
	c.pool.Append(v)
	c.poolBytes += int64(pooledValueBytes + len(v.bytes))
	if index < mostShared && len(v.bytes) <= 256 {
		c.shared.Set(v, index)
	}
	return index
}

// at is the value of a row.
func (c *rawColumn) at(row int) Value { return c.valueOf(c.cells.At(row), c.typeAt(row)) }

func (c *rawColumn) valueOf(cell float64, kind Type) Value {
	switch kind {
	case IntType:
		return Int(int64(cell))
	case FloatType:
		return Float(cell)
	case pooled:
		return c.pool.At(int(cell))
	}
	return Value{}
}

// keep drops all but those rows, and the pooled values that only others had.
func (c *rawColumn) keep(rows []int32) {
	for i := 0; c.types.Len() > 0 && i < len(rows); i++ {
		c.types.Set(i, c.types.At(int(rows[i])))
	}
	c.cells.keep(rows)
	used := make([]bool, c.pool.Len())
	for row := range rows {
		if c.typeAt(row) == pooled {
			used[int(c.cells.At(row))] = true
		}
	}
	for i := range used {
		if !used[i] {
			c.pool.Set(i, Value{})
		}
	}
}

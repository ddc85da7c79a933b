package data

import "math"

// A rawColumn holds values as they were read, until all have been seen and
// the column's kind is known. A number lies in its cell; for any other value
// the cell is an index into the pool. Encoding overwrites the cells in place.
type rawColumn struct {
	name   string
	isKey  bool
	traits Traits

	types Chunks[Type]
	cells Chunks[float64]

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

func (c *rawColumn) add(v *Value) {
	kind, cell := v.kind, math.Float64frombits(v.bits)
	if kind == IntType {
		cell = float64(int64(v.bits))
	}
	if kind >= TextType || kind == IntType && math.Abs(cell) >= 1<<53 {
		kind, cell = pooled, float64(c.addToPool(*v))
	}
	c.types.Append(kind)
	c.cells.Append(cell)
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
	v.bytes, v.isJSON = c.arena[start:len(c.arena):len(c.arena)], false

	index = c.pool.Len()
	c.pool.Append(v)
	c.poolBytes += int64(pooledValueBytes + len(v.bytes))
	if index < mostShared && len(v.bytes) <= 256 {
		c.shared.Set(v, index)
	}
	return index
}

// at is the value of a row.
func (c *rawColumn) at(row int) Value {
	switch cell := c.cells.At(row); c.types.At(row) {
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
	c.types.keep(rows)
	c.cells.keep(rows)
	used := make([]bool, c.pool.Len())
	for row := range rows {
		if c.types.At(row) == pooled {
			used[int(c.cells.At(row))] = true
		}
	}
	for i := range used {
		if !used[i] {
			c.pool.Set(i, Value{})
		}
	}
}

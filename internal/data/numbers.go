package data

import (
	"iter"
	"math"
	"slices"
)

// Numbers is a column's cells. Like Chunks it grows without copying. A full
// chunk of small whole numbers, as counts and categories are, takes two bytes a cell.
type Numbers struct {
	chunks []numberChunk
	length int
}

// A numberChunk has one of its two forms.
type numberChunk struct {
	wide   []float64
	narrow []uint16
}

// narrowNull is NaN in a narrow chunk.
const narrowNull = math.MaxUint16

var nan = math.NaN()

// Len is the number of cells.
func (n *Numbers) Len() int { return n.length }

// At is cell i.
func (n *Numbers) At(i int) float64 {
	c := &n.chunks[i>>chunkBits]
	if c.narrow == nil {
		return c.wide[i&(chunkSize-1)]
	}
	return widen(c.narrow[i&(chunkSize-1)])
}

func widen(cell uint16) float64 {
	if cell == narrowNull {
		return nan
	}
	return float64(cell)
}

// Append adds a cell at the end.
func (n *Numbers) Append(x float64) { n.extend(1)[0] = x }

// extend adds that many cells, or as many as the last chunk has room for, to be filled.
func (n *Numbers) extend(cells int) []float64 {
	used := n.length & (chunkSize - 1)
	if used == 0 {
		n.startChunk()
	}
	cells = min(cells, chunkSize-used)
	last := &n.chunks[len(n.chunks)-1]
	last.wide, n.length = slices.Grow(last.wide, cells)[:used+cells], n.length+cells
	return last.wide[used:]
}

func (n *Numbers) startChunk() {
	var wide []float64 // the first starts empty, as most tables are small
	if len(n.chunks) > 0 {
		full := &n.chunks[len(n.chunks)-1]
		wide = full.wide[:0]
		if !full.pack(full.wide) {
			wide = make([]float64, 0, chunkSize)
		}
	}
	n.chunks = append(n.chunks, numberChunk{wide: wide})
}

// pack makes the chunk a narrow copy of cells, if they all fit.
func (c *numberChunk) pack(cells []float64) bool {
	for _, x := range cells {
		if whole := uint16(int64(x)); x == x && (whole == narrowNull || float64(whole) != x) {
			return false
		}
	}
	c.wide, c.narrow = nil, slices.Grow(c.narrow[:0], len(cells))[:len(cells)]
	for i, x := range cells {
		c.narrow[i] = narrowNull
		if x == x {
			c.narrow[i] = uint16(x)
		}
	}
	return true
}

// Chunks is the number of chunks. Columns of one length have the same chunks.
func (n *Numbers) Chunks() int { return len(n.chunks) }

// Chunk is the cells of one chunk, which may lie in scratch, and the index of the first.
func (n *Numbers) Chunk(chunk int, scratch *[]float64) (first int, cells []float64) {
	c := &n.chunks[chunk]
	if c.narrow == nil {
		return chunk << chunkBits, c.wide
	}
	cells = slices.Grow((*scratch)[:0], chunkSize)[:len(c.narrow)]
	for i, cell := range c.narrow {
		cells[i] = widen(cell)
	}
	*scratch = cells
	return chunk << chunkBits, cells
}

// All yields each chunk as Chunk does.
func (n *Numbers) All() iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		var scratch []float64
		for chunk := 0; chunk < len(n.chunks) && yield(n.Chunk(chunk, &scratch)); chunk++ {
		}
	}
}

// update lets change rewrite the cells, a chunk at a time.
func (n *Numbers) update(change func(first int, cells []float64)) {
	for first, cells := range n.All() {
		change(first, cells)
		if c := &n.chunks[first>>chunkBits]; c.narrow != nil && !c.pack(cells) {
			*c = numberChunk{wide: slices.Clone(cells)}
		}
	}
}

// keep drops all but the cells at those ascending indexes.
func (n *Numbers) keep(indexes []int32) {
	var kept Numbers
	for _, i := range indexes {
		kept.Append(n.At(int(i)))
	}
	*n = kept
}

package spill

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sync"
)

// Numbers is a column's cells. Like Chunks it grows without copying. A full
// chunk of small whole numbers, as counts and categories are, takes two bytes a cell.
type Numbers struct {
	chunks []numberChunk
	length int
	file   *File // if set, full chunks go there
	full   int64 // the bytes of the full chunks that are in memory
}

// A numberChunk has one of its two forms, in memory or on file.
type numberChunk struct {
	wide   []float64
	narrow []uint16

	isStored, isNarrow bool
	offset             int64
}

// narrowNull is NaN in a narrow chunk.
const narrowNull = math.MaxUint16

var nan = math.NaN()

func (c *numberChunk) bytes() int64 { return int64(8*cap(c.wide) + 2*cap(c.narrow)) }

// Bytes is the memory that the cells take.
func (n *Numbers) Bytes() int64 {
	if len(n.chunks) == 0 {
		return 0
	}
	return n.full + n.chunks[len(n.chunks)-1].bytes()
}

// NewSibling is an empty column that spills to the same file, if this one does.
func (n *Numbers) NewSibling() *Numbers { return &Numbers{file: n.file} }

// File is where the full chunks are, or nil for memory.
func (n *Numbers) File() *File { return n.file }

// Len is the number of cells.
func (n *Numbers) Len() int { return n.length }

// At is cell i of a column in memory. A Cursor reads any column.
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
func (n *Numbers) Append(x float64) { n.Extend(1)[0] = x }

// Extend adds that many cells, or as many as the last chunk has room for, to be filled.
func (n *Numbers) Extend(cells int) []float64 {
	used := n.length & (chunkSize - 1)
	if used == 0 {
		n.startChunk()
	}
	cells = min(cells, chunkSize-used)
	last := &n.chunks[len(n.chunks)-1]
	last.wide, n.length = grown(last.wide, used+cells), n.length+cells
	return last.wide[used:]
}

// grown lengthens a chunk's cells. It doubles their room, but never past a full chunk.
func grown(cells []float64, length int) []float64 {
	if length > cap(cells) {
		cells = append(make([]float64, 0, min(chunkSize, max(length, 2*cap(cells)))), cells...)
	}
	return cells[:length]
}

func (n *Numbers) startChunk() {
	var wide []float64 // the first starts empty, as most tables are small
	if len(n.chunks) > 0 {
		full := &n.chunks[len(n.chunks)-1]
		wide = full.wide[:0]
		if n.file != nil {
			full.store(n.file, full.wide)
		} else if !full.pack(full.wide) {
			wide = make([]float64, 0, chunkSize)
		}
		n.full += full.bytes()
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

// Span is the index of a chunk's first cell, and its size.
func (n *Numbers) Span(chunk int) (first, cells int) {
	return chunk << chunkBits, min(chunkSize, n.length-chunk<<chunkBits)
}

// Chunk is the cells of one chunk, which may lie in scratch, and the index of the first.
func (n *Numbers) Chunk(chunk int, scratch *[]float64) (first int, cells []float64) {
	c := &n.chunks[chunk]
	first, size := n.Span(chunk)
	if c.narrow == nil && !c.isStored {
		return first, c.wide
	}
	cells = slices.Grow((*scratch)[:0], size)[:size]
	*scratch = cells
	narrow := c.narrow
	if c.isStored && c.isNarrow {
		room := narrowRoom.Get().(*[chunkSize]uint16)
		defer narrowRoom.Put(room)
		narrow = room[:len(cells)]
		read(n.file, narrow, c.offset)
	} else if c.isStored {
		read(n.file, cells, c.offset)
	}
	for i, cell := range narrow {
		cells[i] = widen(cell)
	}
	return first, cells
}

var narrowRoom = sync.Pool{New: func() any { return new([chunkSize]uint16) }}

// store writes cells to the chunk's place on file.
func (c *numberChunk) store(file *File, cells []float64) {
	if !c.isStored {
		c.offset = file.reserve(8 * chunkSize)
	}
	room := narrowRoom.Get().(*[chunkSize]uint16)
	defer narrowRoom.Put(room)
	packed := numberChunk{narrow: room[:0]}
	*c = numberChunk{isStored: true, isNarrow: packed.pack(cells), offset: c.offset}
	if c.isNarrow {
		write(file, packed.narrow, c.offset)
	} else {
		write(file, cells, c.offset)
	}
}

// SpillTo moves all but the last chunk to a file, where later ones will go too.
func (n *Numbers) SpillTo(file *File) {
	var scratch []float64
	for chunk := 0; n.file == nil && chunk < len(n.chunks)-1; chunk++ {
		_, cells := n.Chunk(chunk, &scratch)
		n.chunks[chunk].store(file, cells)
	}
	n.file, n.full = cmp.Or(n.file, file), 0
}

// A Cursor reads cells of a column that may be on file. It is quick as long as
// the cells past the first chunk are read in order.
type Cursor struct {
	first, latest cachedChunk
}

type cachedChunk struct {
	start          int
	cells, scratch []float64
}

// At is cell i of n, which must be the same unchanged column in each call.
func (c *Cursor) At(n *Numbers, i int) float64 {
	if !n.chunks[i>>chunkBits].isStored {
		return n.At(i)
	}
	cached := &c.latest
	if i < chunkSize {
		cached = &c.first
	}
	if uint(i-cached.start) >= uint(len(cached.cells)) {
		cached.start, cached.cells = n.Chunk(i>>chunkBits, &cached.scratch)
	}
	return cached.cells[i-cached.start]
}

// All yields each chunk as Chunk does.
func (n *Numbers) All() iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		var scratch []float64
		for chunk := 0; chunk < len(n.chunks) && yield(n.Chunk(chunk, &scratch)); chunk++ {
		}
	}
}

// Update lets change rewrite the cells, a chunk at a time.
func (n *Numbers) Update(change func(first int, cells []float64)) {
	var scratch []float64
	for chunk := range n.chunks {
		n.UpdateChunk(chunk, &scratch, change)
	}
}

// UpdateChunk is Update for one chunk.
func (n *Numbers) UpdateChunk(chunk int, scratch *[]float64, change func(first int, cells []float64)) {
	first, cells := n.Chunk(chunk, scratch)
	change(first, cells)
	if c := &n.chunks[chunk]; c.isStored {
		c.store(n.file, cells)
	} else if c.narrow != nil && !c.pack(cells) {
		n.full -= c.bytes()
		*c = numberChunk{wide: slices.Clone(cells)}
		n.full += c.bytes()
	}
}

// Permute reorders a column in memory, so that cell i is the one that was at from[i].
func (n *Numbers) Permute(from []int32, scratch *[]float64) {
	moved := slices.Grow((*scratch)[:0], len(from))[:len(from)]
	for i, row := range from {
		moved[i] = n.At(int(row))
	}
	n.Update(func(first int, cells []float64) { copy(cells, moved[first:]) })
	*scratch = moved
}

// Zip yields the same chunk of several columns of one length. A nil column has no cells.
func Zip(columns ...*Numbers) iter.Seq[[][]float64] {
	return func(yield func([][]float64) bool) {
		cells, scratch := make([][]float64, len(columns)), make([][]float64, len(columns))
		for chunk := range columns[0].Chunks() {
			for i, column := range columns {
				if column != nil {
					_, cells[i] = column.Chunk(chunk, &scratch[i])
				}
			}
			if !yield(cells) {
				return
			}
		}
	}
}

// Map appends a function of each cell to another column, and returns that.
func (n *Numbers) Map(to *Numbers, of func(float64) float64) *Numbers {
	for _, cells := range n.All() {
		for _, x := range cells {
			to.Append(of(x))
		}
	}
	return to
}

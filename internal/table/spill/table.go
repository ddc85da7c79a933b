package spill

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
)

// A Table is a fixed number of rows, column by column. A column has so many bytes in
// each row, which may be none. In memory the whole table is one block, and is not copied.
type Table struct {
	rows       int
	columns    []column
	blockBytes int // as in its Space
}

type column struct {
	width  int
	memory []byte
	file   *File
	offset int64
}

// NewTable has room for that many rows.
func (s *Space) NewTable(rows int, widths ...int) *Table {
	t := &Table{rows: rows, blockBytes: s.blockBytes}
	var file *File
	if t.isOnFile() {
		file = s.NewFile()
	}
	for _, width := range widths {
		c, bytes := column{width: width, file: file}, int64(rows)*int64(width)
		if file != nil {
			c.offset = file.reserve(bytes)
		} else {
			work.Abort(s.Memory.Reserve(bytes))
			c.memory = aligned(int(bytes))
		}
		t.columns = append(t.columns, c)
	}
	return t
}

// WidthIf is the width of a column that may be absent.
func WidthIf(isPresent bool, bytes int) int {
	if isPresent {
		return bytes
	}
	return 0
}

// aligned is memory that any type can be viewed in.
func aligned(bytes int) []byte { return As[byte](make([]uint64, (bytes+7)/8))[:bytes] }

func (t *Table) isOnFile() bool { return t.blockBytes > 0 }

// Len is the number of rows.
func (t *Table) Len() int { return t.rows }

// Widths are those of the columns.
func (t *Table) Widths() (widths []int) {
	for _, c := range t.columns {
		widths = append(widths, c.width)
	}
	return widths
}

// Only is a view of some columns, in that order.
func (t *Table) Only(columns ...int) *Table {
	view := &Table{rows: t.rows, blockBytes: t.blockBytes}
	for _, i := range columns {
		view.columns = append(view.columns, t.columns[i])
	}
	return view
}

// With is a view of the table's columns and then another's, which has the same rows and is in the same place.
func (t *Table) With(other *Table) *Table {
	return &Table{rows: t.rows, columns: slices.Concat(t.columns, other.columns), blockBytes: t.blockBytes}
}

// BlockRows is how many rows are read at a time.
func (t *Table) BlockRows() int {
	if !t.isOnFile() {
		return max(1, t.rows)
	}
	width := 16 // for its reader's notes on each row
	for _, c := range t.columns {
		width += c.width
	}
	return max(1, min(t.rows, t.blockBytes/width))
}

// A Block is some consecutive rows of a table, in memory. It is reused.
type Block struct {
	First, Len int
	columns    [][]byte
	buffers    [][]byte // for the columns that are on file
}

// Column is one column of a block, as the type that it holds.
func Column[T any](b *Block, column int) []T { return As[T](b.columns[column]) }

// resize gives a block that many columns, each of which is yet to be set.
func (b *Block) resize(first, rows, columns int) {
	b.First, b.Len = first, rows
	for len(b.buffers) < columns {
		b.columns, b.buffers = append(b.columns, nil), append(b.buffers, nil)
	}
}

// useBuffer gives a column of the block memory of its own.
func (b *Block) useBuffer(column, width int) {
	if bytes := b.Len * width; bytes > cap(b.buffers[column]) {
		b.buffers[column] = aligned(bytes)
	}
	b.columns[column] = b.buffers[column][:b.Len*width]
}

// Blank readies a block for some rows, which are to be filled in and then written.
func (t *Table) Blank(b *Block, first, rows int) {
	b.resize(first, rows, len(t.columns))
	for i, c := range t.columns {
		if t.isOnFile() {
			b.useBuffer(i, c.width)
		} else {
			b.columns[i] = c.memory[first*c.width:][:rows*c.width]
		}
	}
}

// eachStored calls visit for the listed columns, or for all if none is listed, unless the block is the table's own memory.
func (t *Table) eachStored(b *Block, listed []int, visit func(file *File, items []byte, at int64)) {
	for i, c := range t.columns {
		if t.isOnFile() && c.width > 0 && (listed == nil || slices.Contains(listed, i)) {
			visit(c.file, b.columns[i], c.offset+int64(b.First)*int64(c.width))
		}
	}
}

// Read fills a block with those columns, or all, of some rows. Changes to it must be written.
func (t *Table) Read(b *Block, first, rows int, columns ...int) {
	t.Blank(b, first, rows)
	t.eachStored(b, columns, read[byte])
}

// Write stores those columns, or all, of a block from Blank or Read.
func (t *Table) Write(b *Block, columns ...int) { t.eachStored(b, columns, write[byte]) }

// Put stores a copy of some items in a column, from that row on.
func Put[T any](t *Table, column, first int, items []T) {
	if c := &t.columns[column]; t.isOnFile() {
		write(c.file, items, c.offset+int64(first)*int64(c.width))
	} else {
		copy(c.memory[first*c.width:], As[byte](items))
	}
}

// Spans cuts the rows from start up to end into stretches of that size, and yields each one's first row and length.
func Spans(ctx context.Context, start, end, size int) iter.Seq2[int, int] {
	return func(yield func(first, rows int) bool) {
		for first := start; first < end; first += size {
			work.Abort(ctx.Err())
			if !yield(first, min(size, end-first)) {
				return
			}
		}
	}
}

// Blocks reads the rows from start up to end into b, a block at a time.
func (t *Table) Blocks(ctx context.Context, b *Block, start, end int, columns ...int) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for first, rows := range Spans(ctx, start, end, t.BlockRows()) {
			t.Read(b, first, rows, columns...)
			if !yield(b) {
				return
			}
		}
	}
}

// All is Blocks for all rows.
func (t *Table) All(ctx context.Context, columns ...int) iter.Seq[*Block] {
	return t.Blocks(ctx, new(Block), 0, t.rows, columns...)
}

// WholeBlock is the whole table as one block, or nil if it is on file.
func (t *Table) WholeBlock() *Block {
	if t.isOnFile() {
		return nil
	}
	b := new(Block)
	t.Read(b, 0, t.rows)
	return b
}

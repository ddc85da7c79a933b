package spill

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Table is rows on file, column by column. A column has so many bytes in each
// row, which may be none.
type Table struct {
	*File
	space   *Space
	rows    int
	widths  []int
	offsets []int64
}

// NewTable has room for that many rows.
func (s *Space) NewTable(rows int, widths ...int) *Table {
	t := &Table{File: s.NewFile(), space: s, rows: rows, widths: widths}
	for _, width := range widths {
		t.offsets = append(t.offsets, t.Reserve(int64(rows)*int64(width)))
	}
	return t
}

// Like makes a table of the same size, with only the first columns.
func (t *Table) Like(columns int) *Table { return t.space.NewTable(t.rows, t.widths[:columns]...) }

// BlockRows is how many rows are read at a time.
func (t *Table) BlockRows() int {
	const scratchPerRow = 16
	width := scratchPerRow
	for _, w := range t.widths {
		width += w
	}
	return max(1, t.space.BlockBytes/width)
}

// A Block is some consecutive rows of a table, in memory. It is reused.
type Block struct {
	Start, Len int
	columns    [][]byte
}

// Column is one column of a block, as the type that it holds.
func Column[T any](b *Block, column int) []T { return as[T](b.columns[column]) }

// Size gives a block room for some of the table's rows.
func (t *Table) Size(b *Block, start, rows int) {
	b.Start, b.Len = start, rows
	for len(b.columns) < len(t.widths) {
		b.columns = append(b.columns, nil)
	}
	for i, width := range t.widths {
		if bytes := rows * width; bytes > cap(b.columns[i]) {
			b.columns[i] = as[byte](make([]uint64, (bytes+7)/8)) // aligned for any type
		}
		b.columns[i] = b.columns[i][:rows*width]
	}
}

// each calls visit for the listed columns, or for all if none is listed.
func (t *Table) each(columns []int, visit func(column int)) {
	for i := 0; columns == nil && i < len(t.widths); i++ {
		visit(i)
	}
	for _, i := range columns {
		visit(i)
	}
}

func (t *Table) at(column, row int) int64 {
	return t.offsets[column] + int64(row)*int64(t.widths[column])
}

// Read fills a block with those columns, or all, of some rows.
func (t *Table) Read(b *Block, start, rows int, columns ...int) {
	t.Size(b, start, rows)
	t.each(columns, func(i int) { Read(t.File, b.columns[i], t.at(i, start)) })
}

// Write stores those columns of a block, or all, at its Start.
func (t *Table) Write(b *Block, columns ...int) {
	t.each(columns, func(i int) { Write(t.File, b.columns[i], t.at(i, b.Start)) })
}

// Blocks reads the rows from start up to end into b, a block at a time.
func (t *Table) Blocks(ctx context.Context, b *Block, start, end int, columns ...int) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for at, size := start, t.BlockRows(); at < end; at += size {
			work.Abort(ctx.Err())
			if t.Read(b, at, min(size, end-at), columns...); !yield(b) {
				return
			}
		}
	}
}

// A Scatterer sends the rows of blocks to several parts of a table.
type Scatterer struct {
	Parts   []uint32 // of each row of the block
	ends    []int
	places  []int32
	ordered Block
}

// Nowhere is the cursor of a part that is dropped.
const Nowhere = -1

// Start gives the list in which to note each row's part.
func (s *Scatterer) Start(b *Block) []uint32 {
	s.Parts = slices.Grow(s.Parts[:0], b.Len)[:b.Len]
	return s.Parts
}

// Scatter writes each part's rows, in their order, at its cursor, which it advances.
func (s *Scatterer) Scatter(b *Block, to *Table, cursors []int) {
	s.ends = append(s.ends[:0], make([]int, len(cursors)+1)...)
	for _, part := range s.Parts {
		s.ends[part+1]++
	}
	for part := range cursors {
		s.ends[part+1] += s.ends[part]
	}
	s.places = slices.Grow(s.places[:0], b.Len)[:b.Len]
	for row, part := range s.Parts {
		s.places[row] = int32(s.ends[part])
		s.ends[part]++
	}
	to.move(b, &s.ordered, s.places)
	start := 0
	for part, end := range s.ends[:len(cursors)] {
		if end > start && cursors[part] != Nowhere {
			for i, width := range to.widths {
				Write(to.File, s.ordered.columns[i][start*width:end*width], to.at(i, cursors[part]))
			}
			cursors[part] += end - start
		}
		start = end
	}
}

// move copies each row of a block to its place in another.
func (t *Table) move(from, to *Block, places []int32) {
	t.Size(to, from.Start, from.Len)
	for i, width := range t.widths {
		switch source, target := from.columns[i], to.columns[i]; width {
		case 0:
		case 2:
			moveItems(as[uint16](source), as[uint16](target), places)
		case 8:
			moveItems(as[uint64](source), as[uint64](target), places)
		default:
			for row, place := range places {
				copy(target[int(place)*width:][:width], source[row*width:])
			}
		}
	}
}

func moveItems[T any](from, to []T, places []int32) {
	for row, place := range places {
		to[place] = from[row]
	}
}

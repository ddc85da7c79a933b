package spill

import (
	"context"
	"iter"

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

package spill

import (
	"cmp"
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/radix"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
)

// Sort orders a table's rows by one or two columns of 64-bit keys, and keeps the order of equals. It parts the rows by
// the keys' leading bits until a part fits in a block, which takes few rounds if the
// keys spread evenly, as hashes do.
func (s *Space) Sort(ctx context.Context, t *Table, keys ...int) {
	scratch := s.Sub(s.Threads)
	defer scratch.Close()
	const placeBytes = 20 // two entries of the radix sort, and a place
	work.Abort(cmp.Or(scratch.ReserveBlocks(2), scratch.Memory.Reserve(int64(t.BlockRows())*int64(placeBytes+slices.Max(t.Widths())))))
	var spare *Table
	if t.rows > t.BlockRows() {
		spare = scratch.NewTable(t.rows, t.Widths()...)
	}
	(&sorter{ctx: ctx, keys: keys, result: t}).sort(t, spare, 0, t.rows, 0)
}

type sorter struct {
	ctx    context.Context
	keys   []int
	result *Table

	block     Block
	scatterer Scatterer
	radix     radix.Sorter
	moved     []byte
}

// sort is for rows whose keys agree in that many leading bits.
func (s *sorter) sort(from, spare *Table, start, end, agreed int) {
	if end-start <= from.BlockRows() || agreed == 64*len(s.keys) {
		for b := range from.Blocks(s.ctx, &s.block, start, end) {
			s.sortBlock(b)
		}
		return
	}
	const mostBits = 6
	column, left := s.keys[agreed/64], 64-agreed%64
	taken := min(left, mostBits)
	partOf := func(key uint64) uint32 { return uint32(key>>(left-taken)) & (1<<taken - 1) }
	starts := make([]int, 1<<taken+1)
	for b := range from.Blocks(s.ctx, &s.block, start, end, column) {
		for _, key := range Column[uint64](b, column) {
			starts[partOf(key)+1]++
		}
	}
	if slices.Contains(starts, end-start) { // they agree in these bits too
		s.sort(from, spare, start, end, agreed+taken)
		return
	}
	starts[0] = start
	for part := range 1 << taken {
		starts[part+1] += starts[part]
	}
	cursors := slices.Clone(starts[:1<<taken])
	for b := range from.Blocks(s.ctx, &s.block, start, end) {
		parts := s.scatterer.Start(b)
		for row, key := range Column[uint64](b, column) {
			parts[row] = partOf(key)
		}
		s.scatterer.Scatter(b, spare, cursors)
	}
	for part := range 1 << taken {
		s.sort(spare, from, starts[part], starts[part+1], agreed+taken)
	}
}

func (s *sorter) sortBlock(b *Block) {
	s.radix.Keys = Column[uint64](b, s.keys[0])
	sorted, places := s.radix.Sort(), make([]int32, b.Len)
	s.radix.Keys = Column[uint64](b, s.keys[len(s.keys)-1])
	for start, end := 0, 1; len(s.keys) > 1 && start < len(sorted); end++ {
		if end == len(sorted) || sorted[end].Rank != sorted[start].Rank {
			s.radix.SortAndRank(sorted[start:end])
			start = end
		}
	}
	for place, entry := range sorted {
		places[entry.Row] = int32(place)
	}
	for i, c := range s.result.columns {
		bytes := b.Len * c.width
		if bytes > cap(s.moved) {
			s.moved = aligned(bytes)
		}
		move(b.columns[i], s.moved[:bytes], c.width, places)
		Put(s.result, i, b.First, s.moved[:bytes])
	}
}

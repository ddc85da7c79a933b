package spill

import (
	"cmp"
	"context"
	"slices"
)

// Sort orders the rows by a column of hashes. It parts them by the leading bits
// until a part fits in a block, which takes few rounds as hashes spread evenly.
func (t *Table) Sort(ctx context.Context, hashes int) {
	s := sorter{ctx: ctx, column: hashes, result: t}
	other := t.Like(len(t.widths))
	defer other.Close()
	s.sort(t, other, 0, t.rows, 64)
}

type sorter struct {
	ctx    context.Context
	column int
	result *Table

	block     Block
	scatterer Scatterer
	hashed    []hashed
}

type hashed struct {
	hash uint64
	row  int32
}

// sort is for rows whose hashes differ only in that many low bits.
func (s *sorter) sort(from, spare *Table, start, end, bits int) {
	if end-start <= from.BlockRows() || bits == 0 {
		for b := range from.Blocks(s.ctx, &s.block, start, end) {
			s.sortBlock(b)
		}
		return
	}
	const mostBits = 6
	taken := min(bits, mostBits)
	partOf := func(hash uint64) uint32 { return uint32(hash>>(bits-taken)) & (1<<taken - 1) }
	starts := make([]int, 1<<taken+1)
	for b := range from.Blocks(s.ctx, &s.block, start, end, s.column) {
		for _, hash := range Column[uint64](b, s.column) {
			starts[partOf(hash)+1]++
		}
	}
	if slices.Contains(starts, end-start) { // the rows repeat one another
		s.sort(from, spare, start, end, bits-taken)
		return
	}
	starts[0] = start
	for part := range 1 << taken {
		starts[part+1] += starts[part]
	}
	cursors := slices.Clone(starts[:1<<taken])
	for b := range from.Blocks(s.ctx, &s.block, start, end) {
		parts := s.scatterer.Start(b)
		for row, hash := range Column[uint64](b, s.column) {
			parts[row] = partOf(hash)
		}
		s.scatterer.Scatter(b, spare, cursors)
	}
	for part := range 1 << taken {
		s.sort(spare, from, starts[part], starts[part+1], bits-taken)
	}
}

func (s *sorter) sortBlock(b *Block) {
	s.hashed = s.hashed[:0]
	for row, hash := range Column[uint64](b, s.column) {
		s.hashed = append(s.hashed, hashed{hash, int32(row)})
	}
	slices.SortFunc(s.hashed, func(a, b hashed) int { return cmp.Compare(a.hash, b.hash) })
	places := make([]int32, b.Len)
	for place, h := range s.hashed {
		places[h.row] = int32(place)
	}
	s.result.move(b, &s.scatterer.ordered, places)
	s.result.Write(&s.scatterer.ordered)
}

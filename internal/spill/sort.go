package spill

import (
	"cmp"
	"context"
	"slices"
)

// Sort orders the rows by one or two columns of 64-bit keys, the first of them hashes.
// It parts the rows by the keys' leading bits until a part fits in a block, which
// takes few rounds as hashes spread evenly.
func (t *Table) Sort(ctx context.Context, columns ...int) {
	s := sorter{ctx: ctx, columns: columns, result: t}
	other := t.Like(len(t.widths))
	defer other.Close()
	s.sort(t, other, 0, t.rows, 0)
}

type sorter struct {
	ctx     context.Context
	columns []int
	result  *Table

	block     Block
	scatterer Scatterer
	keyed     []keyed
}

type keyed struct {
	first, last uint64
	row         int32
}

// sort is for rows whose keys agree in that many leading bits.
func (s *sorter) sort(from, spare *Table, start, end, agreed int) {
	if end-start <= from.BlockRows() || agreed == 64*len(s.columns) {
		for b := range from.Blocks(s.ctx, &s.block, start, end) {
			s.sortBlock(b)
		}
		return
	}
	const mostBits = 6
	column, left := s.columns[agreed/64], 64-agreed%64
	taken := min(left, mostBits)
	partOf := func(key uint64) uint32 { return uint32(key>>(left-taken)) & (1<<taken - 1) }
	starts := make([]int, 1<<taken+1)
	for b := range from.Blocks(s.ctx, &s.block, start, end, column) {
		for _, key := range Column[uint64](b, column) {
			starts[partOf(key)+1]++
		}
	}
	if slices.Contains(starts, end-start) { // the rows repeat one another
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
	s.keyed = s.keyed[:0]
	last := Column[uint64](b, s.columns[len(s.columns)-1])
	for row, first := range Column[uint64](b, s.columns[0]) {
		s.keyed = append(s.keyed, keyed{first, last[row], int32(row)})
	}
	slices.SortFunc(s.keyed, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.last, b.last)) })
	places := make([]int32, b.Len)
	for place, h := range s.keyed {
		places[h.row] = int32(place)
	}
	s.result.move(b, &s.scatterer.ordered, places)
	s.result.Write(&s.scatterer.ordered)
}

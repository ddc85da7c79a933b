package spill

import "slices"

// A Scatterer sends the rows of blocks to several parts of a table.
type Scatterer struct {
	parts   []uint32 // of each row of the block
	ends    []int
	places  []int32
	ordered Block
}

// Nowhere is the cursor of a part that is dropped.
const Nowhere = -1

// Start gives the list in which to note each row's part.
func (s *Scatterer) Start(b *Block) []uint32 {
	s.parts = slices.Grow(s.parts[:0], b.Len)[:b.Len]
	return s.parts
}

// Scatter writes each part's rows, in their order, at its cursor, which it advances.
func (s *Scatterer) Scatter(b *Block, to *Table, cursors []int) {
	s.ends = append(s.ends[:0], make([]int, len(cursors)+1)...)
	for _, part := range s.parts {
		s.ends[part+1]++
	}
	for part := range cursors {
		s.ends[part+1] += s.ends[part]
	}
	s.places = slices.Grow(s.places[:0], b.Len)[:b.Len]
	for row, part := range s.parts {
		s.places[row] = int32(s.ends[part])
		s.ends[part]++
	}
	s.ordered.resize(0, b.Len, len(to.columns))
	for i, c := range to.columns {
		s.ordered.useBuffer(i, c.width)
		move(b.columns[i], s.ordered.columns[i], c.width, s.places)
	}
	start := 0
	for part, end := range s.ends[:len(cursors)] {
		if end > start && cursors[part] != Nowhere {
			for i, c := range to.columns {
				Put(to, i, cursors[part], s.ordered.columns[i][start*c.width:end*c.width])
			}
			cursors[part] += end - start
		}
		start = end
	}
}

// move copies each row of one column to its place in another.
func move(from, to []byte, width int, places []int32) {
	switch width {
	case 0:
	case 2:
		moveItems(As[uint16](from), As[uint16](to), places)
	case 8:
		moveItems(As[uint64](from), As[uint64](to), places)
	default:
		for row, place := range places {
			copy(to[int(place)*width:][:width], from[row*width:])
		}
	}
}

func moveItems[T any](from, to []T, places []int32) {
	for row, place := range places {
		to[place] = from[row]
	}
}

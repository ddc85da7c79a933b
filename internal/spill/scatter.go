package spill

import "slices"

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

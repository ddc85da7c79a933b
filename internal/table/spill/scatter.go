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
	s.ends, s.places = append(s.ends[:0], make([]int, len(cursors)+1)...), slices.Grow(s.places[:0], b.Len)[:b.Len]
	if len(cursors) == 2 {
		s.placeInTwo()
	} else {
		s.place()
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

// place is a counting sort: it finds where each part ends, and the place of each row.
func (s *Scatterer) place() {
	for _, part := range s.parts {
		s.ends[part+1]++
	}
	for part := range len(s.ends) - 1 {
		s.ends[part+1] += s.ends[part]
	}
	for row, part := range s.parts {
		s.places[row] = int32(s.ends[part])
		s.ends[part]++
	}
}

// placeInTwo is place for two parts, whose counts can stay in registers.
func (s *Scatterer) placeInTwo() {
	inFirst := int32(len(s.parts))
	for _, part := range s.parts {
		inFirst -= int32(part)
	}
	first, second, places := int32(0), inFirst, s.places[:len(s.parts)]
	for row, part := range s.parts {
		isSecond := int32(part)
		places[row] = first + isSecond*(second-first)
		first, second = first+1-isSecond, second+isSecond
	}
	s.ends[0], s.ends[1] = int(first), int(second)
}

// move copies each row of one column to its place in another.
func move(from, to []byte, width int, places []int32) {
	switch {
	case width == 0:
	case width == 2:
		moveItems(As[uint16](from), As[uint16](to), places)
	case width == 8:
		moveItems(As[uint64](from), As[uint64](to), places)
	case 16 <= width && width <= 32: // two pieces that overlap are quicker than a call of copy
		for row, place := range places {
			source, target := from[row*width:][:width], to[int(place)*width:][:width]
			*(*[16]byte)(target) = [16]byte(source)
			*(*[16]byte)(target[width-16:]) = [16]byte(source[width-16:])
		}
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

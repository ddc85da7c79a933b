package boost

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

// A picker parts the rows of a block into those that a booster learns from, and the others.
// It remembers the last block, which in memory is the only one.
type picker struct {
	heldOut []int32                // ascending
	isDrawn func(place int32) bool // nil if all that are not held out are

	first, rows    int
	picked, others []int32
}

// pick implements dataset.Pick.
func (p *picker) pick(first, rows int) (picked, others []int32) {
	if first == p.first && rows == p.rows {
		return p.picked, p.others
	}
	p.first, p.rows = first, rows
	picked, others = slices.Grow(p.picked[:0], rows), p.others[:0]
	next, _ := slices.BinarySearch(p.heldOut, int32(first))
	for row := range int32(rows) {
		switch place := int32(first) + row; {
		case next < len(p.heldOut) && p.heldOut[next] == place:
			others = append(others, row)
			next++
		case p.isDrawn == nil || p.isDrawn(place):
			picked = append(picked, row)
		default:
			others = append(others, row)
		}
	}
	p.picked, p.others = picked, others
	return picked, others
}

// draw takes a share of the rows at random, and reports whether that is any of so many.
func (p *picker) draw(share float64, seed uint64, rows int) bool {
	limit := uint64(share * (1 << 63))
	p.isDrawn, p.rows = func(place int32) bool { return ints.Mix(seed, uint64(place))>>1 < limit }, 0
	for place := range int32(rows) {
		if _, isHeldOut := slices.BinarySearch(p.heldOut, place); !isHeldOut && p.isDrawn(place) {
			return true
		}
	}
	return false
}

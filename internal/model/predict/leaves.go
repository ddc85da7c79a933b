package predict

import (
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// This file scores rows by the masks of masks.go.

// bins holds each row's bin for each feature, a feature at a time.
type bins struct {
	codes []uint16
	rows  int
}

// from is the bins of the rows from one on.
func (b bins) from(row int) bins { return bins{b.codes[min(row, len(b.codes)):], b.rows} }

// find takes encoded rows that lie end to end, and have no unknown category.
func (b *bins) find(m *Model, thresholds [][]uint64, values []float64, rows int) {
	width := len(m.Features)
	b.codes, b.rows = slices.Grow(b.codes[:0], rows*width)[:rows*width], rows
	for _, feature := range m.Tested {
		isCategory, null := m.Features[feature].Kind == schema.Categorical, uint16(m.bins(thresholds, feature)-1)
		codes, sorted := b.codes[feature*rows:][:rows], thresholds[feature]
		row := 0
		for ; !isCategory && row+4 <= rows; row += 4 {
			at := values[row*width+feature:]
			x := [4]float64{at[0], at[width], at[2*width], at[3*width]}
			if sum := x[0] + x[1] + x[2] + x[3]; sum == sum {
				countBelowEach(sorted, &x, (*[4]uint16)(codes[row:]))
				continue
			}
			for i := range x {
				codes[row+i] = binOf(sorted, x[i], false, null)
			}
		}
		for ; row < rows; row++ {
			codes[row] = binOf(sorted, values[row*width+feature], isCategory, null)
		}
	}
}

func binOf(sorted []uint64, x float64, isCategory bool, null uint16) uint16 {
	if x != x {
		return null
	} else if isCategory {
		return uint16(x)
	}
	return uint16(countBelow(sorted, ints.OrderedBits(x)))
}

// countBelowEach is countBelow for four numbers at once, so that no step waits for the one before.
func countBelowEach(sorted []uint64, x *[4]float64, counts *[4]uint16) {
	keys := [4]uint64{ints.OrderedBits(x[0]), ints.OrderedBits(x[1]), ints.OrderedBits(x[2]), ints.OrderedBits(x[3])}
	var a, b, c, d uint64
	for n := uint64(len(sorted)); n > 0; n /= 2 {
		half := (n + 1) / 2
		a, b = stepUp(sorted, keys[0], a, half), stepUp(sorted, keys[1], b, half)
		c, d = stepUp(sorted, keys[2], c, half), stepUp(sorted, keys[3], d, half)
	}
	*counts = [4]uint16{uint16(a), uint16(b), uint16(c), uint16(d)}
}

// stepUp adds half to the count below a key, if the key exceeds that many more.
func stepUp(sorted []uint64, key, below, half uint64) uint64 {
	_, isBelow := bits.Sub64(sorted[below+half-1], key, 0)
	return below + half&-isBelow
}

// countBelow is a binary search without jumps that could be mispredicted.
func countBelow(sorted []uint64, key uint64) uint64 {
	below := uint64(0)
	for n := uint64(len(sorted)); n > 0; n /= 2 {
		below = stepUp(sorted, key, below, (n+1)/2)
	}
	return below
}

// rowsAtOnce go through each step together, so that none waits for the one before.
const rowsAtOnce = 128

// add is the innermost loop of scoring a boosted model.
func (b *block) add(sums []float64, scores int, of bins, room []words) {
	for first := 0; first < of.rows; first += len(room) {
		reachable := room[:min(len(room), of.rows-first)]
		b.findLeaves(reachable, of.from(first))
		for _, p := range b.trees {
			addLeaves(sums[first*scores+int(p.score):], scores, reachable, p, b.values)
		}
	}
}

// findLeavesPlainly notes the leaves that each row can still reach.
func (b *block) findLeavesPlainly(reachable []words, of bins) {
	for row := range reachable {
		w, x, y, z, masks, features := ^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0), b.masks, b.features
		for i := range features {
			f := &features[i]
			mask := &masks[f.maskOf[of.codes[f.feature*of.rows+row]]]
			w, x, y, z = w&mask[0], x&mask[1], y&mask[2], z&mask[3]
		}
		reachable[row] = words{w, x, y, z}
	}
}

// leaf is the place of a tree's leaf among a block's values. Counting the bits
// below the lowest is faster on some processors than asking for its place.
func (p packed) leaf(reachable uint64) uint8 {
	reachable &= ^uint64(0) << (p.shift % 64)
	return p.word*64 + uint8(bits.OnesCount64(^reachable&(reachable-1)))
}

// addLeavesPlainly adds each row's leaf of one tree to every step'th sum.
func addLeavesPlainly(sums []float64, step int, reachable []words, p packed, values *leafValues) {
	for i := range reachable {
		sums[i*step] += values[p.leaf(reachable[i][p.word%4])]
	}
}

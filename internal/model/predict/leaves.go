package predict

import (
	"math"
	"math/bits"
	"slices"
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
func (b *bins) find(binnings []binning, values []float64, rows int) {
	width := len(binnings)
	b.codes, b.rows = slices.Grow(b.codes[:0], rows*width)[:rows*width], rows
	for feature := range binnings {
		of, codes := &binnings[feature], b.codes[feature*rows:][:rows]
		if of.finder != nil {
			of.finder.Find(codes, values[feature:], width, of.null)
		}
		for row := 0; of.isCategory && row < rows; row++ {
			if codes[row] = of.null; !math.IsNaN(values[row*width+feature]) {
				codes[row] = uint16(values[row*width+feature])
			}
		}
	}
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

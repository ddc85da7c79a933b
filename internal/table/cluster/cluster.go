// Package cluster finds rows that do not stand alone: [Copies] of a row, and the rows of one
// subject, such as a patient. Held out one by one, each would be predicted from its twins.
//
// Both searches sample by hash, so that their answers do not depend on the order of the rows.
package cluster

import (
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// Tag is a hash as a number that a column holds exactly.
func Tag(hash uint64) float64 {
	const exactBits = 52
	return float64(hash >> (64 - exactBits))
}

// A hasher is one thread's scratch space.
type hasher struct {
	cells  []float64
	hashes []uint64
}

// features gives a hash of the features of each row in a chunk, and the number of the first.
func (h *hasher) features(c *dataset.Columns, chunk int) (first int, hashes []uint64) {
	first, rows := c.Label.Values.Span(chunk)
	h.hashes = slices.Grow(h.hashes[:0], rows)[:rows]
	hashes = h.hashes
	clear(hashes)
	for _, column := range c.Features {
		_, cells := column.Values.Chunk(chunk, &h.cells)
		for i, x := range cells {
			hashes[i] = ints.Mix(hashes[i], math.Float64bits(x))
		}
	}
	return first, hashes
}

// Tags gives each row its code. A row without one, or any row if codes is nil, is only in a cluster with its equals.
func Tags(c *dataset.Columns, codes *spill.Numbers) *spill.Numbers {
	tags := c.Label.Values.NewSibling()
	var h hasher
	var cursor spill.Cursor
	for chunk := range c.Label.Values.Chunks() {
		first, hashes := h.features(c, chunk)
		for i, hash := range hashes {
			tag := Tag(hash)
			if codes != nil && !math.IsNaN(cursor.At(codes, first+i)) {
				tag = cursor.At(codes, first+i)
			}
			tags.Append(tag)
		}
	}
	return tags
}

// A labelTally counts the labels of some sets of rows, to tell whether each set shares one.
type labelTally struct {
	sizes  []float64
	mixed  int // the sets with several labels
	labels map[float64]float64
}

// areShared reports whether far fewer sets are mixed than would be by chance.
func (t *labelTally) areShared() bool {
	const fewest, mostOfChance = 10, 0.1
	var rows, equalPairs, byChance float64
	for _, label := range slices.Sorted(maps.Keys(t.labels)) {
		rows, equalPairs = rows+t.labels[label], equalPairs+t.labels[label]*t.labels[label]
	}
	for _, size := range slices.Sorted(slices.Values(t.sizes)) {
		byChance += 1 - math.Pow(equalPairs/(rows*rows), size-1)
	}
	return byChance >= fewest && float64(t.mixed) <= mostOfChance*byChance
}

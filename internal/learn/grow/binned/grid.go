package binned

import (
	"context"
	"iter"
	"math/bits"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A grid has a place for every cell that some features of a node could have.
// Rows are added to it, and the cells that got any are then moved to a
// Histogram, which leaves the grid empty for the next node.
type grid struct {
	starts  []int // of each feature's cells
	rows    []uint32
	amounts []float64
	weights []float64
	filled  []uint64 // a bit for each cell, so that a small node need not look at all
	touched uint32   // see prefetch
}

// mostGridCells keeps a grid small, as far as counting fewer features at a time can.
const mostGridCells = 1 << 18

// A batch is some of a node's rows: their numbers among some codes, and what they add.
type batch struct {
	codes   dataset.Codes
	rows    []int32
	targets split.Targets
}

// countNode passes over the batches once for each grid full of features.
func countNode[C dataset.Code](ctx context.Context, g *grid, bins []dataset.Bins, o *grow.Open, batches iter.Seq[batch]) (*Histogram, error) {
	slots, cells := len(o.Totals.Stats), 0
	for i := range bins {
		cells += min(o.Rows.Len(), (bins[i].Count+1)*slots)
	}
	h := NewHistogram(o, cells)
	for first := 0; first < len(bins) && ctx.Err() == nil; {
		features, isDense := 0, false
		for b := range batches {
			if features == 0 {
				features = g.layOut(bins[first:], slots, &b.targets)
				isDense = o.Rows.Len()*features > len(g.rows)
			}
			addRows(g, dataset.ByRow[C](b.codes)[first:], len(bins), slots, b.rows, &b.targets, isDense)
		}
		for cell := uint(0); isDense && cell < uint(len(g.rows)); cell++ {
			g.filled[cell/64] |= uint64(min(1, g.rows[cell])) << (cell % 64)
		}
		g.moveTo(h, bins[first:][:features], slots)
		first += features
	}
	return h, ctx.Err()
}

// layOut makes room for as many of the features as fit, and says how many those are.
func (g *grid) layOut(bins []dataset.Bins, slots int, targets *split.Targets) (features int) {
	cells := 0
	for g.starts = g.starts[:0]; features < len(bins); features++ {
		size := (bins[features].Count + 1) * slots
		if features > 0 && cells+size > mostGridCells {
			break
		}
		g.starts, cells = append(g.starts, cells), cells+size
	}
	g.rows, g.filled = zeros(g.rows, cells), zeros(g.filled, (cells+63)/64)
	if targets.Amount != nil {
		g.amounts = zeros(g.amounts, cells)
	}
	if targets.Weight != nil {
		g.weights = zeros(g.weights, cells)
	}
	return features
}

// zeros resizes a slice that is zero up to its capacity.
func zeros[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n)
	}
	return s[:n]
}

// addRows marks the cells that it fills, unless the grid is so dense that looking at all is quicker.
func addRows[C dataset.Code](g *grid, codes []C, stride, slots int, rows []int32, targets *split.Targets, isDense bool) {
	for i, row := range rows {
		if i%prefetchedRows == 0 {
			g.touched += prefetch(codes, stride, len(g.starts), rows[i:min(i+prefetchedRows, len(rows))])
		}
		bins, slot := codes[int(row)*stride:][:len(g.starts)], int(targets.Slot[i])
		addOne(g.rows[slot:], 1, g.starts, bins, slots)
		if targets.Amount != nil {
			addOne(g.amounts[slot:], targets.Amount[i], g.starts, bins, slots)
		}
		if targets.Weight != nil {
			addOne(g.weights[slot:], targets.Weight[i], g.starts, bins, slots)
		}
		for feature := 0; !isDense && feature < len(bins); feature++ {
			cell := uint(g.starts[feature] + int(bins[feature])*slots + slot)
			g.filled[cell/64] |= 1 << (cell % 64)
		}
	}
}

// addOne adds x to a row's cell of each feature. It is the innermost loop of
// binned training, and keeps its values in registers only as a function of its own.
//
//go:noinline
func addOne[C dataset.Code, T uint32 | float64](cells []T, x T, starts []int, bins []C, slots int) {
	for feature, start := range starts[:len(bins)] {
		cells[start+int(bins[feature])*slots] += x
	}
}

const prefetchedRows = 64

// prefetch brings rows into the cache. Counting one row is too much work for the
// processor to see the next coming, but in this short loop the misses overlap.
// The sum only keeps the compiler from dropping the reads.
func prefetch[C dataset.Code](codes []C, stride, width int, rows []int32) (sum uint32) {
	for _, row := range rows {
		sum += uint32(codes[int(row)*stride]) + uint32(codes[int(row)*stride+width-1])
	}
	return sum
}

func (g *grid) moveTo(h *Histogram, bins []dataset.Bins, slots int) {
	feature := 0
	for word, filled := range g.filled {
		for g.filled[word] = 0; filled != 0; filled &= filled - 1 {
			cell := word*64 + bits.TrailingZeros64(filled)
			if feature+1 < len(bins) && cell >= g.starts[feature+1] {
				h.EndFeature()
				feature++
			}
			within := uint32(cell - g.starts[feature])
			c := Cell{Bin: within / uint32(slots), Slot: uint16(within % uint32(slots)), Rows: g.rows[cell], Amount: float64(g.rows[cell])}
			if int(c.Bin) == bins[feature].Count {
				c.Bin = split.NullRank
			}
			g.rows[cell] = 0
			if g.amounts != nil {
				c.Amount, g.amounts[cell] = g.amounts[cell], 0
			}
			if g.weights != nil {
				c.Weight, g.weights[cell] = g.weights[cell], 0
			}
			h.Add(c)
		}
	}
	h.EndFeature()
}

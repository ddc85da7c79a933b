package boost

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A histogram has the sums of every bin of every feature.
type histogram []sums

const sumsBytes = 16

// MostHistogramBytes is the memory of the histograms that all boosters keep: enough for
// a few dozen leaves of a wide table, as far as a budget allows.
func MostHistogramBytes(memory *budget.Account) int64 { return memory.Part(8, 256<<20) }

// roomFor is the share of that which one of some growers has.
func roomFor(growers int, memory *budget.Account) binned.Room {
	kept := int(MostHistogramBytes(memory)/sumsBytes) / growers
	return binned.Room{Counted: max(1, kept/8), Kept: kept}
}

// newHistograms gives that many, which have yet to be cleared.
func (c *counter) newHistograms(n int) ([]histogram, error) {
	for len(c.unused) < n {
		if err := c.settings.Space.Memory.Grow(int64(c.cells) * sumsBytes); err != nil {
			return nil, err
		}
		c.made = append(c.made, make(histogram, c.cells))
		c.unused = append(c.unused, c.made[len(c.made)-1])
	}
	left := len(c.unused) - n
	taken := slices.Clone(c.unused[left:])
	c.unused = c.unused[:left]
	return taken, nil
}

// count adds the gradient of each of a node's rows to its bin of every feature. Threads share the
// features. Only where the rows are many and the features few do they share the rows instead.
func (c *counter) count(ctx context.Context, rows int, blocks iter.Seq[dataset.Block]) (histogram, error) {
	const worthAHistogram = 4 * blockRows
	if threads := min(len(c.threads), rows/worthAHistogram); threads > 1 && len(c.Bins) <= threads*tileFeatures {
		return c.countByRows(ctx, threads, blocks)
	}
	taken, err := c.newHistograms(1)
	if err != nil {
		return nil, err
	}
	h, isFirst := taken[0], true
	for b := range blocks {
		err = cmp.Or(err, c.inTiles(ctx, c.cells+len(b.Rows)*len(c.Bins), func(_ int, t tile) {
			if isFirst {
				clear(c.cellsOf(h, t))
			}
			for rows := range slices.Chunk(b.Rows, blockRows) {
				c.countTile(h, t, b, rows)
			}
		}))
		isFirst = false
	}
	return h, err
}

// countByRows gives each thread a histogram of its own, and adds those up.
func (c *counter) countByRows(ctx context.Context, threads int, blocks iter.Seq[dataset.Block]) (histogram, error) {
	parts, err := c.newHistograms(threads)
	if err != nil {
		return nil, err
	}
	err = c.each(ctx, threads, threads, func(_, i int) { clear(parts[i]) })
	tiles := tilesFor(len(c.Bins), 1)
	for b := range blocks {
		err = cmp.Or(err, c.inBlocks(ctx, threads, b.Rows, func(thread int, rows []int32) {
			for _, t := range tiles {
				c.countTile(parts[thread], t, b, rows)
			}
		}))
	}
	c.unused = append(c.unused, parts[1:]...)
	return parts[0], cmp.Or(err, c.inTiles(ctx, threads*c.cells, func(_ int, t tile) {
		for _, part := range parts[1:] {
			addCells(c.cellsOf(parts[0], t), c.cellsOf(part, t))
		}
	}))
}

func (c *counter) countTile(h histogram, t tile, b dataset.Block, rows []int32) {
	starts, gradients := c.starts[t.first:t.end], spill.Column[sums](b.Block, gradientsColumn)
	switch b.Codes.Width {
	case 1:
		countBytes(h, starts, dataset.ByRow[uint8](b.Codes)[t.first:], len(c.Bins), rows, gradients)
	case 2:
		countPlainly(h, starts, dataset.ByRow[uint16](b.Codes)[t.first:], len(c.Bins), rows, gradients)
	default:
		countPlainly(h, starts, dataset.ByRow[uint32](b.Codes)[t.first:], len(c.Bins), rows, gradients)
	}
}

// countPlainly is the innermost loop of boosting. Each row has stride codes, of which it counts one for each start.
func countPlainly[C dataset.Code](h histogram, starts []uint32, codes []C, stride int, rows []int32, gradients []sums) {
	for _, row := range rows {
		gradient := gradients[row]
		for feature, bin := range codes[int(row)*stride:][:len(starts)] {
			h[starts[feature]+uint32(bin)].add(gradient)
		}
	}
}

func addCells(to, from histogram) {
	for i := range to {
		to[i].add(from[i])
	}
}

func (c *counter) subtract(from, sibling histogram) {
	work.Abort(c.inTiles(context.Background(), c.cells, func(_ int, t tile) { subtractCells(c.cellsOf(from, t), c.cellsOf(sibling, t)) }))
}

func subtractPlainly(from, other histogram) {
	for i := range from {
		from[i] = from[i].minus(other[i])
	}
}

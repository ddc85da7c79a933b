package boost

import (
	"context"
	"slices"
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A histogram has the sums of every bin of every feature.
type histogram []sums

// newHistograms gives that many empty ones.
func (c *counter) newHistograms(n int) ([]histogram, error) {
	for len(c.unused) < n {
		if err := c.settings.Space.Memory.Grow(int64(c.cells) * int64(unsafe.Sizeof(sums{}))); err != nil {
			return nil, err
		}
		c.made = append(c.made, make(histogram, c.cells))
		c.unused = append(c.unused, c.made[len(c.made)-1])
	}
	left := len(c.unused) - n
	taken := slices.Clone(c.unused[left:])
	c.unused = c.unused[:left]
	for _, h := range taken {
		clear(h)
	}
	return taken, nil
}

// count adds each row's gradient to its bin of every feature. Each thread has a histogram of its own.
func (c *counter) count(ctx context.Context, parts []histogram, b dataset.Block, of gradients) error {
	return c.inBlocks(ctx, b.Rows, func(thread int, rows []int32) {
		switch h := parts[thread]; {
		case c.isNarrow:
			c.countNarrowly(h, c.threads[thread].room, dataset.ByRow[uint8](b.Codes), rows, of.words)
		case b.Codes.Width == 1:
			countBytes(h, c.starts, dataset.ByRow[uint8](b.Codes), rows, of.sums)
		case b.Codes.Width == 2:
			countPlainly(h, c.starts, dataset.ByRow[uint16](b.Codes), rows, of.sums)
		default:
			countPlainly(h, c.starts, dataset.ByRow[uint32](b.Codes), rows, of.sums)
		}
	})
}

// countPlainly is the innermost loop of boosting.
func countPlainly[C dataset.Code](h histogram, starts []uint32, codes []C, rows []int32, gradients []sums) {
	for _, row := range rows {
		gradient := gradients[row]
		for feature, bin := range codes[int(row)*len(starts):][:len(starts)] {
			h[starts[feature]+uint32(bin)].add(gradient)
		}
	}
}

// merge adds the threads' histograms to the first.
func (c *counter) merge(parts []histogram) histogram {
	for _, part := range parts[1:] {
		for i := range part {
			parts[0][i].add(part[i])
		}
	}
	c.unused = append(c.unused, parts[1:]...)
	return parts[0]
}

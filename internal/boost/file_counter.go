package boost

import (
	"context"
	"iter"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
)

func (c *fileStore) gradientsOf(b *spill.Block) gradients {
	if c.isNarrow {
		return gradients{words: spill.Column[uint64](b, gradientsColumn)}
	}
	return gradients{sums: spill.Column[sums](b, gradientsColumn)}
}

func (c *fileStore) codesOf(b *spill.Block, column int) codes {
	if c.hasByteCodes() {
		return &matrix[uint8]{byRow: spill.Column[uint8](b, column), starts: c.starts}
	}
	return &matrix[uint16]{byRow: spill.Column[uint16](b, column), starts: c.starts}
}

func (c *fileStore) blocksOf(ctx context.Context, n *node, columns ...int) iter.Seq[*spill.Block] {
	return c.drawn[n.depth%2].Blocks(ctx, &c.block, n.rows.Start, n.rows.End, columns...)
}

func (c *fileStore) Count(ctx context.Context, nodes []*grow.Open) ([]histogram, error) {
	return c.countNodes(ctx, nodes, func(n *node, add adder) error {
		for b := range c.blocksOf(ctx, n, codesColumn, gradientsColumn) {
			if err := add(c.codesOf(b, codesColumn), c.all[:b.Len], c.gradientsOf(b)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Divide fills a node's range from both ends, as the sizes of its branches are not
// known. Sums of gradients do not depend on the order.
func (c *fileStore) Divide(ctx context.Context, nodes []*grow.Open, routes []binned.Route) error {
	for i, o := range nodes {
		n, first, second := c.noteSplit(o, routes[i])
		front, back := n.rows.Start, n.rows.End
		for b := range c.blocksOf(ctx, n) {
			behind := c.codesOf(b, codesColumn).route(c.scatterer.Start(b), n.feature, n.branches)
			c.scatterer.Scatter(b, c.drawn[(n.depth+1)%2], []int{front, back - behind})
			front, back = front+b.Len-behind, back-behind
		}
		first.rows, second.rows = n.rows.Cut(front - n.rows.Start)
	}
	return nil
}

func (c *fileStore) errors(ctx context.Context, top *node, _ int) residuals {
	return func(yield func([]weighed) bool) {
		for _, n := range top.preorder() {
			if n.children != nil {
				continue // its rows have been overwritten by those of its leaves
			}
			for b := range c.blocksOf(ctx, n, errorsColumn) {
				if !yield(spill.Column[weighed](b, errorsColumn)) {
					return
				}
			}
		}
	}
}

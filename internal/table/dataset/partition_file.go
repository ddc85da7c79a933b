package dataset

import (
	"context"
	"iter"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A filePartition moves the rows. The root reads them where they are. Any other
// node's lie in one of two tables, which the depths take turns with.
type filePartition struct {
	binned  *Binned
	root    *spill.Table
	below   [2]*spill.Table
	pick    Pick
	upTo    []int32 // the numbers of a block's rows
	threads []fileThread
}

// A fileThread is one goroutine's scratch space.
type fileThread struct {
	block     spill.Block
	scatterer spill.Scatterer
	branches  []uint32
}

func newFilePartition(space *spill.Space, b *Binned, all *spill.Table) (Partition, error) {
	p := &filePartition{binned: b, root: all, upTo: ints.UpTo(int32(all.BlockRows())), threads: make([]fileThread, space.Threads)}
	for i := range p.below {
		p.below[i] = space.NewTable(all.Len(), all.Widths()...)
	}
	return p, space.ReserveBlocks(2 * space.Threads)
}

func (p *filePartition) Start(_ int, pick Pick) { p.pick = pick }

func (p *filePartition) Blocks(ctx context.Context, thread int, node Node, columns ...int) iter.Seq[Block] {
	table, isRoot := p.below[node.Depth%2], node.Depth == 0
	if isRoot {
		table, node.End = p.root, p.root.Len()
	}
	return func(yield func(Block) bool) {
		for b := range table.Blocks(ctx, &p.threads[thread].block, node.Start, node.End, columns...) {
			rows := p.upTo[:b.Len]
			if isRoot && p.pick != nil {
				rows, _ = p.pick(b.First, b.Len)
			}
			if !yield(Block{b, p.binned.Codes(b), rows}) {
				return
			}
		}
	}
}

// noteBranches gives each row of a block its branch. A row that was not picked gets one more, which is dropped.
func (t *fileThread) noteBranches(b Block, s Split, dropped uint32) []uint32 {
	parts := t.scatterer.Start(b.Block)
	if len(b.Rows) == b.Len {
		b.Codes.Branches(s, b.Rows, parts)
		return parts
	}
	t.branches = append(t.branches[:0], parts[:len(b.Rows)]...)
	b.Codes.Branches(s, b.Rows, t.branches)
	for row := range parts {
		parts[row] = dropped
	}
	for i, row := range b.Rows {
		parts[row] = t.branches[i]
	}
	return t.branches
}

// scatter moves a block's rows to their branches. The last cursor is for those that are dropped, if any are.
func (t *fileThread) scatter(b Block, to *spill.Table, cursors []int) {
	if len(b.Rows) == b.Len {
		cursors = cursors[:len(cursors)-1]
	}
	t.scatterer.Scatter(b.Block, to, cursors)
}

func (p *filePartition) Divide(ctx context.Context, thread int, node Node, s Split, branches []Range) {
	t, cursors := &p.threads[thread], append(convert(branches, func(r Range) int { return r.Start }), spill.Nowhere)
	for b := range p.Blocks(ctx, thread, node) {
		t.noteBranches(b, s, uint32(len(branches)))
		t.scatter(b, p.below[(node.Depth+1)%2], cursors)
	}
}

// Halve fills the node's range from both ends, as the sizes of its branches are not known.
func (p *filePartition) Halve(ctx context.Context, node Node, s Split) (int, error) {
	t, front, back := &p.threads[0], node.Start, node.End
	for b := range p.Blocks(ctx, 0, node) {
		behind := 0
		for _, branch := range t.noteBranches(b, s, 2) {
			behind += int(branch)
		}
		t.scatter(b, p.below[(node.Depth+1)%2], []int{front, back - behind, spill.Nowhere})
		front, back = front+len(b.Rows)-behind, back-behind
	}
	return front - node.Start, nil
}

func (p *filePartition) Route(_ context.Context, tree Forks, b Block, visit func(leaf int, rows []int32)) error {
	tree.Route(b.Codes, p.upTo[:b.Len], visit)
	return nil
}

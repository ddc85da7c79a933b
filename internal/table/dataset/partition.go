package dataset

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Partition keeps a Binned's rows in the order of a tree's nodes, while the tree grows. Each
// node owns a Range of that order. In memory only a list of row numbers is reordered. On
// file the rows themselves move, with the columns that ride along, so that a node's lie together.
//
// Calls that run at once are for different nodes, and have different threads.
type Partition interface {
	// Start puts that many rows in the root, and forgets any earlier tree.
	Start(rows int, pick Pick)
	// Blocks yields a node's rows. On file, those of a node that has been divided are gone.
	// The columns that are not listed may be left unread; column 0 is the codes.
	Blocks(ctx context.Context, thread int, node Node, columns ...int) iter.Seq[Block]
	// Divide sends a node's rows down branches of known sizes, and keeps their order.
	Divide(ctx context.Context, thread int, node Node, s Split, branches []Range)
	// Halve sends them down two branches, in any order, on all threads. It gives the size of the first.
	Halve(ctx context.Context, node Node, s Split) (int, error)
	// Route shows where every row of a block of the Binned ends in the tree, which has
	// only been halved. It may call visit on several threads, with different rows.
	Route(ctx context.Context, tree Forks, block Block, visit func(leaf int, rows []int32)) error
}

// A Pick parts the rows of a block, numbered from 0, into those that the tree is grown on and
// the others. Both lists ascend.
type Pick func(first, rows int) (picked, others []int32)

// A Range is a node's part of some rows. Its branches' ranges lie within it, side by side.
type Range struct{ Start, End int }

// Len is the number of rows.
func (r Range) Len() int { return r.End - r.Start }

// Cut parts the range after that many rows.
func (r Range) Cut(rows int) (Range, Range) {
	return Range{r.Start, r.Start + rows}, Range{r.Start + rows, r.End}
}

// A Node is a Range at some depth of a tree.
type Node struct {
	Range
	Depth int
}

// A Block is some rows. Their numbers are indexes into its codes and its other columns.
type Block struct {
	*spill.Block
	Codes Codes
	Rows  []int32
}

// Forks are a tree whose splits have two branches, in preorder.
type Forks []Fork

// A Fork is one node of them.
type Fork struct {
	Node
	Split      // without Branches at a leaf
	Second int // the index of its second branch; the first follows the fork itself
}

// IsLeaf reports whether the node has no split.
func (f *Fork) IsLeaf() bool { return f.Branches == nil }

// Route takes rows down the tree, some at a time, and calls visit with each leaf and those that end there.
func (tree Forks) Route(codes Codes, all []int32, visit func(leaf int, rows []int32)) {
	const cachedRows = 1 << 13
	size := max(1, min(len(all), cachedRows))
	room, ranges := make([]int32, 2*size), make([]Range, len(tree))
	rows, spare := room[:size], room[size:]
	for some := range slices.Chunk(all, size) {
		ranges[0].End = copy(rows, some)
		for i := range tree {
			if own := rows[ranges[i].Start:ranges[i].End]; tree[i].IsLeaf() {
				visit(i, own)
			} else {
				ranges[i+1], ranges[tree[i].Second] = ranges[i].Cut(codes.halve(tree[i].Split, own, spare))
			}
		}
	}
}

// Partition makes one of the rows, with the columns of another table riding along from column 1 on.
func (b *Binned) Partition(space *spill.Space, beside *spill.Table) (Partition, error) {
	all := b.With(beside)
	if whole := all.WholeBlock(); whole != nil {
		return newMemoryPartition(space, b, whole)
	}
	return newFilePartition(space, b, all)
}

// PrepareForManyTrees spends memory on making Halve and Route quicker, if the rows are in memory.
func (b *Binned) PrepareForManyTrees(ctx context.Context, space *spill.Space) (err error) {
	if whole := b.rows.WholeBlock(); whole != nil {
		codes := b.Codes(whole)
		if err = space.Memory.Reserve(int64(len(codes.byRow))); err == nil {
			b.byFeature, err = codes.transposed(ctx, space.Threads)
		}
	}
	return err
}

// Package grow grows, merges and prunes trees.
//
// Growing is the textbook's recursion, taken a level at a time: find each open
// node's best test, divide its rows among the branches, and go on with the
// branches that are still mixed.
package grow

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Settings say how a tree is grown.
type Settings struct {
	Rule     split.Rule
	Binary   bool  // categories are tested in two groups
	MaxDepth int   // tree.None for no limit
	Order    []int // if set, the features to test in turn, whatever they gain

	MaxFeatures int // if set, how many random features each node tries
	Seed        uint64

	Weighing
	Scale float64 // what labels are divided by in a regression

	// Reached, if set, is given the leaf of each of the table's rows that is in the sample.
	Reached []int32

	Limits    data.Limits
	BytesUsed int64 // apart from this tree
}

// A Weighing turns support into the weight that criteria and pruning see.
type Weighing struct {
	ClassWeights []float64 // may be nil
	Unit         float64   // the support that counts as one row of evidence
}

func (w Weighing) weight(n *tree.Node) float64 { return n.Weight(w.ClassWeights) / w.Unit }

// A draft is a node of a tree that is still growing.
type draft struct {
	tree.Node
	children []*draft
	rows     []int32 // in the sample
}

// An open node is one that has not been given its test yet.
type open struct {
	*draft
	depth int
	mixed bool  // its rows differ in their label
	order []int // what is left of Settings.Order
	seed  uint64
	span
}

// Tree grows a tree on a sample, which it uses up.
func Tree(ctx context.Context, sample *Sample, settings Settings) (tree.Tree, error) {
	g := grower{divider: newDivider(sample, &settings)}
	root := g.root()
	g.nodes.Store(1)
	g.bytes.Store(settings.BytesUsed)

	// The workers share each level while its nodes are large. A small node's
	// whole subtree is left to one worker, in whose cache it then stays.
	small, err := g.grow(ctx, g.workers, root, g.isSmall)
	if err != nil {
		return nil, err
	}
	err = work.Each(ctx, len(g.workers), len(small), func(w, i int) error {
		_, err := g.grow(ctx, g.workers[w:w+1], small[i], nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	return flatten(root.draft, int(g.nodes.Load()), settings.Reached), nil
}

type grower struct {
	*divider
	nodes, bytes atomic.Int64
}

// grow grows a subtree, except for the nodes that it is told to put aside.
func (g *grower) grow(ctx context.Context, team []*worker, top *open, putAside func(*open) bool) (aside []*open, err error) {
	for branches := []*open{top}; len(branches) > 0; {
		var level []*open
		for _, o := range branches {
			switch {
			case g.isLeaf(o):
			case putAside != nil && putAside(o):
				aside = append(aside, o)
			default:
				level = append(level, o)
			}
		}
		if branches, err = g.divide(ctx, team, level); err != nil {
			return nil, err
		}
		if err := g.count(ctx, branches); err != nil {
			return nil, err
		}
	}
	return aside, nil
}

// count adds new nodes to the tree's size, which must stay within the budget.
func (g *grower) count(ctx context.Context, branches []*open) error {
	var bytes int64
	for _, branch := range branches {
		bytes += NodeBytes(&branch.Node)
	}
	if nodes := g.nodes.Add(int64(len(branches))); len(g.rows) > fewCells {
		work.Phase(ctx, fmt.Sprintf("growing: %d nodes", nodes))
	}
	if bytes = g.bytes.Add(bytes); !g.Limits.Memory.Fits(bytes) {
		return g.Limits.Memory.Refuse("more than", bytes)
	}
	return nil
}

func (s *Settings) isLeaf(o *open) bool {
	switch {
	case o.depth == s.MaxDepth:
		return true
	case s.Order != nil:
		return len(o.order) == 0
	}
	return !o.mixed
}

// NodeBytes estimates what a node takes as a draft, in its tree, and stored.
func NodeBytes(n *tree.Node) int64 { return int64(480 + 40*len(n.Counts) + 16*len(n.When.Codes)) }

// flatten lists the drafts in preorder.
func flatten(root *draft, nodes int, reached []int32) tree.Tree {
	t := make(tree.Tree, 0, nodes)
	root.Parent = tree.None
	for stack := []*draft{root}; len(stack) > 0; {
		d := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, child := range slices.Backward(d.children) {
			child.Parent = int32(len(t))
			stack = append(stack, child)
		}
		for i := 0; reached != nil && d.IsLeaf() && i < len(d.rows); i++ {
			reached[d.rows[i]] = int32(len(t))
		}
		t = append(t, d.Node)
	}
	t.Link()
	return t
}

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
	rows := newDivider(sample, &settings)
	root := rows.root()
	nodes, bytes := 1, settings.BytesUsed
	for level := []*open{root}; len(level) > 0; {
		level = slices.DeleteFunc(level, settings.isLeaf)
		branches, err := rows.divide(ctx, level)
		if err != nil {
			return nil, err
		}
		for _, branch := range branches {
			bytes += NodeBytes(&branch.Node)
		}
		if !settings.Limits.Memory.Fits(bytes) {
			return nil, settings.Limits.Memory.Refuse("more than", bytes)
		}
		if nodes += len(branches); len(branches) > 0 && rows.isLarge(root) {
			work.Phase(ctx, fmt.Sprintf("growing: depth %d, %d nodes", branches[0].depth, nodes))
		}
		level = branches
	}
	return flatten(root.draft, nodes), nil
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
func flatten(root *draft, nodes int) tree.Tree {
	t := make(tree.Tree, 0, nodes)
	root.Parent = tree.None
	for stack := []*draft{root}; len(stack) > 0; {
		d := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, child := range slices.Backward(d.children) {
			child.Parent = int32(len(t))
			stack = append(stack, child)
		}
		t = append(t, d.Node)
	}
	t.Link()
	return t
}

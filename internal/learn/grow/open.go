package grow

import (
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A growing node is one whose tree is not finished, and so has no index in it yet.
type growing struct {
	model.Node
	children []*growing
}

// An Open node is a leaf that may still be split.
type Open struct {
	*growing
	Depth    int
	Rows     dataset.Range
	Features []int // those that may still vary among its rows

	// A Splitter sets these, and the node's statistics, when it sums up the rows.
	Totals  split.Totals
	IsMixed bool // the rows differ in their label

	Origin, Shift float64 // in a regression, Totals.Mean in two parts, which keep more digits

	// Splitter.Find sets these.
	Split    split.Split
	Branches []*Open

	order []int // what is left of Settings.Order
	seed  uint64
}

// Random is a generator that the node's place in its tree and the seed decide.
func (o *Open) Random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(o.seed, stream)) }

// NewRoot is the node that has all the rows, not yet summed up.
func NewRoot(s *Settings, rows, features int) *Open {
	return &Open{
		growing: &growing{Node: model.Node{Feature: model.None}}, Rows: dataset.Range{End: rows},
		Totals: split.Totals{Bounds: split.Unbounded}, Features: ints.UpTo(features), order: s.Order, seed: s.Seed,
	}
}

// AddBranch gives a node one more branch, which takes the next rows of its range.
func (o *Open) AddBranch(when model.Condition, rows int) *Open {
	start := o.Rows.Start
	if len(o.Branches) > 0 {
		start = o.Branches[len(o.Branches)-1].Rows.End
	}
	branch := &Open{
		growing: &growing{Node: model.Node{Feature: model.None, When: when}}, Depth: o.Depth + 1, Rows: dataset.Range{Start: start, End: start + rows},
		Totals: split.Totals{Bounds: o.Totals.Bounds}, Features: o.Features, order: o.order, seed: ints.Mix(o.seed, uint64(len(o.Branches))),
	}
	o.Branches = append(o.Branches, branch)
	return branch
}

func (o *Open) gainPerRow() float64 { return o.Split.Gain / o.Totals.Weight }

// openBytes is what a node takes while it grows, beyond what it takes in its tree.
const openBytes = 200

// flatten lists the nodes from this root in preorder.
func (root *growing) flatten(nodes int) model.Tree {
	t := make(model.Tree, 0, nodes)
	root.Parent = model.None
	for stack := []*growing{root}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, child := range slices.Backward(n.children) {
			child.Parent = int32(len(t))
			stack = append(stack, child)
		}
		t = append(t, n.Node)
	}
	t.Link()
	return t
}

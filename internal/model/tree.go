// Package model is what training makes: nodes, trees, ensembles and their stored format.
package model

import (
	"iter"
	"maps"
	"slices"
	"unsafe"
)

// None marks the root's parent and a leaf's feature.
const None = -1

// A Tree is its nodes in preorder, so a node comes before all of its subtree.
// A loop forwards is top-down and a loop backwards bottom-up, at any depth.
type Tree []Node

// A Node is a set of training rows: how they got here, what they were like,
// and the answer for a row that ends here.
type Node struct {
	Parent  int32
	End     int32     // the subtree is the nodes from this one up to End
	Feature int32     // that its split is on
	When    Condition // on the parent's feature

	// The answer for a row that ends here.
	Class  int32
	Shares []float64 // of every class after smoothing, or nil without it
	Value  float64   // the number; in a boosted tree, what it adds to a score

	// The statistics of its training rows.
	Support  float64
	Counts   []Count // the classes that are present, in order
	Impurity float64 // per row; in regression, in units of Model.Scale²
	Gain     float64 // per row, of its split
}

// A Count is the support of one class.
type Count struct {
	Class   int32
	Support float64
}

// IsLeaf reports whether the node has no split.
func (n *Node) IsLeaf() bool { return n.Feature == None }

// Share is a class's probability: its part of the node's support, smoothed if the model is.
func (n *Node) Share(class int) float64 {
	if n.Shares != nil {
		return n.Shares[class]
	}
	return n.RawShare(class)
}

// RawShare is a class's part of the node's support.
func (n *Node) RawShare(class int) float64 { return n.SupportOf(class) / n.Support }

// SupportOf is one class's support.
func (n *Node) SupportOf(class int) float64 { return SupportOf(n.Counts, class) }

// SupportOf is what a list has for a class, or 0.
func SupportOf(counts []Count, class int) float64 {
	for _, count := range counts {
		if int(count.Class) == class {
			return count.Support
		}
	}
	return 0
}

// Weight is the node's support with each class weighted; classWeights may be nil.
func (n *Node) Weight(classWeights []float64) float64 {
	if classWeights == nil {
		return n.Support
	}
	weight := 0.0
	for _, count := range n.Counts {
		weight += count.Support * classWeights[count.Class]
	}
	return weight
}

// Bytes estimates what a node takes in its tree, in the compact form, and stored.
func (n *Node) Bytes() int64 {
	const otherForms, perCount, perCode = 100, 40, 10
	return int64(int(unsafe.Sizeof(*n)) + otherForms + perCount*len(n.Counts) + perCode*len(n.When.Codes))
}

// Bytes is those of the nodes.
func (t Tree) Bytes() (bytes int64) {
	for i := range t {
		bytes += t[i].Bytes()
	}
	return bytes
}

// Children yields the nodes directly below one.
func (t Tree) Children(node int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for child := node + 1; child < int(t[node].End) && yield(child); child = int(t[child].End) {
		}
	}
}

// Leaves counts the nodes that have no split.
func (t Tree) Leaves() int {
	leaves := 0
	for i := range t {
		if t[i].IsLeaf() {
			leaves++
		}
	}
	return leaves
}

// Depths gives each node's distance from the root.
func (t Tree) Depths() []int {
	depths := make([]int, len(t))
	for i := 1; i < len(t); i++ {
		depths[i] = depths[t[i].Parent] + 1
	}
	return depths
}

// LeavesBelow gives the number of leaves in each node's subtree.
func (t Tree) LeavesBelow() []int {
	leaves := make([]int, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		leaves[i] = max(1, leaves[i])
		if i > 0 {
			leaves[t[i].Parent] += leaves[i]
		}
	}
	return leaves
}

// Cut makes leaves of the nodes that keepSplit rejects, in place.
func (t Tree) Cut(keepSplit func(node int) bool) Tree {
	cut := t[:0]
	moved := make([]int32, len(t))
	for i := 0; i < len(t); {
		node, next := t[i], i+1
		if i > 0 {
			node.Parent = moved[node.Parent]
		}
		if !node.IsLeaf() && !keepSplit(i) {
			node.Feature, node.Gain, next = None, 0, int(node.End)
		}
		moved[i] = int32(len(cut))
		cut, i = append(cut, node), next
	}
	cut.Link()
	if 2*len(cut) < len(t) {
		return slices.Clone(cut) // so that the larger array can be freed
	}
	return cut
}

// Link sets each node's End from the parents.
func (t Tree) Link() {
	for i := range t {
		t[i].End = int32(i + 1)
	}
	for i := len(t) - 1; i > 0; i-- {
		parent := &t[t[i].Parent]
		parent.End = max(parent.End, t[i].End)
	}
}

// Tested lists, in order, the features that some split is on.
func (t Tree) Tested() []int {
	tested := map[int]bool{}
	for i := range t {
		if !t[i].IsLeaf() {
			tested[int(t[i].Feature)] = true
		}
	}
	return slices.Sorted(maps.Keys(tested))
}

package model

import "slices"

// A Builder makes some form of a tree from its nodes as they pass, so that a
// small form never needs the full nodes in memory. It may keep no argument.
type Builder[T any] interface {
	// Node is given each node, in preorder.
	Node(n *Node)
	// Split is given the branches of an inner node, after all the nodes below it.
	Split(node int, branches []Branch)
	// Tree is the result.
	Tree() T
}

// A Branch leads to a child, for the values that meet a condition.
type Branch struct {
	Child int
	When  Condition
}

// Build passes a tree in memory through a builder.
func Build[T any](t Tree, builder Builder[T]) T {
	var branches []Branch
	for i := range t {
		builder.Node(&t[i])
		for above := t[i].Parent; above != None && int(t[above].End) == i+1; above = t[above].Parent {
			branches = branches[:0]
			for child := range t.Children(int(above)) {
				branches = append(branches, Branch{child, t[child].When})
			}
			builder.Split(int(above), branches)
		}
	}
	return builder.Tree()
}

// fullTree is the Builder of a Tree.
type fullTree struct{ nodes Tree }

func (b *fullTree) Node(n *Node) {
	kept := *n
	kept.Counts, kept.When.Codes = append([]Count(nil), n.Counts...), append([]int32(nil), n.When.Codes...)
	kept.Shares = slices.Clone(n.Shares)
	b.nodes = append(b.nodes, kept)
}

func (b *fullTree) Split(int, []Branch) {}

func (b *fullTree) Tree() Tree {
	b.nodes.Link()
	return b.nodes
}

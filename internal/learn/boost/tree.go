package boost

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A tree has been grown in this round. Each node's Value is its step.
type tree struct {
	model.Tree
	nodes []*node // in the same order
	forks dataset.Forks
	score int // that it adds to
}

func newTree(grown model.Tree, root *node, score int) *tree {
	t := &tree{Tree: grown, nodes: root.preorder(), forks: make(dataset.Forks, len(grown)), score: score}
	for i, n := range t.nodes {
		t.forks[i] = dataset.Fork{Node: n.Node, Split: n.split}
		if n.children != nil {
			t.forks[i].Second = int(grown[i+1].End)
		}
	}
	return t
}

func (t *tree) scale(share float64) {
	for i := range t.Tree {
		t.Tree[i].Value *= share
	}
}

// restoreOrder makes the tree monotone again after its steps were fitted anew.
func (t *tree) restoreOrder(rule *split.Rule) {
	if rule.Monotone == nil {
		return
	}
	bounds := slices.Repeat([]split.Bounds{split.Unbounded}, len(t.Tree))
	for i := range t.Tree {
		n := &t.Tree[i]
		n.Value = bounds[i].Clamp(n.Value)
		if n.IsLeaf() {
			continue
		}
		first, second, direction := i+1, int(t.Tree[i+1].End), int8(0)
		if t.Tree[second].When.HasNumbers() {
			direction = rule.Direction(int(n.Feature))
		}
		bounds[first], bounds[second] = bounds[i].Divide(direction, t.Tree[first].Value, t.Tree[second].Value)
	}
}

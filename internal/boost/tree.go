package boost

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
)

// A tree has been grown in this round. Each node's Mean is its step.
type tree struct {
	model.Tree
	nodes []*node // in the same order
	score int     // that it adds to
}

func (t *tree) scale(share float64) {
	for i := range t.Tree {
		t.Tree[i].Mean *= share
	}
}

// leaves takes a block's rows down the tree, some at a time, and yields each leaf with those that end there.
func (t *tree) leaves(b block) iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		size := max(1, min(len(b.rows), 1<<13))
		rows, spare := make([]int32, size), make([]int32, size)
		ranges := make([]grow.Range, len(t.nodes))
		for some := range slices.Chunk(b.rows, len(rows)) {
			ranges[0].End = copy(rows, some)
			for i, n := range t.nodes {
				own := rows[ranges[i].Start:ranges[i].End]
				if n.children != nil {
					first, second := i+1, t.Tree[i+1].End
					ranges[first], ranges[second] = ranges[i].Cut(b.codes.divide(own, spare, n.feature, n.branches))
				} else if !yield(i, own) {
					return
				}
			}
		}
	}
}

// addTo adds a share of the steps to the scores of a block's rows.
func (t *tree) addTo(b block, share float64) {
	for leaf, rows := range t.leaves(b) {
		b.state.add(t.score, rows, share*t.Tree[leaf].Mean)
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
		n.Mean = bounds[i].Clamp(n.Mean)
		if n.IsLeaf() {
			continue
		}
		first, second, direction := i+1, int(t.Tree[i+1].End), int8(0)
		if t.Tree[second].When.HasNumbers() {
			direction = rule.Direction(int(n.Feature))
		}
		bounds[first], bounds[second] = bounds[i].Divide(direction, t.Tree[first].Mean, t.Tree[second].Mean)
	}
}

// bytes estimates the memory of the finished tree, with its stored form.
func (t *tree) bytes() (bytes int64) {
	const storedNode, perCode = 84, 6
	for i := range t.Tree {
		bytes += int64(unsafe.Sizeof(t.Tree[i])) + storedNode + perCode*int64(len(t.Tree[i].When.Codes))
	}
	return bytes
}

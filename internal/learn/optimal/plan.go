package optimal

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A plan is a tree in the search's own terms. A nil plan is a leaf.
type plan struct {
	axis     int
	rank     uint32  // the last on the left of a threshold, or the one against the rest
	subtrees []*plan // nil if all are leaves
	height   int     // known only in the greedy tree
}

// leaves counts those of the greedy tree, which lists all its subtrees.
func (t *plan) leaves() int {
	if t == nil {
		return 1
	}
	leaves := 0
	for _, subtree := range t.subtrees {
		leaves += subtree.leaves()
	}
	return leaves
}

// divide reorders rows by the first split of a plan, and gives those of each branch.
func (p *problem) divide(rows []int32, t *plan) [][]int32 {
	a := &p.axes[t.axis]
	if a.shape == split.Multiway {
		slices.SortStableFunc(rows, a.compare)
		return slices.Collect(a.values(rows))
	}
	first, second := rows[:0], []int32(nil)
	for _, row := range rows {
		if rank := a.ranks[row]; rank == t.rank || rank < t.rank && a.shape == split.Threshold {
			first = append(first, row)
		} else {
			second = append(second, row)
		}
	}
	copy(rows[len(first):], second)
	return [][]int32{first, rows[len(first):]}
}

func (p *problem) valueOf(a *axis, row int32) float64 {
	return p.table.Columns[a.feature].Values.At(int(row))
}

// planOf is the plan of a subtree, given the rows that reach it.
func (p *problem) planOf(tree model.Tree, node int, rows []int32) *plan {
	if tree[node].IsLeaf() {
		return nil
	}
	children := slices.Collect(tree.Children(node))
	t := &plan{axis: slices.IndexFunc(p.axes, func(a axis) bool { return a.feature == int(tree[node].Feature) })}
	switch first := &tree[children[0]].When; p.axes[t.axis].shape {
	case split.Threshold:
		if first.Null {
			t.axis++
		}
	case split.Grouping:
		if isOne := len(first.Codes) == 0 || len(first.Codes) == 1 && !first.Null; !isOne {
			slices.Reverse(children)
		}
	}
	a := &p.axes[t.axis]
	for _, row := range rows {
		if tree[children[0]].When.Holds(p.valueOf(a, row)) {
			t.rank = max(t.rank, a.ranks[row])
		}
	}
	t.height = 1
	for i, branch := range p.divide(rows, t) {
		subtree := p.planOf(tree, children[i], branch)
		t.subtrees = append(t.subtrees, subtree)
		if subtree != nil {
			t.height = max(t.height, 1+subtree.height)
		}
	}
	return t
}

// treeOf is a plan as an ordinary tree, with the counts of its rows.
func (p *problem) treeOf(t *plan, rows []int32) (tree model.Tree) {
	scratch := partition.NewWorker(p.table.Schema)
	var add func(t *plan, rows []int32, parent int, when model.Condition)
	add = func(t *plan, rows []int32, parent int, when model.Condition) {
		node := len(tree)
		tree = append(tree, *partition.Summary(scratch, dataset.Sample{Table: p.table, Rows: rows}, p.Grow))
		tree[node].Parent, tree[node].When = int32(parent), when
		if t == nil {
			return
		}
		a, branches := &p.axes[t.axis], p.divide(rows, t)
		conditions, order, after := p.conditions(a, branches), ints.UpTo(len(branches)), 0.0
		if conditions[0].Null && !conditions[0].HasNumbers() && conditions[0].Codes == nil {
			slices.Reverse(order) // NULL alone comes last, as in a greedy tree
		}
		for _, i := range order {
			var subtree *plan
			if t.subtrees != nil {
				subtree = t.subtrees[i]
			}
			child := len(tree)
			add(subtree, branches[i], node, conditions[i])
			after += tree[child].Impurity * (p.Grow.Weight(&tree[child]) / p.Grow.Weight(&tree[node]))
		}
		tree[node].Feature, tree[node].Gain = int32(a.feature), info.Gain(tree[node].Impurity, after)
	}
	add(t, rows, model.None, model.Condition{})
	tree.Link()
	return tree
}

// conditions describes the values that each branch's rows have.
func (p *problem) conditions(a *axis, branches [][]int32) []model.Condition {
	column := p.table.Columns[a.feature]
	conditions := make([]model.Condition, len(branches))
	low, high := math.Inf(-1), math.Inf(1) // the two values that a threshold lies between
	for i, rows := range branches {
		when := &conditions[i]
		for _, row := range rows {
			switch x := p.valueOf(a, row); {
			case x != x:
				when.Null = true
			case column.Kind == schema.Categorical:
				when.Codes = append(when.Codes, int32(x))
			case column.Cuts != nil:
				*when = grow.Interval(column.Cuts, x)
			case i == 0:
				when.Low, when.High, low = math.Inf(-1), math.Inf(1), max(low, x)
			default:
				when.Low, when.High, high = math.Inf(-1), math.Inf(1), min(high, x)
			}
		}
		slices.Sort(when.Codes)
		when.Codes = slices.Clone(slices.Compact(when.Codes))
	}
	if a.shape == split.Threshold && conditions[0].HasNumbers() && conditions[1].HasNumbers() {
		left, right := model.Cut(&column.Feature, low, high)
		left.Null, right.Null = conditions[0].Null, conditions[1].Null
		return []model.Condition{left, right}
	}
	return conditions
}

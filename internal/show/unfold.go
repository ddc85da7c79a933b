package show

import (
	"cmp"
	"math"
	"slices"
)

// Unfold chooses the nodes to draw when there is room for only so many tips. It
// opens the lit path first, and then the nodes with most rows. Of a split with
// more than mostBranches it shows the shownBranches largest. It gives the nodes
// in preorder, and the branches that are shown of each.
func (v View) Unfold(room, mostBranches, shownBranches int) (drawn []int, branches map[int][]int) {
	t, depths := v.tree, v.tree.Depths()
	rank := func(node int) float64 {
		if v.IsLit(node) {
			return math.Inf(1)
		}
		return t[node].Support
	}
	byRank := func(a, b int) int { return cmp.Or(cmp.Compare(rank(b), rank(a)), a-b) }
	branches, drawn = map[int][]int{}, []int{0}
	for waiting, tips := []int{0}, 1; len(waiting) > 0; {
		slices.SortFunc(waiting, byRank)
		node := waiting[0]
		waiting = waiting[1:]
		children := slices.Collect(t.Children(node))
		if len(children) > min(mostBranches, room) {
			slices.SortFunc(children, byRank)
			children = children[:min(shownBranches, room)]
		}
		const longestLit = 100
		fits := tips+len(children)-1 <= room || v.IsLit(node) && depths[node] < longestLit
		if len(children) > 0 && depths[node] != v.MaxDepth && fits {
			branches[node], tips = children, tips+len(children)-1
			waiting, drawn = append(waiting, children...), append(drawn, children...)
		}
	}
	slices.Sort(drawn)
	return drawn, branches
}

package prune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Cheapest marks the splits of the subtree with at most maxLeaves that costs least.
// Best-first would spend leaves on splits that change no answer until a later split.
func Cheapest(ctx context.Context, t model.Tree, costs Costs, maxLeaves int) (keep []bool, err error) {
	if t.Leaves() <= maxLeaves {
		return slices.Repeat([]bool{true}, len(t)), nil
	}
	// least[node][k] is the fewest errors of its subtree with k leaves more
	// than one. given[child][k] is how many of them go to that child, when it
	// and its elder siblings have k to spare.
	least, given := make([][]float64, len(t)), make([][]int32, len(t))
	branches := make([]int, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		least[i] = []float64{costs.asLeaf[i]}
		children := slices.Collect(t.Children(i))
		branches[i] = len(children)
		if t[i].IsLeaf() || branches[i] > maxLeaves {
			continue
		}
		together := []float64{worthKeeping - costs.credit[i]}
		for _, child := range children {
			together, given[child] = share(together, least[child], maxLeaves-branches[i])
			least[child] = nil
		}
		least[i] = slices.Concat(least[i], slices.Repeat([]float64{math.Inf(1)}, branches[i]-2), together)
	}

	extra, keep := make([]int, len(t)), make([]bool, len(t))
	extra[0] = slices.Index(least[0], slices.Min(least[0]))
	for i := range t {
		if keep[i] = extra[i] > 0; keep[i] {
			spare := extra[i] - (branches[i] - 1)
			for _, child := range slices.Backward(slices.Collect(t.Children(i))) {
				extra[child] = int(given[child][spare])
				spare -= extra[child]
			}
		}
	}
	return keep, nil
}

// FillUp marks further splits, the highest gain first, until the subtree has maxLeaves. A split
// may only pay together with more than the limit has room for, and still sharpen the probabilities.
func FillUp(t model.Tree, keep []bool, maxLeaves int) {
	var open []int // the subtree's leaves that have a split
	leaves := 0
	var enter func(node int)
	enter = func(node int) {
		if t[node].IsLeaf() || !keep[node] {
			if leaves++; !t[node].IsLeaf() {
				open = append(open, node)
			}
			return
		}
		for child := range t.Children(node) {
			enter(child)
		}
	}
	byGain := func(a, b int) int { return cmp.Or(cmp.Compare(t[a].Gain*t[a].Support, t[b].Gain*t[b].Support), b-a) }
	for enter(0); leaves < maxLeaves && len(open) > 0; {
		best := slices.MaxFunc(open, byGain)
		open = slices.DeleteFunc(open, func(node int) bool { return node == best })
		if branches := len(slices.Collect(t.Children(best))); leaves+branches-1 <= maxLeaves {
			keep[best] = true
			leaves--
			enter(best)
		}
	}
}

// share finds the least a[i] + b[j] for each i + j up to most, and its j.
func share(a, b []float64, most int) (least []float64, toB []int32) {
	least = slices.Repeat([]float64{math.Inf(1)}, min(len(a)+len(b)-1, most+1))
	toB = make([]int32, len(least))
	for i := range a {
		for j := 0; j < len(b) && i+j <= most; j++ {
			if sum := a[i] + b[j]; sum < least[i+j] {
				least[i+j], toB[i+j] = sum, int32(j)
			}
		}
	}
	return least, toB
}

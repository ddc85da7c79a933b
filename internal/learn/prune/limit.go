package prune

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// ToLeaves cuts a tree to the subtree of at most maxLeaves that
// pessimistic pruning expects the fewest errors of. Best-first would spend
// leaves on splits that change no answer until a later split.
func ToLeaves(ctx context.Context, t model.Tree, weighing model.Weighing, confidence float64, maxLeaves int) (model.Tree, error) {
	if t.Leaves() <= maxLeaves {
		return t, nil
	}
	asLeaf := expectedErrors(t, weighing, confidence)
	// least[node][k] is the fewest errors of its subtree with k leaves more
	// than one. given[child][k] is how many of them go to that child, when it
	// and its elder siblings have k to spare.
	least, given := make([][]float64, len(t)), make([][]int32, len(t))
	branches := make([]int, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		least[i] = []float64{asLeaf[i]}
		children := slices.Collect(t.Children(i))
		branches[i] = len(children)
		if t[i].IsLeaf() || branches[i] > maxLeaves {
			continue
		}
		together := []float64{worthKeeping}
		for _, child := range children {
			together, given[child] = share(together, least[child], maxLeaves-branches[i])
			least[child] = nil
		}
		least[i] = slices.Concat(least[i], slices.Repeat([]float64{math.Inf(1)}, branches[i]-2), together)
	}

	extra := make([]int, len(t))
	extra[0] = slices.Index(least[0], slices.Min(least[0]))
	for i := range t {
		if extra[i] > 0 {
			spare := extra[i] - (branches[i] - 1)
			for _, child := range slices.Backward(slices.Collect(t.Children(i))) {
				extra[child] = int(given[child][spare])
				spare -= extra[child]
			}
		}
	}
	return t.Cut(func(node int) bool { return extra[node] > 0 }), nil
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

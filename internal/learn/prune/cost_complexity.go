package prune

import (
	"container/heap"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Cost-complexity pruning is CART's. With a price alpha on each leaf, the best
// subtree is the one with the least impurity + alpha · leaves. As alpha rises,
// splits drop out in bundles, the weakest link first.

// Alphas gives for each node the alpha from which it is a leaf or is gone.
func Alphas(t model.Tree, weighing model.Weighing) []float64 {
	alphas := make([]float64, len(t))
	below := make([]bundles, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		if t[i].IsLeaf() {
			continue
		}
		own, heaped := bundle{gain: t[i].Gain * weighing.Weight(&t[i]) / weighing.Weight(&t[0]), leaves: -1}, bundles{}
		for child := range t.Children(i) {
			own.leaves++
			heaped, below[child] = heaped.union(below[child]), nil
		}
		// A split cannot go before those under it, so the stronger ones join it.
		for len(heaped) > 0 && heaped[0].alpha() >= own.alpha() {
			stronger := heap.Pop(&heaped).(bundle)
			own = bundle{own.gain + stronger.gain, own.leaves + stronger.leaves}
		}
		heap.Push(&heaped, own)
		alphas[i], below[i] = own.alpha(), heaped
	}
	for i := 1; i < len(t); i++ {
		alphas[i] = min(alphas[i], alphas[t[i].Parent])
	}
	return alphas
}

// CostComplexity keeps the splits that are worth more than alpha for each leaf they add.
func CostComplexity(t model.Tree, alphas []float64, alpha float64) model.Tree {
	return t.Cut(func(node int) bool { return alphas[node] > alpha })
}

// A bundle is splits that are pruned together: what they gain, and the leaves they add.
type bundle struct{ gain, leaves float64 }

func (b bundle) alpha() float64 { return b.gain / b.leaves }

// bundles is a heap with the strongest on top.
type bundles []bundle

func (h bundles) Len() int           { return len(h) }
func (h bundles) Less(i, j int) bool { return h[i].alpha() > h[j].alpha() }
func (h bundles) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *bundles) Push(b any)        { *h = append(*h, b.(bundle)) }
func (h *bundles) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// union pours the smaller heap into the larger.
func (h bundles) union(other bundles) bundles {
	if len(other) > len(h) {
		h, other = other, h
	}
	for _, b := range other {
		heap.Push(&h, b)
	}
	return h
}

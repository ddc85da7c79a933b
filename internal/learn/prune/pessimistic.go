// Package prune makes a grown tree smaller. It sees only the nodes' counts, never rows.
package prune

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Pessimistic pruning is C4.5's. A leaf's error rate on new rows is taken to
// be the upper confidence limit of its rate on the training rows, which is far
// higher for a small leaf. Bottom-up, a subtree stays only if its leaves are
// expected to make fewer errors than one leaf in its place.

// worthKeeping is the errors that a split must save, as in C4.5.
const worthKeeping = 0.1

// Costs are what pessimistic pruning expects of each node, in errors.
type Costs struct {
	asLeaf []float64
	credit []float64 // what its split is worth beside the errors that its leaves save
}

// PessimisticCosts are C4.5's, for a tree of classes. Lower confidence prunes more.
func PessimisticCosts(t model.Tree, weighing model.Weighing, confidence float64) Costs {
	return Costs{expectedErrors(t, weighing, confidence), make([]float64, len(t))}
}

// Pessimistic keeps the subtrees that cost less than a leaf, and gives the costs of the nodes that are left.
func Pessimistic(t model.Tree, costs Costs) (model.Tree, Costs) {
	below, keep := make([]float64, len(t)), make([]bool, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		errors := costs.asLeaf[i]
		below[i] -= costs.credit[i]
		keep[i] = !t[i].IsLeaf() && below[i]+worthKeeping < errors
		if keep[i] {
			errors = below[i]
		}
		if i > 0 {
			below[t[i].Parent] += errors
		}
	}
	var left Costs
	for i := 0; i < len(t); i++ {
		left.asLeaf, left.credit = append(left.asLeaf, costs.asLeaf[i]), append(left.credit, costs.credit[i])
		if !keep[i] {
			i = int(t[i].End) - 1
		}
	}
	return t.Cut(func(node int) bool { return keep[node] }), left
}

// expectedErrors gives the errors expected of each node if it were a leaf.
func expectedErrors(t model.Tree, weighing model.Weighing, confidence float64) []float64 {
	errors := make([]float64, len(t))
	for i := range t {
		wrong := 0.0
		for _, count := range t[i].Counts {
			if count.Class != t[i].Class {
				wrong += count.Support / weighing.SupportPer(count.Class)
			}
		}
		errors[i] = upperErrors(wrong, weighing.Weight(&t[i]), confidence)
	}
	return errors
}

// upperErrors is n times the upper confidence limit of the rate wrong/n: exact
// for no errors, Wilson's from one error on, and a straight line between.
func upperErrors(wrong, n, confidence float64) float64 {
	if wrong < 1 {
		none := n * (1 - info.Exp(math.Log(confidence)/n))
		return none + wrong*(upperErrors(1, n, confidence)-none)
	}
	if wrong+0.5 >= n {
		return n
	}
	z := math.Sqrt2 * math.Erfinv(1-2*max(confidence, 1e-15))
	rate := (wrong + 0.5) / n
	return n * (rate + z*z/(2*n) + z*math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))) / (1 + z*z/n)
}

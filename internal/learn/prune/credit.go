package prune

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A split may tell 2% from 20% and change no answer. Where probabilities matter,
// it is credited with an error for each bit that it gains past both of these.
const (
	telling      = 20    // bits
	tellingShare = 0.005 // of the bits at the root
)

// Evidence says how to read a tree whose gains are in bits, and which was grown without class weights.
type Evidence struct {
	Unit     float64 // the support that counts as one row
	Features int     // that each split was chosen among
}

// bits is what a node's split gains, less what it takes to name its group of categories.
func (e Evidence) bits(t model.Tree, node int) float64 {
	bits := t[node].Gain * t[node].Support / e.Unit
	first, second := &t[node+1], &t[t[node+1].End]
	if second.End == t[node].End && len(first.When.Codes) > 0 && len(second.When.Codes) > 0 {
		bits -= split.GroupingBits(len(first.When.Codes), len(first.When.Codes)+len(second.When.Codes))
	}
	return bits
}

// CreditTelling credits the splits that gain many bits.
func (c Costs) CreditTelling(t model.Tree, e Evidence) {
	toTell := max(telling, tellingShare*t[0].Impurity*t[0].Support/e.Unit)
	for i := range t {
		if !t[i].IsLeaf() {
			c.credit[i] += max(0, e.bits(t, i)-toTell)
		}
	}
}

// CreditWeighted gives each node the class that the weights favour, and credits a split with the weighted errors that it
// saves. Weights make the rows of a rare class look like many, so a split must first gain more than the luckiest cut would.
func (c Costs) CreditWeighted(t model.Tree, e Evidence, classWeights []float64) {
	right := make([]float64, len(t)) // the weight of the rows that have the node's class
	for i := range t {
		majority := model.Majority{ClassWeights: classWeights}
		for _, count := range t[i].Counts {
			majority.Add(count)
		}
		t[i].Class, right[i] = majority.Class, majority.Weight/e.Unit
	}
	for i := range t {
		cuts := t[i].Support / e.Unit * float64(e.Features)
		if t[i].IsLeaf() || e.bits(t, i) <= math.Log2(cuts) {
			continue
		}
		c.credit[i] -= right[i]
		for child := range t.Children(i) {
			c.credit[i] += right[child]
		}
	}
}

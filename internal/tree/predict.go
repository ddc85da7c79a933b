package tree

import "github.com/sqlite-dtree/sqlite-dtree/internal/data"

// A Vote gathers the nodes that one row reached, one in each tree, into an
// answer. It is reused from row to row.
type Vote struct {
	model  *Model
	nodes  []*Node
	shares []float64 // of a forest, once counted
	class  int       // likewise; None until then

	// Node is the number of the node reached in the last tree.
	Node int
}

// NewVote makes an empty vote.
func (m *Model) NewVote() *Vote { return &Vote{model: m, class: None} }

// Predict takes an encoded row down every tree.
func (v *Vote) Predict(row []float64) {
	v.model.compile.Do(v.model.compileTrees)
	v.Reset()
	for tree, router := range v.model.routers {
		v.Add(tree, router.Reach(row))
	}
}

// Reset empties the vote.
func (v *Vote) Reset() { v.nodes, v.class = v.nodes[:0], None }

// Add counts the node that the row reached in a tree.
func (v *Vote) Add(tree, node int) {
	v.nodes, v.Node = append(v.nodes, &v.model.Trees[tree][node]), node
}

// IsEmpty reports whether no tree has been counted.
func (v *Vote) IsEmpty() bool { return len(v.nodes) == 0 }

// StoppedAt is the feature for whose value some tree had no branch, or None.
func (v *Vote) StoppedAt() int {
	for _, node := range v.nodes {
		if !node.IsLeaf() {
			return int(node.Feature)
		}
	}
	return None
}

// Value is the predicted class or number.
func (v *Vote) Value() data.Value { return v.model.Label.Decode(v.Encoded()) }

// Encoded is the predicted number, or the index of the predicted class.
func (v *Vote) Encoded() float64 {
	if !v.model.IsRegression() {
		return float64(v.Class())
	}
	if !v.model.Forest {
		return v.nodes[0].Mean
	}
	sum := 0.0
	for _, node := range v.nodes {
		sum += node.Mean / v.model.Scale
	}
	return sum / float64(len(v.nodes)) * v.model.Scale
}

// Class is the index of the predicted class.
func (v *Vote) Class() int {
	if !v.model.Forest {
		return int(v.nodes[0].Class)
	}
	if v.class == None {
		v.average()
	}
	return v.class
}

// Share is a class's share at the node reached, averaged over a forest.
func (v *Vote) Share(class int) float64 {
	if !v.model.Forest {
		return v.nodes[0].Share(class)
	}
	if v.class == None {
		v.average()
	}
	return v.shares[class]
}

func (v *Vote) average() {
	v.shares = append(v.shares[:0], make([]float64, len(v.model.Label.Categories))...)
	for _, node := range v.nodes {
		for _, count := range node.Counts {
			v.shares[count.Class] += count.Support / node.Support
		}
	}
	majority := Majority{ClassWeights: v.model.ClassWeights}
	for class := range v.shares {
		v.shares[class] /= float64(len(v.nodes))
		majority.Add(Count{int32(class), v.shares[class]})
	}
	v.class = int(majority.Class)
}

// A Majority finds the heaviest of the classes added in order; the first wins a tie.
type Majority struct {
	ClassWeights []float64
	Class        int32
	Weight       float64
}

// Add considers the next class.
func (m *Majority) Add(count Count) {
	weight := count.Support
	if m.ClassWeights != nil {
		weight *= m.ClassWeights[count.Class]
	}
	// Sums of weights that differ only by rounding are a tie.
	if weight > m.Weight*(1+1e-12) {
		m.Class, m.Weight = count.Class, weight
	}
}

package model

// A Weighing turns support into the weight that criteria and pruning see.
type Weighing struct {
	ClassWeights []float64 // may be nil
	Unit         float64   // the support that counts as one row of evidence
}

// Weight is the weight of a node's rows.
func (w Weighing) Weight(n *Node) float64 { return n.Weight(w.ClassWeights) / w.Unit }

// SupportPer is the support that gives a class a weight of 1.
func (w Weighing) SupportPer(class int32) float64 {
	if w.ClassWeights == nil {
		return w.Unit
	}
	return w.Unit / w.ClassWeights[class]
}

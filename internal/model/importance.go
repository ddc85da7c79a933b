package model

// Importance is each feature's share of the total gain, weighted by support.
// Every tree of a forest has the same say.
func (m *Model) Importance() []float64 {
	shares := make([]float64, len(m.Features))
	trees := 0.0
	for _, t := range m.Trees {
		gain := func(n *Node) float64 { return n.Gain * (n.Weight(m.ClassWeights) / t[0].Weight(m.ClassWeights)) }
		total := 0.0
		for i := range t {
			total += gain(&t[i])
		}
		if !(total > 0) {
			continue
		}
		trees++
		for i := range t {
			if !t[i].IsLeaf() {
				shares[t[i].Feature] += gain(&t[i]) / total
			}
		}
	}
	for i := range shares {
		shares[i] /= max(1, trees)
	}
	return shares
}

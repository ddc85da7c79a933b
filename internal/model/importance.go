package model

// Importance is each feature's share of the total gain, weighted by support.
// Every tree of a forest has the same say; a boosted tree's is what it gains.
func (m *Model) Importance() []float64 {
	shares, says := make([]float64, len(m.Features)), 0.0
	for _, t := range m.Trees {
		gain := func(n *Node) float64 {
			if m.Combine == Sum {
				return n.Gain * (n.Support / t[0].Support)
			}
			return n.Gain * (n.Weight(m.ClassWeights) / t[0].Weight(m.ClassWeights))
		}
		total := 0.0
		for i := range t {
			total += gain(&t[i])
		}
		if !(total > 0) {
			continue
		}
		if m.Combine == Sum {
			says, total = says+total, 1
		} else {
			says++
		}
		for i := range t {
			if !t[i].IsLeaf() {
				shares[t[i].Feature] += gain(&t[i]) / total
			}
		}
	}
	for i := 0; i < len(shares) && says > 0; i++ {
		shares[i] /= says
	}
	return shares
}

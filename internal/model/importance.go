package model

// Importance is each plain or derived feature's share of the total gain, weighted by support.
// Every tree of a forest has the same weight; a boosted tree's is what it gains.
func (m *Model) Importance() []float64 {
	shares, weights := make([]float64, len(m.Features)), 0.0
	for _, t := range m.Trees {
		total := 0.0
		for i := range t {
			total += m.Kind.gain(m.Header, t, i)
		}
		if !(total > 0) {
			continue
		}
		weight, divisor := m.Kind.importanceWeight(total)
		weights += weight
		for i := range t {
			if !t[i].IsLeaf() {
				shares[t[i].Feature] += m.Kind.gain(m.Header, t, i) / divisor
			}
		}
	}
	for i := 0; i < len(shares) && weights > 0; i++ {
		shares[i] /= weights
	}
	return shares
}

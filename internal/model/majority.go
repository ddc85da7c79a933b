package model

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

// VoteWeight is what another program must multiply a class's probability by, to predict as [Majority]
// does. It is a shade less for each later class, so that the earlier wins a tie that rounding has blurred.
func (h *Header) VoteWeight(class int) float64 {
	weight := 1 - 1e-12*float64(class)
	if h.ClassWeights != nil {
		weight *= h.ClassWeights[class]
	}
	return weight
}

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

package model

import "math"

// Coarsen rounds a boosted tree so that it is stored in few bytes: its leaves to 11 digits and its gains to 4.
func Coarsen(t Tree) {
	const leafBytes, gainBytes = 6, 3
	for i := range t {
		t[i].Value, t[i].Gain = roundToBytes(t[i].Value, leafBytes), roundToBytes(t[i].Gain, gainBytes)
	}
	t.SumUp()
}

func roundToBytes(x float64, bytes int) float64 {
	last := uint64(1) << (64 - 8*bytes)
	if rounded := math.Float64frombits((math.Float64bits(x) + last/2) &^ (last - 1)); !math.IsInf(rounded, 0) {
		return rounded
	}
	return x
}

// SumUp gives each inner node of a boosted tree the support of its leaves, and their mean value.
func (t Tree) SumUp() {
	for i := len(t) - 1; i >= 0; i-- {
		if !t[i].IsLeaf() {
			t[i].Support, t[i].Value = t[i+1].Support+t[t[i+1].End].Support, t.meanOfBranches(i)
		}
	}
}

// meanOfBranches is for a split of two. The conversions keep processors from fusing a product and a sum.
func (t Tree) meanOfBranches(node int) float64 {
	first, second := &t[node+1], &t[t[node+1].End]
	total := first.Support + second.Support
	return float64(first.Value*(first.Support/total)) + float64(second.Value*(second.Support/total))
}

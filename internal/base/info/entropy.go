// Package info is entropy and its relatives: counts in, bits out.
package info

import "math"

// Entropy is H = −Σ p·log₂p, where p is each count's share of their sum.
func Entropy(counts []float64) float64 {
	total := Total(counts)
	var bits Sum
	for _, count := range counts {
		if p := count / total; p > 0 {
			bits.Add(-p * math.Log2(p))
		}
	}
	return max(0, bits.Value())
}

// Gini is 1 − Σ p², the chance that two draws differ.
func Gini(counts []float64) float64 {
	total := Total(counts)
	var differ Sum
	for _, count := range counts {
		if p := count / total; p > 0 {
			differ.Add(p * (1 - p))
		}
	}
	return max(0, differ.Value())
}

// Gain is before − after. A difference that is only rounding is exactly 0.
func Gain(before, after float64) float64 {
	if gain := before - after; gain > 1e-13*before {
		return gain
	}
	return 0
}

// Tie is the share of an impurity within which two scores count as equal.
const Tie = 1e-12

// NLogN is n·log₂n, and 0 for n ≤ 0. The entropy of a set of rows, times
// their number, is NLogN(rows) − Σ NLogN(rows of each class).
func NLogN(n float64) float64 {
	if i := uint16(int64(n)); float64(i) == n {
		return nLogNTable[i]
	}
	return nLogN(n)
}

func nLogN(n float64) float64 {
	if n <= 0 {
		return 0
	}
	return n * math.Log(n) * math.Log2E
}

// nLogNTable spares the logarithm for the small counts that most cuts have.
var nLogNTable [1 << 16]float64

func init() {
	for n := range nLogNTable {
		nLogNTable[n] = nLogN(float64(n))
	}
}

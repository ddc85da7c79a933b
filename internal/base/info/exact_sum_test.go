package info

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestExactSumIsTheSameInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	for _, exponents := range [][2]int{{0, 1}, {-60, 60}, {-1080, -1000}, {-1000, 1000}} {
		terms, want := make([]float64, 500), new(big.Float).SetPrec(2200)
		for i := range terms {
			terms[i] = math.Ldexp(random.NormFloat64(), exponents[0]+random.IntN(exponents[1]-exponents[0]))
			want.Add(want, big.NewFloat(terms[i]))
		}
		terms = append(terms, 1e308, -1e308)
		var forwards, backwards ExactSum
		for i, x := range terms {
			forwards.Add(x)
			backwards.Add(terms[len(terms)-1-i])
		}
		if exact, _ := want.Float64(); forwards != backwards || math.Abs(forwards.Value()/exact-1) > 1e-14 {
			t.Errorf("got %v and %v; want %v", forwards.Value(), backwards.Value(), exact)
		}
	}
}

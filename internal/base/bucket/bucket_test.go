package bucket

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFindCountsTheTopsBelow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []float64{0, math.Copysign(0, -1), 5e-324, -5e-324, 1, math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1)}
	draws := []func() float64{
		random.NormFloat64,
		func() float64 { return math.Exp(8 * random.NormFloat64()) },
		func() float64 { return float64(random.IntN(9) - 4) },
		func() float64 { return 5e-324 * float64(random.IntN(99)) },
		func() float64 { return edges[random.IntN(len(edges))] },
	}
	for trial := range 500 {
		tops, numbers := make([]float64, []int{0, 1, 4, 5, 9, 254}[trial%6]), slices.Clone(edges)
		for i := range tops {
			tops[i] = draws[trial%len(draws)]()
			numbers = append(numbers, tops[i], math.Nextafter(tops[i], math.Inf(1)), math.Nextafter(tops[i], math.Inf(-1)), draws[i%len(draws)]())
		}
		slices.Sort(tops)
		bins := make([]uint16, len(numbers))
		NewFinder(tops).Find(bins, numbers, 1, 0)
		for i, x := range numbers {
			below := slices.DeleteFunc(slices.Clone(tops), func(top float64) bool { return top >= x })
			if int(bins[i]) != len(below) {
				t.Fatalf("%v is in bin %d, but exceeds %d of %v", x, bins[i], len(below), tops)
			}
		}
	}
}

func TestFindStridesAndMarksNull(t *testing.T) {
	for _, tops := range [][]float64{{1, 2}, {1, 2, 3, 4, 5, 6}} {
		bins := make([]uint16, 3)
		NewFinder(tops).Find(bins, []float64{2, 0, math.NaN(), 0, 2.5}, 2, 7)
		if want := []uint16{1, 7, 2}; !slices.Equal(bins, want) {
			t.Errorf("among %v: got %v, want %v", tops, bins, want)
		}
	}
}

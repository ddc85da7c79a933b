package scorecard

import (
	"math"
	"slices"
	"testing"
)

// The line through (0, 1), (1, 2) and (2, 6) is 0.5 + 2.5x, and misses by squares of 1.5. Their mean, 3, misses by 14.
func TestDroppingAStepFitsTheOthersAgain(t *testing.T) {
	e := eliminationOf([][]float64{{3, 3, 9}, {3, 5, 14}})
	got := []float64{e.coefficient(0), e.coefficient(1), e.loss(1)}
	e.drop(1)
	got = append(got, e.coefficient(0))
	if want := []float64{0.5, 2.5, 14 - 1.5, 3}; !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v; want %v", got, want)
	}
}

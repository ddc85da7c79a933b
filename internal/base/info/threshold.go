package info

import (
	"cmp"
	"math"
	"slices"
)

// Midpoint is the threshold between two neighbouring values: low ≤ t < high.
func Midpoint(low, high float64) float64 {
	t := (low + high) / 2
	if math.IsInf(t, 0) {
		t = low/2 + high/2
	}
	if t >= high {
		return low
	}
	return t
}

// A Point is the weight of the rows that have one number and one class.
type Point struct {
	X      float64
	Class  int
	Weight float64
}

// BestThreshold finds the lowest t that makes the gain of x ≤ t largest. It
// reorders points, and reports false if they all have the same X.
func BestThreshold(points []Point) (t float64, found bool) {
	slices.SortFunc(points, func(a, b Point) int {
		return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Weight, b.Weight))
	})
	var left, right Frequencies
	for _, p := range points {
		right.Add(p.Class, p.Weight)
	}
	total, before := right.total.Weight(), right.Entropy()
	least := math.Inf(1)
	for i := 1; i < len(points); i++ {
		p := points[i-1]
		left.Add(p.Class, p.Weight)
		right.Add(p.Class, -p.Weight)
		if p.X == points[i].X {
			continue
		}
		after := left.total.Weight()/total*left.Entropy() + right.total.Weight()/total*right.Entropy()
		if after < least-Tie*before {
			least, t, found = after, Midpoint(p.X, points[i].X), true
		}
	}
	return t, found
}

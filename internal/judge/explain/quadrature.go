package explain

import "math"

// A quadrature integrates a polynomial over [0, 1] from its values at a few points.
type quadrature struct{ points, weights []float64 }

// gaussLegendre has n points, and is exact below degree 2n. They are the roots
// of a Legendre polynomial, which Newton's method finds.
func gaussLegendre(n int) quadrature {
	var q quadrature
	for i := range n {
		x, slope := math.Cos(math.Pi*(float64(i)+0.75)/(float64(n)+0.5)), 0.0
		for range 8 {
			value, previous := x, 1.0
			for k := 2.0; k <= float64(n); k++ {
				value, previous = ((2*k-1)*x*value-(k-1)*previous)/k, value
			}
			slope = float64(n) * (x*value - previous) / (x*x - 1)
			x -= value / slope
		}
		q.points, q.weights = append(q.points, (1-x)/2), append(q.weights, 1/((1-x*x)*slope*slope))
	}
	return q
}

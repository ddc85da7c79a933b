package split

import "math"

// A monotone feature's splits must have the higher answer on the right side, or
// for a falling one on the left. That alone would let a subtree on one side pass
// the other, so each node also has Bounds on the answers below it, and a split
// of any feature that would leave them is not allowed.

// Bounds limit a node's answers: its mean, or the later class's share of its weight.
type Bounds struct{ Low, High float64 }

// Unbounded is the root's Bounds.
var Unbounded = Bounds{math.Inf(-1), math.Inf(1)}

// Divide gives the bounds of two branches with those answers, on a feature that
// rises (1), falls (−1) or is free (0).
func (b Bounds) Divide(direction int8, first, second float64) (Bounds, Bounds) {
	middle := b.Clamp(first/2 + second/2)
	below, above := Bounds{b.Low, middle}, Bounds{middle, b.High}
	switch direction {
	case 1:
		return below, above
	case -1:
		return above, below
	}
	return b, b
}

// Clamp is the nearest answer within the bounds.
func (b Bounds) Clamp(answer float64) float64 { return max(b.Low, min(answer, b.High)) }

// Answer is the answer of the rows that s sums up.
func (n *Totals) Answer(s Stats) float64 {
	if len(s) == Moments {
		return n.Mean + deviation(s)/s[MomentWeight]
	}
	return s[len(s)-1] / s.sum()
}

// isMonotone reports whether parting left from the other rows keeps the order and the bounds.
func (f *Finder) isMonotone(left Stats, direction int8) bool {
	if f.rule.Monotone == nil {
		return true
	}
	var room [Moments]float64
	right := Stats(room[:len(left)])
	for i := range right {
		right[i] = f.node.Stats[i] - left[i]
	}
	return f.isBounded(left) && f.isBounded(right) && float64(direction)*(f.node.Answer(right)-f.node.Answer(left)) >= 0
}

func (f *Finder) isBounded(s Stats) bool {
	return f.rule.Monotone == nil || f.node.Bounds.Clamp(f.node.Answer(s)) == f.node.Answer(s)
}

// Direction is a feature's entry in Monotone, or 0.
func (r *Rule) Direction(feature int) int8 {
	if r.Monotone == nil {
		return 0
	}
	return r.Monotone[feature]
}

package split

import "math"

// Variance is the criterion of regression. The squared error of n labels
// about their mean is Σy² − (Σy)²/n; no split changes Σy², so the cost omits it.
type Variance struct{}

func (Variance) Weight(s Stats) float64 { return s[MomentWeight] }

func (Variance) Cost(s Stats) float64 {
	sum := deviation(s)
	return -ratio(sum*sum, s[MomentWeight])
}

func (v Variance) SplitCost(left, total Stats) float64 {
	weight := total[MomentWeight] - left[MomentWeight]
	if weight < 1e-14*total[MomentWeight] {
		return v.Cost(total) // the right side is lost in rounding
	}
	l, r := deviation(left), deviation(total)-deviation(left)
	return -ratio(l*l, left[MomentWeight]) - r*r/weight
}

// LeastSplitCost uses that deviations from the node's mean sum to 0, so a cut
// gains (their sum on the left)² · n/(left·right).
func (Variance) LeastSplitCost(from, to, total Stats) float64 {
	sum := max(math.Abs(to[MomentAbove]-from[MomentBelow]), math.Abs(from[MomentAbove]-to[MomentBelow]))
	return -mostGain(sum*sum, from[MomentWeight], to[MomentWeight], total[MomentWeight])
}

func deviation(s Stats) float64 { return s[MomentAbove] - s[MomentBelow] }

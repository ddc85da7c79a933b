package split

// Stats is an additive summary of rows: the weight of each class, or for
// regression the three Moments. No part of it shrinks as rows are added.
type Stats []float64

// The Stats of a regression. Each label is measured from the node's mean; the
// sum of these deviations is kept in two halves so that both only grow.
const (
	MomentWeight = iota
	MomentAbove
	MomentBelow
	Moments
)

func (s Stats) add(other Stats) {
	for i, x := range other {
		s[i] += x
	}
}

func (s Stats) sum() float64 {
	sum := 0.0
	for _, x := range s {
		sum += x
	}
	return sum
}

// Totals sum up the rows of the node that a split is sought for.
//
// Support is the rows' weight in the user's units. What criteria see, and this
// package calls weight, is that with class weights applied and scaled to count rows.
type Totals struct {
	Stats    Stats
	Weight   float64 // of all rows, as the criterion sees them
	Impurity float64 // times Weight, as every gain in this package is

	Mean   float64 // in a regression, scaled: what the deviations are measured from
	Bounds Bounds

	// SupportPer turns each part of Stats into support; nil means 1 for each.
	SupportPer []float64
}

// support is the support of the rows that s sums up.
func (n *Totals) support(s Stats) float64 {
	if n.SupportPer == nil {
		return s.sum()
	}
	support := 0.0
	for i, x := range s {
		support += x * n.SupportPer[i]
	}
	return support
}

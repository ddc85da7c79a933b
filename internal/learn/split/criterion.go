package split

// A Criterion measures how mixed a set of rows is, from its Stats alone.
type Criterion interface {
	// Weight is how many rows s sums up.
	Weight(s Stats) float64

	// Cost is the rows' impurity times their weight, give or take a term that
	// every split preserves. A split gains Cost(node) − Σ Cost(branch).
	Cost(s Stats) float64

	// SplitCost is Cost(left) + Cost(total − left).
	SplitCost(left, total Stats) float64

	// LeastSplitCost is a lower bound of SplitCost for every left that lies,
	// part by part, between from and to.
	LeastSplitCost(from, to, total Stats) float64
}

// A classCriterion's Cost is made from a sum over the classes.
type classCriterion interface {
	// term is what one class adds to that sum.
	term(count float64) float64
	costOf(weight, terms float64) float64
}

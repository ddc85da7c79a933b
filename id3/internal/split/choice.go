package split

import "github.com/sqlite-dtree/sqlite-dtree/internal/info"

// A Choice is a way to pick one of the features' best tests.
type Choice uint8

const (
	// MostGain is ID3 and CART: the highest gain, even if that is 0.
	MostGain Choice = iota
	// GainRatio is C4.5: of the tests with at least the average gain, the one
	// that gains most for its spread. A threshold first pays for its search.
	GainRatio
	// NetGainRatio is GainRatio with every test paying its full price.
	NetGainRatio
	// MostNetGain is the highest gain after the full price.
	MostNetGain
)

// A Rule says which tests are allowed, and which of them wins.
type Rule struct {
	Criterion   Criterion
	Choice      Choice
	MinLeaf     float64 // the support that two branches must each have
	MinGain     float64 // per row
	MaxBranches int     // if set
	Features    int     // that the choice is among
}

func (r *Rule) isRegression() bool { return r.Criterion == Variance{} }

// Choose picks among tests that are in column order; the leftmost wins a tie.
func (r *Rule) Choose(node *Node, tests []Test) (best Test, found bool) {
	score, tie := func(t *Test) (float64, bool) { return t.Gain, true }, info.Tie*node.Impurity
	switch r.Choice {
	case MostNetGain:
		if r.isRegression() {
			tie = info.Tie * node.Weight
		}
		score = func(t *Test) (float64, bool) {
			net := r.netGain(node, t)
			return net, net > tie
		}
	case GainRatio, NetGainRatio:
		least, gainTie := r.averageGain(node, tests), tie
		tie = info.Tie
		score = func(t *Test) (float64, bool) {
			net := r.netGain(node, t)
			return ratio(net, t.Spread), net > gainTie && net >= least-gainTie
		}
	}
	highest := 0.0
	for i := range tests {
		if s, eligible := score(&tests[i]); eligible && (!found || s > highest+tie) {
			best, highest, found = tests[i], s, true
		}
	}
	return best, found
}

// averageGain is the bar that keeps the ratio from favouring a test which
// gains little by splitting off a handful of rows.
func (r *Rule) averageGain(node *Node, tests []Test) float64 {
	sum, count := 0.0, 0.0
	for i := range tests {
		net := r.netGain(node, &tests[i])
		if pays := net > info.Tie*node.Impurity; pays || r.Choice == GainRatio && tests[i].Shape != Threshold {
			sum, count = sum+net, count+1
		}
	}
	return ratio(sum, count)
}

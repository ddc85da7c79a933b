package split

import "github.com/sqlite-dtree/sqlite-dtree/internal/info"

// A Choice is a way to pick one of the features' best splits.
type Choice uint8

const (
	// MostGain is ID3 and CART: the highest gain, even if that is 0.
	MostGain Choice = iota
	// GainRatio is C4.5: of the splits with at least the average gain, the one
	// that has the highest ratio of gain to split information. A threshold first
	// pays log₂(cuts) bits for having been searched for.
	GainRatio
	// NetGainRatio is GainRatio with every split paying its MDL penalty.
	NetGainRatio
	// MostNetGain is the highest gain after the MDL penalty.
	MostNetGain
)

// A Rule says which splits are allowed, and which of them wins.
type Rule struct {
	Criterion      Criterion
	Choice         Choice
	MinLeaf        float64 // the support that two branches must each have
	MinGain        float64 // per row
	MaxBranches    int     // if set
	Monotone       []int8  // if set, whether each feature must make the answer rise (1) or fall (−1)
	OneAgainstRest bool    // a group of categories is a single one
	Features       int     // that the choice is among
}

func (r *Rule) isRegression() bool { return r.Criterion == Variance{} }

// Choose picks among splits that are in column order; the leftmost wins a tie.
func (r *Rule) Choose(node *Totals, splits []Split) (best Split, found bool) {
	score, tie := func(t *Split) (float64, bool) { return t.Gain, true }, info.Tie*node.Impurity
	switch r.Choice {
	case MostNetGain:
		if r.isRegression() {
			tie = info.Tie * node.Weight
		}
		score = func(t *Split) (float64, bool) {
			net := r.netGain(node, t)
			return net, net > tie
		}
	case GainRatio, NetGainRatio:
		least, gainTie := r.averageGain(node, splits), tie
		tie = info.Tie
		score = func(t *Split) (float64, bool) {
			net := r.netGain(node, t)
			return ratio(net, t.Information), net > gainTie && net >= least-gainTie
		}
	}
	highest := 0.0
	for i := range splits {
		if s, eligible := score(&splits[i]); eligible && (!found || s > highest+tie) {
			best, highest, found = splits[i], s, true
		}
	}
	return best, found
}

// averageGain is the bar that keeps the ratio from favouring a split which
// gains little by splitting off a handful of rows.
func (r *Rule) averageGain(node *Totals, splits []Split) float64 {
	sum, count := 0.0, 0.0
	for i := range splits {
		net := r.netGain(node, &splits[i])
		if pays := net > info.Tie*node.Impurity; pays || r.Choice == GainRatio && splits[i].Shape != Threshold {
			sum, count = sum+net, count+1
		}
	}
	return ratio(sum, count)
}

package split

import "github.com/sqlite-dtree/sqlite-dtree/internal/base/info"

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
	Inflation      float64 // if above 1, how many rows are one row of evidence for a penalty
	ShowsLosers    bool    // a feature's best split is found even if it cannot pay its penalty
}

func (r *Rule) isRegression() bool { return r.Criterion == Variance{} }

// Choose picks among splits that are in column order; the leftmost wins a tie.
func (r *Rule) Choose(node *Totals, splits []Split) (best Split, found bool) {
	contest, highest := r.NewContest(node, splits), 0.0
	for i := range splits {
		if score := contest.Score(&splits[i]); contest.Admits(&splits[i]) && (!found || score > highest+contest.Tie) {
			best, highest, found = splits[i], score, true
		}
	}
	return best, found
}

// A Contest compares the splits of one node.
type Contest struct {
	Tie float64 // scores closer than this are equal

	rule             *Rule
	node             *Totals
	average, gainTie float64
}

// NewContest sets the bars that the splits must clear.
func (r *Rule) NewContest(node *Totals, splits []Split) Contest {
	c := Contest{Tie: info.Tie * node.Impurity, rule: r, node: node, gainTie: info.Tie * node.Impurity}
	switch {
	case r.IsRatio():
		c.Tie, c.average = info.Tie, r.averageGain(node, splits)
	case r.Choice == MostNetGain && r.isRegression():
		c.Tie, c.gainTie = info.Tie*node.Weight, info.Tie*node.Weight
	}
	return c
}

// IsRatio reports whether gains are divided by split information.
func (r *Rule) IsRatio() bool { return r.Choice == GainRatio || r.Choice == NetGainRatio }

// Score is what the rule compares. Unless it is a ratio, it is times the node's weight.
func (c *Contest) Score(s *Split) float64 {
	switch c.rule.Choice {
	case MostGain:
		return s.Gain
	case MostNetGain:
		return c.rule.netGain(c.node, s)
	}
	return ratio(c.rule.netGain(c.node, s), s.Information)
}

// Admits reports whether a split may win.
func (c *Contest) Admits(s *Split) bool { return c.Pays(s) && !c.IsBelowAverage(s) }

// Pays reports whether a split gains more than its penalty, if the rule has any.
func (c *Contest) Pays(s *Split) bool {
	return c.rule.Choice == MostGain || c.rule.netGain(c.node, s) > c.gainTie
}

// IsBelowAverage reports whether a split gains too little for its ratio to count.
func (c *Contest) IsBelowAverage(s *Split) bool {
	return c.rule.IsRatio() && c.rule.netGain(c.node, s) < c.average-c.gainTie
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

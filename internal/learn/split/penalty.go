package split

import "math"

// Even noise gains something when the best of many splits is taken. So, by the
// principle of minimum description length (MDL), a split pays a penalty: the bits
// that it takes to say which one it is. The rest of its gain is its net gain.
const (
	// splitBits is what every split of classes pays.
	splitBits = 2.5

	// classBits is what it pays for each class past the second, as each has a
	// share to be fitted. Chance alone gains 0.72 bits for that, and about
	// twice as much where a class has only a row or two.
	classBits = 1.5

	// cutShare is the part of log₂(cuts) that a threshold pays, as neighbouring
	// cuts are nearly the same split. C4.5 pays all of it.
	cutShare = 0.75

	// usualFeatures is how many features splitBits covers the choice among. A
	// wider table pays 1.5 bits more for each doubling, or its noise would win.
	usualFeatures = 64
)

// IsNetGain reports whether every split pays the MDL penalty.
func (r *Rule) IsNetGain() bool { return r.Choice == NetGainRatio || r.Choice == MostNetGain }

// branchPenalty is the penalty of one more branch, whatever the split.
func (r *Rule) branchPenalty(node *Totals) float64 {
	if !r.IsNetGain() {
		return 0
	}
	penalty := 0.0
	if r.Features > usualFeatures {
		penalty = 1.5 * math.Log2(float64(r.Features)/usualFeatures)
	}
	if r.isRegression() {
		return penalty
	}
	return penalty + splitBits + classBits*float64(max(0, len(node.Stats)-2))
}

func (r *Rule) thresholdPenalty(node *Totals, entries []Entry) float64 {
	if r.Choice == MostGain {
		return 0
	}
	cuts, last := 0, entries[0].Rank
	for _, e := range entries {
		cuts += int((uint64(last) - uint64(e.Rank)) >> 63) // 1 where the rank rises, without a branch
		last = e.Rank
	}
	if r.Choice == GainRatio {
		return math.Log2(float64(cuts))
	}
	return cutShare*math.Log2(float64(cuts)) + r.branchPenalty(node)
}

// groupingPenalty is for a group that has some of a feature's values.
func (r *Rule) groupingPenalty(node *Totals, members, values int) float64 {
	if !r.IsNetGain() {
		return 0
	}
	return GroupingBits(members, values) + r.branchPenalty(node)
}

// GroupingBits is what it takes to say which of some values are in one group, by the shorter of two
// codes. One numbers all 2^(values−1) − 1 groupings. The other counts the smaller group, and names its members.
func GroupingBits(members, values int) float64 {
	few := min(members, values-members)
	numbered := float64(values-1) + math.Log2(1-math.Ldexp(1, 1-values))
	named := math.Log2(float64(few)*float64(few+1)) + log2Factorial(values) - log2Factorial(few) - log2Factorial(values-few)
	return min(numbered, named)
}

func log2Factorial(n int) float64 {
	log, _ := math.Lgamma(float64(n + 1))
	return log * math.Log2E
}

func (r *Rule) multiwayPenalty(node *Totals, branches int) float64 {
	if !r.IsNetGain() {
		return 0
	}
	return float64(branches-1) * max(1, r.branchPenalty(node))
}

// netGain is a split's gain in bits, less its penalty. For a regression the bits
// are those saved in coding normal errors: n/2 · log₂(error before / after).
func (r *Rule) netGain(node *Totals, t *Split) float64 {
	penalty := r.inflated(t.Penalty)
	if !r.isRegression() {
		return t.Gain - penalty
	}
	const leastLeft = 1e-9 // a perfect fit would be worth infinitely many bits
	return -node.Weight/2*math.Log2(max(leastLeft, 1-t.Gain/node.Impurity)) - penalty
}

// inflated is a penalty where the rows are less evidence than they seem, so that chance gains more on them.
func (r *Rule) inflated(penalty float64) float64 { return penalty * max(1, r.Inflation) }

// breakEven is the gain below which a split at that penalty cannot be chosen.
func (r *Rule) breakEven(node *Totals, penalty float64) float64 {
	if r.Choice == MostGain || r.ShowsLosers {
		return math.Inf(-1)
	}
	penalty = r.inflated(penalty)
	if r.isRegression() {
		return node.Impurity * (1 - math.Exp2(-2*penalty/node.Weight))
	}
	return penalty
}

package split

import "math"

// Even noise gains something when the best of many tests is taken. So a test
// pays the bits that it takes to say which one it is, and only the rest of its
// gain, the net gain, counts as evidence.
const (
	// testBits is what every test of classes pays.
	testBits = 2.5

	// classBits is what it pays for each class past the second, as each has a
	// share to be fitted. Chance alone gains 0.72 bits for that, and about
	// twice as much where a class has only a row or two.
	classBits = 1.5

	// cutShare is the part of log₂(cuts) that a threshold pays, as neighbouring
	// cuts are nearly the same test. C4.5 pays all of it.
	cutShare = 0.75

	// usualFeatures is how many features testBits covers the choice among. A
	// wider table pays 1.5 bits more for each doubling, or its noise would win.
	usualFeatures = 64
)

// PaysInFull reports whether the rule is one of net gain.
func (r *Rule) PaysInFull() bool { return r.Choice == NetGainRatio || r.Choice == MostNetGain }

// branchPrice is the price of one more branch, whatever the test.
func (r *Rule) branchPrice(node *Node) float64 {
	if !r.PaysInFull() {
		return 0
	}
	price := 0.0
	if r.Features > usualFeatures {
		price = 1.5 * math.Log2(float64(r.Features)/usualFeatures)
	}
	if r.isRegression() {
		return price
	}
	return price + testBits + classBits*float64(max(0, len(node.Total)-2))
}

func (r *Rule) thresholdPrice(node *Node, entries []Entry) float64 {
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
	return cutShare*math.Log2(float64(cuts)) + r.branchPrice(node)
}

// groupingPrice is log₂(2^(values−1) − 1), for the number of groupings.
func (r *Rule) groupingPrice(node *Node, values int) float64 {
	if !r.PaysInFull() {
		return 0
	}
	return float64(values-1) + math.Log2(1-math.Ldexp(1, 1-values)) + r.branchPrice(node)
}

func (r *Rule) multiwayPrice(node *Node, branches int) float64 {
	if !r.PaysInFull() {
		return 0
	}
	return float64(branches-1) * max(1, r.branchPrice(node))
}

// netGain is a test's gain in bits, less its price. For a regression the bits
// are those saved in coding normal errors: n/2 · log₂(error before / after).
func (r *Rule) netGain(node *Node, t *Test) float64 {
	if !r.isRegression() {
		return t.Gain - t.Price
	}
	const leastLeft = 1e-9 // a perfect fit would be worth infinitely many bits
	return -node.Weight/2*math.Log2(max(leastLeft, 1-t.Gain/node.Impurity)) - t.Price
}

// gainThatPays is the gain below which a test at that price cannot be chosen.
func (r *Rule) gainThatPays(node *Node, price float64) float64 {
	if r.Choice == MostGain {
		return math.Inf(-1)
	}
	if r.isRegression() {
		return node.Impurity * (1 - math.Exp2(-2*price/node.Weight))
	}
	return price
}

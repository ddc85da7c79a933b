package split

import "math"

// Gini is the criterion of CART. Its cost is n − Σ c²/n over class counts c.
type Gini struct{}

func (Gini) Weight(s Stats) float64 { return s.sum() }

func (Gini) Cost(s Stats) float64 {
	n, squares := 0.0, 0.0
	for _, c := range s {
		n += c
		squares += c * c
	}
	return n - ratio(squares, n)
}

func (Gini) term(count float64) float64      { return count * count }
func (Gini) costOf(n, terms float64) float64 { return n - ratio(terms, n) }

func (Gini) SplitCost(left, total Stats) float64 {
	var nLeft, nRight, leftSquares, rightSquares float64
	for i, l := range left {
		r := max(0, total[i]-l)
		nLeft, leftSquares = nLeft+l, leftSquares+l*l
		nRight, rightSquares = nRight+r, rightSquares+r*r
	}
	return nLeft + nRight - (ratio(leftSquares, nLeft) + ratio(rightSquares, nRight))
}

// LeastSplitCost uses that a cut gains Σ d² · n/(left·right), where d is how
// far a class's count on the left is from its fair share, and takes each
// factor at its largest.
func (g Gini) LeastSplitCost(from, to, total Stats) float64 {
	first, last, n := from.sum(), to.sum(), total.sum()
	squares := 0.0
	for i, t := range total {
		share, added := t/n, to[i]-from[i]
		d := from[i] - share*first
		d = max(math.Abs(d+added*(1-share)), math.Abs(d-share*(last-first-added)))
		squares += d * d
	}
	return g.Cost(total) - mostGain(squares, first, last, n)
}

// mostGain is the largest squares · n/(left·right) for left from first to last.
func mostGain(squares, first, last, n float64) float64 {
	if first <= 0 || last >= n {
		return math.Inf(1)
	}
	return squares * n / min(first*(n-first), last*(n-last))
}

// ratio is a/b, and 0 for a side that holds nothing.
func ratio(a, b float64) float64 {
	if b <= 0 {
		return 0
	}
	return a / b
}

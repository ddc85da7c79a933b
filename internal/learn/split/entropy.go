package split

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// Entropy is the criterion of ID3 and C4.5. Its cost, n·H, is the bits needed
// to name the class of each of n rows: n·log₂n − Σ c·log₂c over class counts c.
type Entropy struct{}

func (Entropy) Weight(s Stats) float64 { return s.sum() }

func (Entropy) Cost(s Stats) float64 {
	n, classes := 0.0, 0.0
	for _, c := range s {
		n += c
		classes += info.NLogN(c)
	}
	return info.NLogN(n) - classes
}

func (Entropy) term(count float64) float64      { return info.NLogN(count) }
func (Entropy) costOf(n, terms float64) float64 { return info.NLogN(n) - terms }

func (Entropy) SplitCost(left, total Stats) float64 {
	nLeft, nRight, classes := 0.0, 0.0, 0.0
	for i, l := range left {
		r := total[i] - l
		nLeft, nRight = nLeft+l, nRight+r
		classes += info.NLogN(l) + info.NLogN(r)
	}
	return info.NLogN(nLeft) + info.NLogN(nRight) - classes
}

// LeastSplitCost is the tangent bound. The cost is a convex function of the
// left side's size, less a convex function of each class's count. With the
// first replaced by its tangent, which lies below it, the classes separate,
// and each is least at one end of its range.
func (Entropy) LeastSplitCost(from, to, total Stats) float64 {
	middle, n := 0.0, 0.0
	for i := range from {
		middle += (from[i] + to[i]) / 2
		n += total[i]
	}
	if whole := math.Floor(middle); whole >= 1 {
		middle = whole // any point will do, and this one is in the table
	}
	if middle <= 0 || middle >= n {
		return 0
	}
	slope := math.Log(middle/(n-middle)) * math.Log2E
	least := info.NLogN(middle) + info.NLogN(n-middle) - slope*middle
	for i, t := range total {
		a, b := from[i], to[i]
		least += min(slope*a-info.NLogN(a)-info.NLogN(t-a), slope*b-info.NLogN(b)-info.NLogN(t-b))
	}
	return least
}

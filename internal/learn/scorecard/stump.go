package scorecard

import (
	"cmp"
	"math"
	"slices"
)

// learningRate is the part of each stump that is added, and priorRows hold back one that has few rows.
const learningRate, priorRows = 0.3, 7

// bestStump tries about that many cuts of a site's feature. The stump has no test if none gains.
func (t *teacher) bestStump(at *site, cuts int) (best stump) {
	null, isCategory := t.rows.Bins[at.feature].Count, t.isCategory(at.feature)
	t.sums = append(t.sums[:0], make([]sum, null+1)...)
	sums, bins, all := t.sums, t.fitted.bins[at.feature], sum{}
	for _, row := range at.rows {
		s := &sums[bins[row]]
		s.residual, s.curvature = s.residual+t.residuals[row], s.curvature+t.curvatures[row]
	}
	order := make([]int, 0, len(sums))
	for bin, s := range sums {
		if all = all.plus(s); s.curvature > 0 && (isCategory || bin != null) {
			order = append(order, bin)
		}
	}
	ridge := priorRows * t.usualCurvature
	step := func(s sum) float64 { return s.residual / (s.curvature + ridge) }
	if isCategory {
		// A rare category cannot seem extreme, and a grouping of many is discounted for the choice that it had.
		shrunk := func(bin int) float64 { return sums[bin].residual / (sums[bin].curvature + 10*t.usualCurvature) }
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shrunk(a), shrunk(b)) })
	}
	if at.within != nil { // a pair has one cut, which must be sharp
		cuts = math.MaxInt
	}
	var first, bestFirst sum
	last, takesNull, offset := -1, false, t.random.IntN(1+len(order)/cuts)
	try := func(i int, first sum, hasNull bool) {
		second := all.minus(first)
		gain := first.residual*step(first) + second.residual*step(second) - all.residual*step(all)
		isAllowed := i == len(order)-1 || float64(t.direction(at.feature))*(step(second)-step(first)) >= 0
		if gain > best.gain && isAllowed && min(first.curvature, second.curvature) > all.curvature*1e-12 {
			best.gain, bestFirst, last, takesNull = gain, first, i, hasNull
		}
	}
	for i, bin := range order {
		if first = first.plus(sums[bin]); i%(1+len(order)/cuts) == offset || i == len(order)-1 {
			try(i, first, false)
			if !isCategory && sums[null].curvature > 0 {
				try(i, first.plus(sums[null]), true)
			}
		}
	}
	if last < 0 {
		return stump{}
	}
	best.rule = rule{&test{at.feature, make([]bool, null+1)}, at.within}
	if best.has[null] = takesNull; isCategory {
		best.gain /= 1 + math.Log(max(1, float64(len(order))/2))/2
		for _, bin := range order[:last+1] {
			best.has[bin] = true
		}
	} else {
		end := null
		if last < len(order)-1 {
			end = (order[last] + order[last+1] + 1) / 2
		}
		for bin := range end {
			best.has[bin] = true
		}
	}
	shortened := func(s sum) float64 {
		return learningRate * max(-t.loss.longestStep(), min(step(s), t.loss.longestStep()))
	}
	best.yes, best.no = shortened(bestFirst), shortened(all.minus(bestFirst))
	return best
}

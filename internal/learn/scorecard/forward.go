package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

// A step gives points to the rows in some bins of a column. It parts one of that column's lines in two.
type step struct {
	column int
	has    []bool
	// end is how many bins of the column's order it has, if it is a threshold.
	end int
	// loadings are its indicator in the orthonormal basis of the steps so far, and target its product with the targets.
	loadings []float64
	target   float64
	isRising bool
}

// pairLines is what a rule of two columns counts as: its tree has that many leaves.
const pairLines = 3

// lines counts those that a column has on the card, with that many steps.
func (c *column) lines(steps int) int {
	if steps == 0 {
		return 0
	} else if c.pair != nil {
		return pairLines
	}
	return steps + 1
}

// A selection adds steps one at a time, each the one that lowers the squares most once all points are
// fitted again. That is orthogonal least squares. It keeps each vector of the basis as its sums by cell.
type selection struct {
	*lesson
	steps                 []step      // the first is the constant
	basis                 [][]float64 // by cell, and then by step
	totals, evidence      []float64   // the weights and the rows in each cell
	targetSums, residuals []float64
	squares               float64 // of the targets
}

// forward adds steps up to that many lines, or until they gain nothing to speak of.
func (l *lesson) forward(ctx context.Context, mostLines int) []step {
	weighted := make([]float64, len(l.targets))
	s := &selection{lesson: l, basis: make([][]float64, l.cells), totals: l.sumByCell(l.weights, nil), evidence: l.sumByCell(l.rows.weights, nil)}
	for row, target := range l.targets {
		weighted[row] = l.weights[row] * target
		s.squares += weighted[row] * target
	}
	s.targetSums = l.sumByCell(weighted, nil)
	s.residuals = slices.Clone(s.targetSums)
	if len(l.columns) == 0 {
		return nil
	}
	s.add(step{has: slices.Repeat([]bool{true}, l.columns[0].count)})
	for lines := 0; lines < mostLines && ctx.Err() == nil; {
		const leastShare = 1e-12
		best := candidate{worth: leastShare * s.squares}
		for i := range l.columns {
			s.tryColumn(i, &best)
		}
		if best.order == nil {
			break
		}
		lines += s.linesFor(best.column)
		s.add(best.step(&l.columns[best.column]))
	}
	return s.steps
}

func (s *selection) stepsOf(column int) (steps []*step) {
	for i := 1; i < len(s.steps); i++ {
		if s.steps[i].column == column {
			steps = append(steps, &s.steps[i])
		}
	}
	return steps
}

// linesFor counts the lines that another step would add to a column.
func (s *selection) linesFor(column int) int {
	steps := len(s.stepsOf(column))
	return s.columns[column].lines(steps+1) - s.columns[column].lines(steps)
}

// add makes a step's indicator orthogonal to the basis, as Gram and Schmidt do, and takes what it explains out of the residuals.
func (s *selection) add(next step) {
	c, own := &s.columns[next.column], s.sumByCell(s.weights, &next)
	next.loadings = make([]float64, len(s.steps), len(s.steps)+1)
	var weight, residual float64
	for bin, has := range next.has {
		if cell := c.first + bin; has {
			weight, residual, next.target = weight+s.totals[cell], residual+s.residuals[cell], next.target+s.targetSums[cell]
			addScaled(next.loadings, s.basis[cell], 1)
		}
	}
	norm := math.Sqrt(weight - dot(next.loadings, next.loadings))
	for cell, before := range s.basis {
		x := (own[cell] - dot(next.loadings, before)) / norm
		s.basis[cell], s.residuals[cell] = append(before, x), s.residuals[cell]-x*residual/norm
	}
	next.loadings = append(next.loadings, norm)
	s.steps = append(s.steps, next)
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

func addScaled(to, from []float64, factor float64) {
	for i, x := range from {
		to[i] += float64(factor * x)
	}
}

// A candidate is the first bins of some order.
type candidate struct {
	column, end int
	order       []int
	worth       float64 // what it gains for each line
	isRising    bool
}

func (c *candidate) step(of *column) step {
	s := step{column: c.column, has: make([]bool, of.count), isRising: c.isRising}
	for _, bin := range c.order[:c.end] {
		s.has[bin] = true
	}
	if len(c.order) == len(of.order) {
		s.end = c.end
	}
	return s
}

func (s *selection) tryColumn(number int, best *candidate) {
	c, steps := &s.columns[number], s.stepsOf(number)
	switch {
	case c.pair != nil:
		if !slices.ContainsFunc(s.steps[1:], func(other step) bool { return s.areTwins(number, other) }) {
			s.tryOrder(number, []int{0}, nil, best)
		}
	case c.order != nil:
		s.tryOrder(number, c.order, steps, best)
		s.tryOrder(number, []int{c.count - 1}, nil, best)
	default:
		for _, line := range linesOf(c.count, steps) {
			line = slices.DeleteFunc(line, func(bin int) bool { return s.totals[c.first+bin] == 0 })
			mean := func(bin int) float64 { return s.residuals[c.first+bin] / s.totals[c.first+bin] }
			slices.SortStableFunc(line, func(a, b int) int { return cmp.Compare(mean(a), mean(b)) })
			s.tryOrder(number, line, nil, best)
		}
	}
}

// areTwins reports whether a step is a pair that holds for nearly the same rows as another pair, which a card would then print twice.
func (s *selection) areTwins(pair int, other step) bool {
	const leastOverlap = 0.75
	if s.columns[other.column].pair == nil {
		return false
	}
	cell := s.columns[pair].first
	both := dot(other.loadings, s.basis[cell])
	return both > leastOverlap*(s.totals[cell]+s.totals[s.columns[other.column].first]-both)
}

// linesOf groups that many bins by the steps that have them.
func linesOf(count int, steps []*step) [][]int {
	lines := [][]int{ints.UpTo(count)}
	for _, s := range steps {
		var parted [][]int
		for _, line := range lines {
			for _, side := range []bool{true, false} {
				if part := slices.DeleteFunc(slices.Clone(line), func(bin int) bool { return s.has[bin] != side }); len(part) > 0 {
					parted = append(parted, part)
				}
			}
		}
		lines = parted
	}
	return lines
}

// tryOrder tries each start of an order of bins. thresholds are the steps that cut that order already.
func (s *selection) tryOrder(number int, order []int, thresholds []*step, best *candidate) {
	c, cost := &s.columns[number], float64(s.linesFor(number))
	isThreshold := len(order) == len(c.order)
	rowsBefore := make([]float64, len(order)+1)
	for i, bin := range order {
		rowsBefore[i+1] = rowsBefore[i] + s.evidence[c.first+bin]
	}
	loadings := make([]float64, len(s.steps))
	var weight, residual float64
	for i, bin := range order {
		cell, end := c.first+bin, i+1
		if s.totals[cell] == 0 {
			continue
		}
		weight, residual = weight+s.totals[cell], residual+s.residuals[cell]
		addScaled(loadings, s.basis[cell], 1)
		const leastNew = 1e-6 // the share of an indicator that the basis must lack
		left := weight - dot(loadings, loadings)
		gain := residual * residual / left
		if left < leastNew*weight || gain/cost <= best.worth {
			continue
		}
		next := candidate{number, end, order, gain / cost, residual < 0}
		if isThreshold {
			next.worth *= s.roundness(c, order, end)
		}
		below, above := neighbours(thresholds, end)
		fewest := min(rowsBefore[end]-rowsBefore[below.end], rowsBefore[cmp.Or(above.end, len(order))]-rowsBefore[end])
		if len(order) == 1 {
			fewest = rowsBefore[end]
		}
		// A step that turns against its neighbour must be far beyond luck.
		const timesLuck = 15
		turns := below.end > 0 && below.isRising != next.isRising || above.end > 0 && above.isRising != next.isRising
		isAgainst := isThreshold && s.direction(c.feature) != 0 && next.isRising != (s.direction(c.feature) > 0)
		// A few rows may have a line if their effect is beyond all doubt.
		const handful, timesLuckOfFew = 4, 50
		hasRows := fewest >= s.fewestRows || s.MinLeaf == nil && fewest >= handful && gain > timesLuckOfFew*s.noise
		if next.worth > best.worth && hasRows && !isAgainst && (!turns || gain > timesLuck*s.noise) {
			*best = next
		}
	}
}

// neighbours returns the nearest thresholds on either side of an end, or zero steps.
func neighbours(thresholds []*step, end int) (below, above step) {
	for _, s := range thresholds {
		if s.end <= end && s.end > below.end {
			below = *s
		} else if s.end > end && (above.end == 0 || s.end < above.end) {
			above = *s
		}
	}
	return below, above
}

// roundness takes a little off a threshold's worth for each of its digits, so that of two that do about as well the rounder wins.
func (s *selection) roundness(c *column, order []int, end int) float64 {
	const perDigit = 0.015
	last := order[end-1]
	if last == c.count-1 {
		last = order[end-2]
	}
	if last == c.count-2 {
		return 1
	}
	_, digits := s.threshold(c.feature, last)
	return 1 - perDigit*float64(digits)
}

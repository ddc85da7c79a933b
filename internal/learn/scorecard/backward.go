package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

// A draft is a card before its points are rounded: a start, and some rules that each add a number.
type draft struct {
	start  float64
	rules  []rule
	scores []float64
	lines  int
}

func (d *draft) scoresOf(s *sample) []float64 {
	scores := slices.Repeat([]float64{d.start}, s.len())
	for i, r := range d.rules {
		r.addTo(scores, s, d.scores[i])
	}
	return scores
}

// drafts returns cards of ever fewer lines, the last with none. It adds more steps than a card
// may have, and then drops them one at a time, as a step that came early may since have lost its use.
func (l *lesson) drafts(ctx context.Context, mostLines int) (drafts []*draft) {
	steps := l.forward(ctx, mostLines+mostLines/2+pairLines)
	if len(steps) == 0 {
		return []*draft{{start: l.mean}}
	}
	e := newElimination(steps)
	for {
		d, worst, least := &draft{start: l.mean + e.coefficient(0)}, 0, math.Inf(1)
		counts := map[int]int{}
		for _, i := range e.kept[1:] {
			counts[steps[i].column]++
		}
		for _, i := range e.kept[1:] {
			s, c := &steps[i], &l.columns[steps[i].column]
			r, lines := *cmp.Or(c.pair, &rule{test: &test{c.feature, s.has}}), c.lines(counts[s.column])-c.lines(counts[s.column]-1)
			d.rules, d.scores = append(d.rules, r), append(d.scores, e.coefficient(i))
			worth := e.loss(i) / float64(lines)
			if l.isAgainstDirection(r, e.coefficient(i)) {
				worth = -1
			}
			if worth < least {
				worst, least = i, worth
			}
		}
		for column, count := range counts {
			d.lines += l.columns[column].lines(count)
		}
		if d.lines <= mostLines && least >= 0 {
			drafts = append(drafts, d)
		}
		if worst == 0 {
			return drafts
		}
		e.drop(worst)
	}
}

// isAgainstDirection reports whether a rule's score breaks the option "monotone". A threshold's rule holds for the lower numbers.
func (f *fitting) isAgainstDirection(r rule, score float64) bool {
	isThreshold := r.has[0] && !r.has[len(r.has)-2]
	return isThreshold && float64(f.direction(r.feature))*score > 0
}

// An elimination has the least-squares fit of some steps, and can drop one without starting again.
// Its matrix is that of the normal equations, with the targets in the last column, after Goodnight's sweep of each kept step.
type elimination struct {
	matrix [][]float64
	kept   []int
}

func newElimination(steps []step) *elimination {
	matrix := make([][]float64, len(steps))
	for i := range steps {
		for k := range steps {
			matrix[i] = append(matrix[i], dot(steps[min(i, k)].loadings, steps[max(i, k)].loadings))
		}
		matrix[i] = append(matrix[i], steps[i].target)
	}
	return eliminationOf(matrix)
}

func eliminationOf(matrix [][]float64) *elimination {
	e := &elimination{matrix, ints.UpTo(len(matrix))}
	for i := range matrix {
		e.sweep(i)
	}
	return e
}

// sweep takes a step into the fit, or out of it again.
func (e *elimination) sweep(i int) {
	own := e.matrix[i]
	pivot := own[i]
	own[i] = 1
	for k := range own {
		own[k] /= pivot
	}
	for k, other := range e.matrix {
		if factor := other[i]; k != i {
			other[i] = 0
			addScaled(other, own, -factor)
		}
	}
}

func (e *elimination) coefficient(i int) float64 { return e.matrix[i][len(e.matrix)] }

// loss returns what dropping a step would add to the squares.
func (e *elimination) loss(i int) float64 {
	return e.coefficient(i) * e.coefficient(i) / math.Abs(e.matrix[i][i])
}

func (e *elimination) drop(i int) {
	e.sweep(i)
	e.kept = slices.DeleteFunc(e.kept, func(k int) bool { return k == i })
}

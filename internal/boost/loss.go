package boost

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A Loss is what boosting lowers.
type Loss interface {
	Link() model.Link
	// Of is a row's loss at some scores, without its weight. A perfect answer has 0.
	Of(t *Table, row int32, scores []float64) float64

	// start is the best constant scores for rows.
	start(t *Table, fitted parts) []float64
	// derive gives the rows' derivatives by one score.
	derive(t *Table, s *state, score int, rows []int32, out []derivatives)
	// bounds are at least the size of any of the rows' derivatives.
	bounds(t *Table, s *state, rows []int32) (gradient, hessian float64)
}

type derivatives struct{ gradient, hessian float64 }

// A refitter is a Loss without a second derivative, so a node's answer comes from its rows.
type refitter interface {
	refit(t *Table, errors residuals) float64
}

// Total is the weighted loss of rows, whose scores lie end to end.
func Total(loss Loss, t *Table, rows []int32, scores []float64) (total float64) {
	width := len(scores) / max(1, len(rows))
	for i, row := range rows {
		total += t.weight(row) * loss.Of(t, row, scores[i*width:][:width])
	}
	return total
}

func mean(all parts) float64 {
	var sum, weight info.Sum
	origin := math.NaN()
	for t, rows := range all {
		for _, row := range rows {
			if origin != origin {
				origin = t.labels[row]
			}
			sum.Add(t.weight(row) * (t.labels[row] - origin))
			weight.Add(t.weight(row))
		}
	}
	return origin + sum.Value()/weight.Value()
}

// Squared is half the squared error, whose best answer is the mean.
type Squared struct{}

func (Squared) Link() model.Link                       { return model.Identity }
func (Squared) start(_ *Table, fitted parts) []float64 { return []float64{mean(fitted)} }

func (Squared) Of(t *Table, row int32, scores []float64) float64 {
	miss := scores[0] - t.labels[row]
	return miss * miss / 2
}

func (Squared) derive(t *Table, s *state, _ int, rows []int32, out []derivatives) {
	for i, row := range rows {
		out[i] = derivatives{s.scores[0][row] - t.labels[row], 1}
	}
}

func (Squared) bounds(t *Table, s *state, rows []int32) (gradient, hessian float64) {
	for _, row := range rows {
		if miss := math.Abs(s.scores[0][row] - t.labels[row]); miss > gradient {
			gradient = miss
		}
	}
	return gradient, 1
}

// Poisson is the loss of counts, whose score is the logarithm of their mean.
type Poisson struct {
	Scale float64 // that the table's labels were divided by
}

func (Poisson) Link() model.Link { return model.Log }

func (p Poisson) start(_ *Table, fitted parts) []float64 {
	return []float64{math.Log(max(mean(fitted), 1e-15) * p.Scale)}
}

func (p Poisson) Of(t *Table, row int32, scores []float64) float64 {
	count := t.labels[row] * p.Scale
	return math.Exp(scores[0]) - count - count*(scores[0]-math.Log(max(count, math.SmallestNonzeroFloat64)))
}

func (p Poisson) derive(t *Table, s *state, _ int, rows []int32, out []derivatives) {
	for i, row := range rows {
		out[i] = derivatives{s.scores[0][row] - t.labels[row]*p.Scale, s.scores[0][row]}
	}
}

func (p Poisson) bounds(t *Table, s *state, rows []int32) (gradient, hessian float64) {
	for _, row := range rows {
		gradient, hessian = max(gradient, t.labels[row]*p.Scale), max(hessian, s.scores[0][row])
	}
	return max(gradient, hessian), hessian
}

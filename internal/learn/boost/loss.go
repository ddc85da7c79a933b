package boost

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A Loss is what boosting lowers. Under a link other than the identity, the state that it is given holds exp(score).
type Loss interface {
	Link() model.Link

	// start is the best constant scores for rows.
	start(t *table, fitted parts) []float64
	// rowLoss is a row's loss, without its weight. It may leave out a term that no score changes.
	rowLoss(t *targets, s *state, row int32) float64
	// gradients gives the rows' derivatives by one score.
	gradients(t *targets, s *state, score int, rows []int32, out []derivatives)
	// bounds are at least the size of any of the rows' derivatives.
	bounds(t *targets, s *state, rows []int32) (gradient, hessian float64)
}

type derivatives struct{ gradient, hessian float64 }

func (d derivatives) atLeast(other derivatives) derivatives {
	return derivatives{max(d.gradient, other.gradient), max(d.hessian, other.hessian)}
}

// A smoothLoss has a second derivative, so a leaf takes Newton's step.
type smoothLoss interface {
	// curvatureBound bounds what a step does beyond its slope. For rows whose derivatives sum
	// to G and H, the loss changes by at most G·step + H·curvatureBound(step).
	curvatureBound(step float64) float64
}

// An overshooter is a smoothLoss whose second derivative may be far larger at the
// end of a step than at its start. Newton's step can then be much too long.
type overshooter interface {
	smoothLoss
	// change is what a step of one score, alone, adds to a row's loss.
	change(t *targets, s *state, score int, row int32, step float64) float64
}

// A refitter is a Loss without a second derivative, so a node's answer comes from its rows.
type refitter interface {
	refit(t *table, errors residuals) float64
}

func mean(all parts) float64 {
	var sum, weight info.Sum
	origin := math.NaN()
	for t, rows := range all {
		for _, row := range rows {
			if math.IsNaN(origin) {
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
func (Squared) start(_ *table, fitted parts) []float64 { return []float64{mean(fitted)} }
func (Squared) curvatureBound(step float64) float64    { return step * step / 2 }

func (Squared) rowLoss(t *targets, s *state, row int32) float64 {
	miss := s.scores[0][row] - t.labels[row]
	return miss * miss / 2
}

func (Squared) gradients(t *targets, s *state, _ int, rows []int32, out []derivatives) {
	for i, row := range rows {
		out[i] = derivatives{s.scores[0][row] - t.labels[row], 1}
	}
}

func (Squared) bounds(t *targets, s *state, rows []int32) (gradient, hessian float64) {
	for _, row := range rows {
		if miss := math.Abs(s.scores[0][row] - t.labels[row]); miss > gradient {
			gradient = miss
		}
	}
	return gradient, 1
}

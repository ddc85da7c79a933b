package boost

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Poisson is the loss of counts, whose score is the logarithm of their mean.
//
// Its derivatives grow with the label, so l2 and leastHessian only mean something
// beside the label that counts as one event.
type Poisson struct {
	Event float64 // that label, divided by the scale like all others
}

// leastCount is the least label above 0, divided by the scale. For counts that is one event,
// in whatever unit they are given. It is no less than a millionth of their mean.
func leastCount(ctx context.Context, t *table) float64 {
	least := math.Inf(1)
	for part, rows := range t.all(ctx) {
		for _, row := range rows {
			if label := part.labels[row]; label > 0 {
				least = min(least, label)
			}
		}
	}
	if math.IsInf(least, 1) { // a fold of cross-validation may have only zeros
		return 1
	}
	return max(least, 1e-6*mean(t.all(ctx)))
}

func (Poisson) Link() model.Link                    { return model.Log }
func (Poisson) curvatureBound(step float64) float64 { return math.Expm1(step) - step }

func (p Poisson) count(t *targets, row int32) float64 { return t.labels[row] / p.Event }

// start allows for fitted rows that are all 0, as the only counts above it may be held out.
func (p Poisson) start(t *table, fitted parts) []float64 {
	count := mean(fitted) / p.Event
	if count <= 0 {
		count = 0.1 / float64(t.Len())
	}
	return []float64{math.Log(count)}
}

func (p Poisson) rowLoss(t *targets, s *state, row int32) float64 {
	count, expected := p.count(t, row), s.scores[0][row]
	if count == 0 {
		return expected
	}
	return expected - count - count*(s.decode(0, row)-math.Log(count))
}

func (p Poisson) change(t *targets, s *state, _ int, row int32, step float64) float64 {
	return s.encode(s.decode(0, row)+step) - s.scores[0][row] - p.count(t, row)*step
}

func (p Poisson) gradients(t *targets, s *state, _ int, rows []int32, out []derivatives) {
	for i, row := range rows {
		out[i] = derivatives{s.scores[0][row] - p.count(t, row), s.scores[0][row]}
	}
}

func (p Poisson) bounds(t *targets, s *state, rows []int32) (gradient, hessian float64) {
	label := 0.0
	for _, row := range rows {
		label, hessian = max(label, t.labels[row]), max(hessian, s.scores[0][row])
	}
	return max(label/p.Event, hessian), hessian
}

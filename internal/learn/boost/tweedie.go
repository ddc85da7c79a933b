package boost

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
)

// Tweedie is the loss of amounts whose variance is in proportion to a power of their mean. Below
// the power 2, which is the gamma distribution's, many may be 0. As with [Poisson], which has the
// power 1, the score is the logarithm of the mean, and labels are measured in events.
type Tweedie struct {
	Poisson
	Power float64
}

// usualAmount is the geometric mean of the labels above 0, divided by the scale. It is no less than a millionth of their mean.
func usualAmount(ctx context.Context, t *table) float64 {
	least := leastCount(ctx, t)
	var logarithms, weight float64
	for part, rows := range t.all(ctx) {
		for _, row := range rows {
			if label := part.labels[row]; label > 0 {
				logarithms, weight = logarithms+part.weight(row)*math.Log(max(1, label/least)), weight+part.weight(row)
			}
		}
	}
	return least * info.Exp(logarithms/max(weight, math.SmallestNonzeroFloat64))
}

// curvatureBound holds as the second derivative is two exponentials of the score, neither steeper than exp itself.
func (Tweedie) curvatureBound(step float64) float64 { return Logistic{}.curvatureBound(step) }

// derivatives are by the logarithm of the mean.
func (l Tweedie) derivatives(amount, mean float64) derivatives {
	var perMean float64 // the mean to the power of 1 − Power
	switch l.Power {
	case 1.5:
		perMean = 1 / math.Sqrt(mean)
	case 2:
		perMean = 1 / mean
	default:
		perMean = info.Exp((1 - l.Power) * math.Log(mean))
	}
	return derivatives{(mean - amount) * perMean, ((l.Power-1)*amount + (2-l.Power)*mean) * perMean}
}

func (l Tweedie) rowLoss(t *targets, s *state, row int32) float64 {
	return metrics.Deviance(l.Power, l.count(t, row), s.scores[0][row]) / 2
}

func (l Tweedie) change(t *targets, s *state, _ int, row int32, step float64) float64 {
	return metrics.Deviance(l.Power, l.count(t, row), s.encode(s.decode(0, row)+step))/2 - l.rowLoss(t, s, row)
}

func (l Tweedie) gradients(t *targets, s *state, _ int, rows []int32, out []derivatives) {
	for i, row := range rows {
		out[i] = l.derivatives(l.count(t, row), s.scores[0][row])
	}
}

func (l Tweedie) bounds(t *targets, s *state, rows []int32) (gradient, hessian float64) {
	for _, row := range rows {
		d := l.derivatives(l.count(t, row), s.scores[0][row])
		gradient, hessian = max(gradient, math.Abs(d.gradient)), max(hessian, d.hessian)
	}
	return gradient, hessian
}

package metrics

import (
	"cmp"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Losses sums up the errors of predicted numbers, by each measure that a model can be trained for.
type Losses struct {
	quantile, power                      float64
	weight, covered                      float64
	absolute, squared, pinball, deviance info.Sum
	scale                                float64
}

// NewLosses starts on a model's predictions, or on guesses in their place.
func NewLosses(h *model.Header) *Losses {
	l := &Losses{quantile: math.NaN(), power: cmp.Or(h.Aim().Power, 1), scale: h.Scale}
	if quantile := h.Aim().Quantile; quantile != nil {
		l.quantile = *quantile
	}
	return l
}

// Add counts one prediction.
func (l *Losses) Add(actual, predicted, weight float64) {
	miss := actual/l.scale - predicted/l.scale
	l.weight += weight
	if actual <= predicted {
		l.covered += weight
	}
	l.absolute.Add(weight * math.Abs(miss))
	l.squared.Add(weight * miss * miss)
	l.pinball.Add(weight * max(l.quantile*miss, (l.quantile-1)*miss))
	if actual < 0 || predicted < 0 || predicted == 0 && actual > 0 || actual == 0 && l.power == 2 {
		l.deviance.Add(math.NaN())
	} else {
		l.deviance.Add(weight * Deviance(l.power, actual, predicted))
	}
}

// MAE is the mean absolute error.
func (l *Losses) MAE() float64 { return l.absolute.Value() / l.weight * l.scale }

// RMSE is the root of the mean squared error.
func (l *Losses) RMSE() float64 { return math.Sqrt(l.squared.Value()/l.weight) * l.scale }

// Pinball is the mean error, weighted so that the model's quantile has the least.
func (l *Losses) Pinball() float64 { return l.pinball.Value() / l.weight * l.scale }

// Coverage is the share of the labels at or below their prediction.
func (l *Losses) Coverage() float64 { return l.covered / l.weight }

// Deviance is the mean one for the model's power, or else Poisson's. It is NaN if that distribution cannot have a label or a prediction.
func (l *Losses) Deviance() float64 { return l.deviance.Value() / l.weight }

// Deviance is twice the log-likelihood that a label loses by being predicted as that mean, in
// the Tweedie distribution of some power: from 1, which is Poisson's, to 2, which is gamma.
func Deviance(power, label, mean float64) float64 {
	mean = max(mean, math.SmallestNonzeroFloat64)
	const nearlyPoisson = 1 + 1e-8 // nearer to 1, the last form has lost more digits than the difference has
	switch rest := 2 - power; {
	case power < nearlyPoisson && label == 0:
		return 2 * mean
	case power < nearlyPoisson:
		return 2 * (label*math.Log(label/mean) - label + mean)
	case power == 2:
		return 2 * (label/mean - 1 - math.Log(label) + math.Log(mean))
	default:
		// This form keeps its digits for a power near 2.
		return 2 * info.Exp(rest*math.Log(mean)) * (label/mean - 1 - math.Expm1(rest*math.Log(label/mean))/rest) / (power - 1)
	}
}

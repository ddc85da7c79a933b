package metrics

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Losses sums up numbers by the measures that suit a quantile or a count.
type Losses struct {
	quantile                    float64
	weight, covered             float64
	absolute, pinball, deviance info.Sum
	scale                       float64
}

// NewLosses starts on a model's predictions, or on guesses in their place.
func NewLosses(h *model.Header) *Losses {
	l := &Losses{quantile: math.NaN(), scale: h.Scale}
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
	l.pinball.Add(weight * max(l.quantile*miss, (l.quantile-1)*miss))
	if actual < 0 || predicted <= 0 {
		l.deviance.Add(math.NaN())
	} else {
		l.deviance.Add(weight * PoissonDeviance(actual, predicted))
	}
}

// MeanError is the mean absolute error.
func (l *Losses) MeanError() float64 { return l.absolute.Value() / l.weight * l.scale }

// Pinball is the mean error, weighted so that the model's quantile has the least.
func (l *Losses) Pinball() float64 { return l.pinball.Value() / l.weight * l.scale }

// Coverage is the share of the labels at or below their prediction.
func (l *Losses) Coverage() float64 { return l.covered / l.weight }

// Deviance is the mean Poisson deviance. It is NaN if a label is negative, or a prediction is not positive.
func (l *Losses) Deviance() float64 { return l.deviance.Value() / l.weight }

// PoissonDeviance is twice the log-likelihood that a count loses by being predicted as that mean.
func PoissonDeviance(count, mean float64) float64 {
	if count == 0 {
		return 2 * mean
	}
	return 2 * (count*math.Log(count/max(mean, math.SmallestNonzeroFloat64)) - count + mean)
}

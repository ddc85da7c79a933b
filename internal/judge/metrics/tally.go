// Package metrics measures how well a model predicts. It never trains.
package metrics

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A Tally sums up predictions beside the truth, both encoded.
type Tally struct {
	regression bool
	scale      float64
	predicted  []bool // of each class

	weight, right float64
	squared       info.Sum
	origin, mean  float64 // the truth's mean is their sum
	spread        float64 // its squared deviations
}

// NewTally starts a tally of a model's predictions.
func NewTally(h *model.Header) *Tally {
	return &Tally{regression: h.IsRegression(), scale: h.Scale, predicted: make([]bool, len(h.Label.Categories))}
}

// Add counts one prediction.
func (t *Tally) Add(actual, predicted, weight float64) {
	if t.IsEmpty() {
		t.origin = actual / t.scale
	}
	t.weight += weight
	if actual == predicted {
		t.right += weight
	}
	if !t.regression {
		t.predicted[int(predicted)] = true
		return
	}
	miss := actual/t.scale - predicted/t.scale
	t.squared.Add(weight * miss * miss)

	// Welford's update.
	y := actual/t.scale - t.origin
	before := y - t.mean
	t.mean += before * (weight / t.weight)
	t.spread += weight * before * (y - t.mean)
}

// IsEmpty reports whether nothing has been counted.
func (t *Tally) IsEmpty() bool { return t.weight == 0 }

// Score is accuracy, or R² for a regression.
func (t *Tally) Score() float64 {
	if !t.regression {
		return t.right / t.weight
	}
	return rSquared(t.squared.Value(), t.spread)
}

// A Score is what a model's summary tells of it on its training rows.
type Score struct {
	Value     float64 // accuracy, or R²
	Predicted []bool  // whether each class ever is
}

// Summary is the Score so far.
func (t *Tally) Summary() *Score { return &Score{t.Score(), t.predicted} }

// rSquared follows scikit-learn where the truth is constant: 1 if it was hit, else 0.
func rSquared(squaredError, spread float64) float64 {
	switch {
	case squaredError == 0:
		return 1
	case spread == 0:
		return 0
	}
	return max(-math.MaxFloat64, 1-squaredError/spread)
}

// OfLeaves is a single tree's score on its training rows, which its leaves know. In a
// regression it needs each node's mean as it was before smoothing.
func OfLeaves(m *model.Model, rawMeans []float64) *Score {
	t, predicted := m.Trees[0], make([]bool, len(m.Label.Categories))
	var right, squared info.Sum
	for i := range t {
		if n := &t[i]; n.IsLeaf() && m.IsRegression() {
			moved := n.Value/m.Scale - rawMeans[i]/m.Scale
			squared.Add((n.Impurity + moved*moved) * (n.Support / t[0].Support))
		} else if n.IsLeaf() {
			right.Add(n.SupportOf(int(n.Class)))
			predicted[n.Class] = true
		}
	}
	if m.IsRegression() {
		return &Score{Value: rSquared(squared.Value(), t[0].Impurity)}
	}
	return &Score{min(1, right.Value()/t[0].Support), predicted}
}

// MeanAndStddev gives the mean of scores and their sample standard deviation.
func MeanAndStddev(scores []float64) (mean, stddev float64) {
	if len(scores) == 0 {
		return math.NaN(), math.NaN()
	}
	n := float64(len(scores))
	mean = info.Total(scores) / n
	for _, score := range scores {
		stddev = math.Hypot(stddev, score-mean)
	}
	return mean, stddev / math.Sqrt(n-1)
}

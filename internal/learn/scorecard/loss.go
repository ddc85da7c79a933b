package scorecard

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A loss is what a card lowers. Its labels are 0 and 1 for classes, and divided by the scale for a number.
type loss interface {
	link() model.Link
	// score returns the score that predicts a mean label.
	score(mean float64) float64
	mean(score float64) float64
	// derivatives returns the residual, which is minus the gradient of a row's loss by its score, and the second derivative's expected value.
	derivatives(label, score float64) (residual, curvature float64)
	// of returns the loss, which is 0 where the mean is the label.
	of(label, score float64) float64
	// reported returns the loss as users know it, in the units of a label that has been divided by the scale.
	reported(label, score, scale float64) float64
	// longestStep bounds what one of Newton's steps adds to a score.
	longestStep() float64
}

func lossFor(o *options.Complete) loss {
	switch {
	case !o.Rows.IsRegression():
		return logistic{}
	case o.Loss == options.Squared:
		return squared{}
	}
	return tweedie{options.Or(o.Power, 1)}
}

type squared struct{}

func (squared) link() model.Link                                    { return model.Identity }
func (squared) score(mean float64) float64                          { return mean }
func (squared) mean(score float64) float64                          { return score }
func (squared) derivatives(label, score float64) (float64, float64) { return label - score, 1 }
func (squared) of(label, score float64) float64                     { return (label - score) * (label - score) / 2 }
func (squared) longestStep() float64                                { return math.Inf(1) }

func (s squared) reported(label, score, scale float64) float64 {
	return 2 * s.of(label, score) * scale * scale
}

// rarest keeps a score finite where some rows have only one class, or only zeros.
const rarest = 1e-9

type logistic struct{}

func (logistic) link() model.Link           { return model.Logit }
func (logistic) score(mean float64) float64 { return math.Log(max(rarest, mean) / max(rarest, 1-mean)) }
func (logistic) mean(score float64) float64 { return 1 / (1 + info.Exp(-score)) }
func (logistic) longestStep() float64       { return 3 }

func (l logistic) derivatives(label, score float64) (float64, float64) {
	p := l.mean(score)
	return label - p, max(rarest, p*(1-p))
}

func (l logistic) of(label, score float64) float64 {
	return metrics.LogLoss(l.mean((2*label - 1) * score))
}

func (l logistic) reported(label, score, _ float64) float64 { return l.of(label, score) }

// tweedie is Poisson's loss at the power 1.
type tweedie struct{ power float64 }

func (tweedie) link() model.Link           { return model.Log }
func (tweedie) score(mean float64) float64 { return math.Log(max(rarest, mean)) }
func (tweedie) mean(score float64) float64 { return info.Exp(score) }
func (tweedie) longestStep() float64       { return 2 }

func (t tweedie) derivatives(label, score float64) (float64, float64) {
	curvature := info.Exp((2 - t.power) * score)
	return curvature * (label*info.Exp(-score) - 1), curvature
}

func (t tweedie) of(label, score float64) float64 {
	return metrics.Deviance(t.power, label, t.mean(score)) / 2
}

func (t tweedie) reported(label, score, scale float64) float64 {
	return metrics.Deviance(t.power, label*scale, t.mean(score)*scale)
}

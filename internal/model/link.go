package model

import (
	"math"
	"slices"
)

// A Link turns scores into a prediction. The numbers are stored.
type Link uint8

const (
	Identity Link = iota
	Log           // the score is the logarithm of the number
	Logit         // the score is the log-odds of the later of two classes
	Softmax       // each class's probability is in proportion to exp(its score)
)

// Apply writes the number, or each class's probability, to out.
func (l Link) Apply(scores, out []float64) {
	switch l {
	case Identity:
		out[0] = scores[0]
	case Log:
		out[0] = min(math.Exp(scores[0]), math.MaxFloat64)
	case Logit:
		out[0], out[1] = 1/(1+math.Exp(scores[0])), 1/(1+math.Exp(-scores[0]))
	case Softmax:
		highest, total := slices.Max(scores), 0.0
		for class, score := range scores {
			out[class] = math.Exp(score - highest)
			total += out[class]
		}
		for class := range scores {
			out[class] /= total
		}
	}
}

func (l Link) String() string { return [...]string{"identity", "log", "logit", "softmax"}[l] }

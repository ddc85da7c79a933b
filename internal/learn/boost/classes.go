package boost

import (
	"cmp"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// classShares is each class's share of the rows' weight. One that they lack
// still gets a little, as its logarithm is needed.
func classShares(table *table, all parts) []float64 {
	shares, count := make([]float64, len(table.Label.Categories)), 0
	for t, rows := range all {
		for _, row := range rows {
			shares[t.classes[row]] += t.weight(row)
		}
		count += len(rows)
	}
	total := info.Total(shares)
	for class, weight := range shares {
		shares[class] = cmp.Or(weight/total, 0.1/float64(count))
	}
	return shares
}

// Logistic is the log-loss of two classes.
type Logistic struct{}

func (Logistic) Link() model.Link                                             { return model.Logit }
func (Logistic) bounds(*targets, *state, []int32) (gradient, hessian float64) { return 1, 0.25 }

func (Logistic) start(t *table, fitted parts) []float64 {
	shares := classShares(t, fitted)
	return []float64{math.Log(shares[1] / shares[0])}
}

func (Logistic) curvatureBound(step float64) float64 {
	return math.Expm1(math.Abs(step)) - math.Abs(step)
}

func (Logistic) rowLoss(t *targets, s *state, row int32) float64 {
	odds := s.scores[0][row]
	if odds > mostExp || odds < leastExp {
		return logLoss(s.decode(0, row), t.classes[row] == 1)
	}
	if t.classes[row] == 1 {
		odds = 1 / odds
	}
	return math.Log1p(odds)
}

func (Logistic) change(t *targets, s *state, _ int, row int32, step float64) float64 {
	logOdds, isSo := s.decode(0, row), t.classes[row] == 1
	return logLoss(logOdds+step, isSo) - logLoss(logOdds, isSo)
}

// logLoss is −log of the probability that some log-odds gave to what happened.
func logLoss(logOdds float64, isSo bool) float64 {
	if isSo {
		logOdds = -logOdds
	}
	return max(0, logOdds) + math.Log1p(info.Exp(-math.Abs(logOdds)))
}

func (Logistic) gradients(t *targets, s *state, _ int, rows []int32, out []derivatives) {
	odds := s.scores[0]
	for i, row := range rows {
		first := 1 / (1 + odds[row])
		out[i] = derivatives{odds[row]*first - float64(t.classes[row]), odds[row] * first * first}
	}
}

// Multinomial is the log-loss of any other number of classes.
type Multinomial struct{}

func (Multinomial) Link() model.Link                                             { return model.Softmax }
func (Multinomial) bounds(*targets, *state, []int32) (gradient, hessian float64) { return 1, 0.25 }

func (Multinomial) start(t *table, fitted parts) []float64 {
	scores := classShares(t, fitted)
	for class, share := range scores {
		scores[class] = math.Log(share)
	}
	return scores
}

// curvatureBound allows for the other classes' steps of the same round. All together add
// at most half of what each would add alone, at twice its length.
func (Multinomial) curvatureBound(step float64) float64 { return Logistic{}.curvatureBound(2*step) / 2 }

func (Multinomial) rowLoss(t *targets, s *state, row int32) float64 {
	class, total := int(t.classes[row]), 0.0
	for _, exps := range s.scores {
		total += exps[row]
	}
	if own := s.scores[class][row]; isCentred(total) && own >= leastExp {
		return math.Log(total / own)
	}
	highest := s.highest(row)
	total = 0
	for score := range s.scores {
		total += info.Exp(s.decode(score, row) - highest)
	}
	return highest + math.Log(total) - s.decode(class, row)
}

func (Multinomial) change(t *targets, s *state, score int, row int32, step float64) float64 {
	const leastRest = 1e-16 // which a probability near 1 cannot show
	rest := max(leastRest, 1-s.scores[score][row]*s.perTotal[row])
	logOdds, isSo := s.decode(score, row)+math.Log(s.perTotal[row]/rest), int(t.classes[row]) == score
	return logLoss(logOdds+step, isSo) - logLoss(logOdds, isSo)
}

func (Multinomial) gradients(t *targets, s *state, score int, rows []int32, out []derivatives) {
	exps, perTotal, classes := s.scores[score], s.perTotal, t.classes
	for i, row := range rows {
		p, actual := exps[row]*perTotal[row], 0
		if int(classes[row]) == score {
			actual = 1
		}
		out[i] = derivatives{p - float64(actual), p * (1 - p)}
	}
}

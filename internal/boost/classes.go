package boost

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// classShares is each class's share of the rows' weight. One that they lack
// still gets a little, as its logarithm is needed.
func classShares(all parts) (shares []float64) {
	count := 0
	for t, rows := range all {
		if shares == nil {
			shares = make([]float64, len(t.Label.Categories))
		}
		for _, row := range rows {
			shares[t.Classes[row]] += t.weight(row)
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

func (Logistic) Link() model.Link                                           { return model.Logit }
func (Logistic) bounds(*Table, *state, []int32) (gradient, hessian float64) { return 1, 0.25 }

func (Logistic) start(_ *Table, fitted parts) []float64 {
	shares := classShares(fitted)
	return []float64{math.Log(shares[1] / shares[0])}
}

func (Logistic) Of(t *Table, row int32, scores []float64) float64 {
	against := scores[0] * float64(1-2*int(t.Classes[row]))
	return max(0, against) + math.Log1p(math.Exp(-math.Abs(against)))
}

func (Logistic) derive(t *Table, s *state, _ int, rows []int32, out []derivatives) {
	odds := s.scores[0]
	for i, row := range rows {
		first := 1 / (1 + odds[row])
		out[i] = derivatives{odds[row]*first - float64(t.Classes[row]), odds[row] * first * first}
	}
}

// Multinomial is the log-loss of any other number of classes.
type Multinomial struct{}

func (Multinomial) Link() model.Link                                           { return model.Softmax }
func (Multinomial) bounds(*Table, *state, []int32) (gradient, hessian float64) { return 1, 0.25 }

func (Multinomial) start(_ *Table, fitted parts) []float64 {
	scores := classShares(fitted)
	for class, share := range scores {
		scores[class] = math.Log(share)
	}
	return scores
}

func (Multinomial) Of(t *Table, row int32, scores []float64) float64 {
	highest, total := slices.Max(scores), 0.0
	for _, score := range scores {
		total += math.Exp(score - highest)
	}
	return highest + math.Log(total) - scores[t.Classes[row]]
}

func (Multinomial) derive(t *Table, s *state, score int, rows []int32, out []derivatives) {
	exps, perTotal, classes := s.scores[score], s.perTotal, t.Classes
	for i, row := range rows {
		p, actual := exps[row]*perTotal[row], 0
		if int(classes[row]) == score {
			actual = 1
		}
		out[i] = derivatives{p - float64(actual), p * (1 - p)}
	}
}

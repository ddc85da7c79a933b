package metrics

import (
	"cmp"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// A Ranking counts the positive and the negative rows at each score.
type Ranking struct {
	byScore  map[float64]Counts
	isCoarse bool // see AddChance
}

// Counts are the weights of the rows that are of a class, and of those that are not.
type Counts struct{ Positive, Negative float64 }

// Total is the weight of both.
func (c Counts) Total() float64 { return c.Positive + c.Negative }

// Rate is the positives' share.
func (c Counts) Rate() float64 { return c.Positive / c.Total() }

func (c Counts) plus(other Counts) Counts {
	return Counts{c.Positive + other.Positive, c.Negative + other.Negative}
}

// Minus takes a part away.
func (c Counts) Minus(part Counts) Counts {
	return Counts{c.Positive - part.Positive, c.Negative - part.Negative}
}

// Row is the counts of one row.
func Row(isPositive bool, weight float64) Counts {
	if isPositive {
		return Counts{Positive: weight}
	}
	return Counts{Negative: weight}
}

// Add counts rows in, or with negative weights out again.
func (r *Ranking) Add(score float64, rows Counts) {
	if r.byScore == nil {
		r.byScore = map[float64]Counts{}
	}
	if now := r.byScore[score].plus(rows); now.Total() > -info.Tie*rows.Total() {
		r.byScore[score] = now
	} else {
		delete(r.byScore, score)
	}
}

// Len is the number of distinct scores.
func (r *Ranking) Len() int { return len(r.byScore) }

// Curve sorts the scores, and sums their rows from the top.
func (r *Ranking) Curve() Curve {
	curve := make(Curve, 0, r.Len())
	for score, rows := range r.byScore {
		curve = append(curve, Cutoff{score, rows})
	}
	slices.SortFunc(curve, func(a, b Cutoff) int { return cmp.Compare(b.Threshold, a.Threshold) })
	for i := 1; i < len(curve); i++ {
		curve[i].Flagged = curve[i].Flagged.plus(curve[i-1].Flagged)
	}
	return curve
}

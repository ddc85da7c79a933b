package boost

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A state is the scores of some rows. Under a link other than the identity it keeps
// exp(score), which a leaf multiplies, so that no round calls exp for each row.
type state struct {
	link   model.Link
	scores [][]float64 // by score and then by row
	// perTotal is 1 / Σ exp(score) of each row as the round started, for softmax.
	perTotal []float64
}

// Past ±farScore, exp(score) would soon overflow. From there on the kept number
// grows only in proportion to the score, which can so always be had back.
const (
	mostExp  = 0x1p330
	leastExp = 1 / mostExp
	farScore = 330 * math.Ln2
)

// fill gives every row the same scores.
func (s *state) fill(scores []float64) {
	for score, column := range s.scores {
		kept := s.encode(scores[score])
		for row := range column {
			column[row] = kept
		}
	}
}

// encode gives the form in which a score is kept.
func (s *state) encode(score float64) float64 {
	switch {
	case s.link == model.Identity:
		return score
	case score > farScore:
		return mostExp * (1 + score - farScore)
	case score < -farScore:
		return leastExp / (1 - score - farScore)
	}
	return info.Exp(score)
}

// decode is one score of a row.
func (s *state) decode(score int, row int32) float64 {
	switch kept := s.scores[score][row]; {
	case s.link == model.Identity:
		return kept
	case kept > mostExp:
		return farScore + kept/mostExp - 1
	case kept < leastExp:
		return 1 - farScore - leastExp/kept
	default:
		return math.Log(kept)
	}
}

// add adds a step to one score of some rows.
func (s *state) add(score int, rows []int32, step float64) {
	scores := s.scores[score]
	if s.link == model.Identity {
		for _, row := range rows {
			scores[row] += step
		}
		return
	}
	// A product between these two comes from a score that was not far, and is not far now.
	factor := info.Exp(step)
	least, most := leastExp*max(1, factor), mostExp*min(1, factor)
	for _, row := range rows {
		exp := scores[row] * factor
		if exp <= least || exp >= most {
			exp = s.encode(s.decode(score, row) + step)
		}
		scores[row] = exp
	}
}

// startRound sets perTotal. It reports whether it had to centre some row's scores for that.
func (s *state) startRound(ctx context.Context, threads int) (isChanged bool, err error) {
	n := len(s.perTotal)
	var changed atomic.Bool
	err = work.Each(ctx, min(threads, n*len(s.scores)/(32*blockRows)), (n+blockRows-1)/blockRows, func(_, block int) error {
		first := block * blockRows
		totals := s.perTotal[first:min(n, first+blockRows)]
		clear(totals)
		for _, exps := range s.scores {
			for i, exp := range exps[first:][:len(totals)] {
				totals[i] += exp
			}
		}
		for i, total := range totals {
			if !isCentred(total) {
				total = s.centre(int32(first + i))
				changed.Store(true)
			}
			totals[i] = 1 / total
		}
		return nil
	})
	return changed.Load(), err
}

// isCentred reports whether a row with that total has far scores only for classes that it all but rules out.
func isCentred(total float64) bool { return 0x1p-200 < total && total < 0x1p200 }

// centre makes a row's highest score 0, which changes none of its probabilities, and gives the new total.
func (s *state) centre(row int32) (total float64) {
	highest := s.highest(row)
	for score, exps := range s.scores {
		exps[row] = s.encode(s.decode(score, row) - highest)
		total += exps[row]
	}
	return total
}

func (s *state) highest(row int32) float64 {
	highest := math.Inf(-1)
	for score := range s.scores {
		highest = max(highest, s.decode(score, row))
	}
	return highest
}

// likeliest returns a row's class. The kept numbers are in the order of the probabilities, so it needs no logarithm.
func (s *state) likeliest(row int32) int32 {
	var majority model.Majority
	first := 0
	if s.link == model.Logit {
		majority.Weight, first = 1, 1
	}
	for score, exps := range s.scores {
		majority.Add(model.Count{Class: int32(first + score), Support: exps[row]})
	}
	return majority.Class
}

// appendScores lists a row's scores.
func (s *state) appendScores(scores []float64, row int32) []float64 {
	for score := range s.scores {
		scores = append(scores, s.decode(score, row))
	}
	return scores
}

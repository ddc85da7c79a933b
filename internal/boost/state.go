package boost

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A state is every row's scores. Under a link other than the identity it keeps
// exp(score), which a leaf multiplies, so that no round calls exp for each row.
type state struct {
	link   model.Link
	scores [][]float64 // by score and then by row
	// perTotal is 1 / Σ exp(score) of each row as the round started, for softmax.
	perTotal []float64
}

func newState(t *Table, link model.Link, start []float64) *state {
	s := &state{link: link}
	for _, score := range start {
		s.scores = append(s.scores, slices.Repeat([]float64{s.kept(score)}, t.Len()))
	}
	if link == model.Softmax {
		s.perTotal = make([]float64, t.Len())
	}
	return s
}

// kept is the form in which a score is kept.
func (s *state) kept(score float64) float64 {
	if s.link == model.Identity {
		return score
	}
	return math.Exp(score)
}

func (s *state) startRound(ctx context.Context, threads int) error {
	n := len(s.perTotal)
	return work.Each(ctx, min(threads, n/(8*blockRows)), (n+blockRows-1)/blockRows, func(_, block int) error {
		totals := s.perTotal[block*blockRows : min(n, (block+1)*blockRows)]
		clear(totals)
		for _, exps := range s.scores {
			for i, exp := range exps[block*blockRows:][:len(totals)] {
				totals[i] += exp
			}
		}
		for i, total := range totals {
			totals[i] = 1 / total
		}
		return nil
	})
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
	const least, most = 1e-100, 1e100 // so that a runaway rate cannot make infinities
	factor := max(least, min(math.Exp(step), most))
	for _, row := range rows {
		exp := scores[row] * factor
		if exp < least || exp > most {
			exp = max(least, min(exp, most))
		}
		scores[row] = exp
	}
}

func (s *state) score(score int, row int32) float64 {
	if s.link == model.Identity {
		return s.scores[score][row]
	}
	return math.Log(s.scores[score][row])
}

package tree

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// paths remember the paths of some held-out rows, so that their answers are known once alpha has been chosen.
type paths struct {
	sampler *evaluate.Sampler
	left    int // the rows that are still to be held out for the first time
	list    []heldOutPath
}

// A heldOutPath has the alpha of each node on a row's path, and each smoothing's answer there.
type heldOutPath struct {
	evaluate.Answer
	alphas  []float64
	answers [][]float64
}

func (ts *paths) add(a Arrival, t model.Tree, alphas []float64, answers [][]float64) {
	if ts.left--; ts.left < 0 || a.Row == nil || !ts.sampler.Picks() {
		return
	}
	path := append([]int{0}, t.Path(a.Node)...)
	along := func(ofNode []float64) []float64 {
		picked := make([]float64, len(path))
		for i, node := range path {
			picked[i] = ofNode[node]
		}
		return picked
	}
	own := heldOutPath{Answer: evaluate.Answer{Outcome: a.Outcome, Row: slices.Clone(a.Row)}, alphas: along(alphas)}
	for _, ofSmoothing := range answers {
		own.answers = append(own.answers, along(ofSmoothing))
	}
	ts.list = append(ts.list, own)
}

// answers returns those that the folds' trees give with one smoothing, once they are pruned at alpha.
func (ts *paths) answers(smoothing int, alpha, scale float64) (answers []evaluate.Answer) {
	for _, t := range ts.list {
		depth := 0
		for depth < len(t.alphas)-1 && t.alphas[depth] > alpha {
			depth++
		}
		t.Prediction = t.answers[smoothing][depth] * scale
		answers = append(answers, t.Answer)
	}
	return answers
}

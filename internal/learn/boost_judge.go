package learn

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// answer is the class or the number that a booster's scores give. Class weights are in them already.
func (l *boostLearner) answer(scores []float64) float64 {
	switch l.loss.Link() {
	case model.Identity:
		return scores[0] * l.labelScale
	case model.Log:
		return info.Exp(scores[0]) * l.event
	}
	shares := make([]float64, len(l.Table.Label.Categories))
	l.loss.Link().Apply(scores, shares)
	var majority model.Majority
	for class, share := range shares {
		majority.Add(model.Count{Class: int32(class), Support: share})
	}
	return float64(majority.Class)
}

func (l *boostLearner) judge(ctx context.Context, m *model.Model) ([]bool, error) {
	work.Phase(ctx, "scoring")
	t := l.newTally()
	var compact *predict.Model
	if l.last == nil {
		unlinked := *m
		if m.Link == model.Log {
			unlinked.Link = model.Identity // for the sake of info.Exp
		}
		compact = predict.Compile(&unlinked)
	}
	var scores, answers []float64
	// add scores some rows: by the scores that the last booster has kept, if it is the model.
	add := func(rows []int32, values func(i int, x []float64), outcome func(i int) data.Outcome) (err error) {
		if compact != nil {
			answers, err = compact.Answers(ctx, l.Limits.Threads, len(rows), values)
			for i := 0; m.Link == model.Log && i < len(answers); i++ {
				answers[i] = info.Exp(answers[i])
			}
		} else {
			scores, answers = l.last.Scores(ctx, scores[:0], rows), answers[:0]
			for own := range slices.Chunk(scores, l.scores()) {
				answers = append(answers, l.answer(own))
			}
		}
		for i, answer := range answers {
			t.add(outcome(i), answer)
		}
		return err
	}
	if l.file == nil {
		for rows := range slices.Chunk(l.summingOrder(), 1<<14) {
			if err := add(rows, func(i int, x []float64) { l.Table.Row(int(rows[i]), x) }, func(i int) data.Outcome { return l.Table.Outcome(rows[i]) }); err != nil {
				return nil, err
			}
		}
	} else {
		for b := range l.file.Blocks(ctx, new(spill.Block), 0, l.file.Len) {
			rows := data.UpTo(int32(b.Len))
			for i := range rows {
				rows[i] += int32(b.Start)
			}
			if err := add(rows, func(i int, x []float64) { l.file.Values(b, i, x) }, func(i int) data.Outcome { return l.file.Outcome(b, i) }); err != nil {
				return nil, err
			}
		}
	}
	m.Report.TrainingScore = t.Score()
	if !slices.ContainsFunc(m.Trees, tellsRowsApart) {
		m.Report.Warnings = []string{l.constantWarning(ctx, isConstant, l.minLeaf)}
	} else if l.held != nil && !l.held.beatsConstant(l.loss) {
		m.Report.Warnings = []string{l.constantWarning(ctx, losesWhenHeldOut, l.minLeaf)}
	}
	return t.predicted, nil
}

// tellsRowsApart reports whether a boosted tree has leaves that add different amounts.
func tellsRowsApart(t model.Tree) bool {
	last := t[len(t)-1].Mean // in preorder, that is a leaf
	return slices.ContainsFunc(t, func(n model.Node) bool { return n.IsLeaf() && n.Mean != last })
}

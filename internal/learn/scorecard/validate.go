package scorecard

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A validation is the length that the folds' cards have chosen, and their scores for their held-out rows at that length.
type validation struct {
	lines   int
	heldOut []*sample
	scores  [][]float64
}

func (f *fitting) validate(ctx context.Context, teachers []*teacher) (v validation, err error) {
	most := *f.MaxLeaves
	drafts, losses := make([][]*draft, len(teachers)), make([][]float64, len(teachers))
	err = work.Each(ctx, f.space.Threads, len(teachers), func(_, i int) error {
		t := teachers[i]
		drafts[i], losses[i] = f.newLesson(t.fitted, teachers[i:i+1]).drafts(ctx, most), make([]float64, most+1)
		for _, d := range slices.Backward(drafts[i]) {
			loss := info.Total(f.losses(t.heldOut, d.scoresOf(t.heldOut)))
			for lines := d.lines; lines <= most; lines++ {
				losses[i][lines] = loss
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return v, err
	}
	totals := make([]float64, most+1)
	for _, own := range losses {
		addScaled(totals, own, 1)
	}
	// Each line must be worth reading: it has to save a small share of the loss.
	const shareForALine = 2e-4
	price := shareForALine * yardstick(totals[0], slices.Min(totals))
	for lines, total := range totals {
		if total+price*float64(lines) < totals[v.lines]+price*float64(v.lines) {
			v.lines = lines
		}
	}
	// The length was chosen on these very rows, so on noise too it saves a little.
	var saved, standardError float64
	for i, t := range teachers {
		without := f.losses(t.heldOut, longestOf(drafts[i], 0).scoresOf(t.heldOut))
		for row, loss := range f.losses(t.heldOut, longestOf(drafts[i], v.lines).scoresOf(t.heldOut)) {
			saved, standardError = saved+without[row]-loss, math.Hypot(standardError, without[row]-loss)
		}
	}
	const beyondLuck = 1.7
	if saved < beyondLuck*standardError && saved < totals[0]/3 {
		v.lines = 0
	}
	for i, t := range teachers {
		v.heldOut, v.scores = append(v.heldOut, t.heldOut), append(v.scores, longestOf(drafts[i], v.lines).scoresOf(t.heldOut))
	}
	return v, nil
}

// judge gives a model the scores of its validation, and returns a sample of its answers.
func (f *fitting) judge(ctx context.Context, v validation, m *model.Model) (verdict evaluate.Verdict) {
	rows := 0
	for _, s := range v.heldOut {
		rows += s.len()
	}
	if rows == 0 {
		return verdict
	}
	tally, sampler, predictions := metrics.NewTally(f.Header()), evaluate.NewSampler(m.Header, rows), map[int]float64{}
	var loss, weight float64
	for i, s := range v.heldOut {
		for row, score := range v.scores[i] {
			prediction := f.loss.mean(score) * f.Scale
			if !m.IsRegression() {
				prediction = value.Bool(prediction*m.VoteWeight(1) > (1-prediction)*m.VoteWeight(0)).Float()
			}
			tally.Add(s.labels[row]*f.Scale, prediction, s.weights[row])
			loss, weight = loss+s.weights[row]*f.loss.reported(s.labels[row], score, f.Scale), weight+s.weights[row]
			if sampler.Picks() {
				predictions[s.places[row]] = prediction
			}
		}
	}
	m.Report.ValidationScore, m.Report.ValidationLoss = new(tally.Score()), new(min(loss/weight, math.MaxFloat64))
	verdict.HeldOut = evaluate.AnswersAt(ctx, f.rows, len(m.Features), predictions)
	return verdict
}

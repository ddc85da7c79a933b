package boost

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Quantile is the pinball loss, whose best answer has a share of the labels
// below it. At 0.5 it is half the absolute error.
type Quantile struct {
	share  float64
	centre float64 // that quantile of all labels
	// typicalError is a size for errors that outliers and ties do not distort, or 0 for
	// the textbook's way. With it, gradients are soft and steps are bounded.
	typicalError float64
}

const (
	// softness is the error at which a row has half its gradient, in typical errors. The
	// textbook's gradient is only the error's sign, which cannot tell a row that is right,
	// or all but right, from one that is far too low.
	softness = 0.25
	// A step of over largeStep typical errors must be needed by minRowsForLargeStep rows, or by
	// half its leaf. So a few outliers cannot decide a small leaf's high quantile.
	largeStep, minRowsForLargeStep = 10, 10
)

// textbookQuantile follows the sign of each error, which takes a label that equals its
// score for one above it. Where many labels equal the start, it is the robustQuantile.
func textbookQuantile(ctx context.Context, t *table, share float64) Quantile {
	q := newQuantile(ctx, t, share)
	var below, tied float64
	for part, rows := range t.all(ctx) {
		for _, row := range rows {
			if label := part.labels[row]; label < q.centre {
				below += part.weight(row)
			} else if label == q.centre {
				tied += part.weight(row)
			}
		}
	}
	if tied >= t.totalWeight/5 || tied > below {
		q.typicalError = typicalError(ctx, t, q.centre)
	}
	return q
}

// robustQuantile is sound where labels tie, come in a few levels, or have outliers.
func robustQuantile(ctx context.Context, t *table, share float64) Quantile {
	q := newQuantile(ctx, t, share)
	q.typicalError = typicalError(ctx, t, q.centre)
	return q
}

func newQuantile(ctx context.Context, t *table, share float64) Quantile {
	q := Quantile{share: share}
	q.centre = q.start(t, t.all(ctx))[0]
	return q
}

// typicalError is the median distance from a constant, of the labels that differ from it.
func typicalError(ctx context.Context, t *table, constant float64) float64 {
	distances := t.rank(func(yield func([]weighed) bool) {
		for list := range residualsFrom(constant, t.all(ctx)) {
			for i := range list {
				list[i].X = math.Abs(list[i].X)
			}
			if !yield(slices.DeleteFunc(list, func(e weighed) bool { return e.X == 0 })) {
				return
			}
		}
	})
	if distances.allUnits == 0 {
		return 0
	}
	return distances.quantile(0.5)
}

func (Quantile) Link() model.Link                                             { return model.Identity }
func (Quantile) bounds(*targets, *state, []int32) (gradient, hessian float64) { return 1, 1 }

func (q Quantile) start(t *table, fitted parts) []float64 {
	return []float64{t.rank(residualsFrom(0, fitted)).quantile(q.share)}
}

// rowLoss leaves out the centre's loss, beside which an outlier would drown all changes.
func (q Quantile) rowLoss(t *targets, s *state, row int32) float64 {
	score := s.scores[0][row]
	label := max(min(score, q.centre), min(t.labels[row], max(score, q.centre)))
	return q.pinball(label-score) - q.pinball(label-q.centre)
}

// centreLoss is the weighted loss of the centre on some rows, which rowLoss leaves out.
func (q Quantile) centreLoss(t *targets) (loss float64) {
	for row, label := range t.labels {
		loss += t.weight(int32(row)) * q.pinball(label-q.centre)
	}
	return loss
}

func (q Quantile) pinball(miss float64) float64 { return max(q.share*miss, (q.share-1)*miss) }

func (q Quantile) gradients(t *targets, s *state, _ int, rows []int32, out []derivatives) {
	for i, row := range rows {
		miss, gradient := t.labels[row]-s.scores[0][row], -q.share
		if miss < 0 {
			gradient++
		}
		if q.typicalError > 0 {
			gradient *= math.Abs(miss) / (math.Abs(miss) + softness*q.typicalError)
		}
		out[i] = derivatives{gradient, 1}
	}
}

func (q Quantile) refit(t *table, errors residuals) float64 {
	ranked := t.rank(errors)
	step := ranked.quantile(q.share)
	large := largeStep * q.typicalError
	if large == 0 || math.Abs(step) <= large {
		return step
	}
	share := min(0.5, minRowsForLargeStep/ranked.rows())
	return max(min(-large, ranked.quantile(share)), min(step, max(large, ranked.quantile(1-share))))
}

// shift is what must be added to the scores of some rows, for the quantile to hold for them.
func (q Quantile) shift(t *table, rows *targets, scores []float64) float64 {
	errors := make([]weighed, len(scores))
	for row, score := range scores {
		errors[row] = rows.residualOf(int32(row), score)
	}
	return t.rank(slices.Values([][]weighed{errors})).quantile(q.share)
}

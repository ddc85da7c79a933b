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
	// A step of over longRefit typical errors must be needed by leastWitnesses rows, or by
	// half its leaf. So a few outliers cannot decide a small leaf's high quantile.
	longRefit, leastWitnesses = 10, 10
)

// TextbookQuantile follows the sign of each error, which takes a label that equals its
// score for one above it. Where many labels equal the start, it is the RobustQuantile.
func TextbookQuantile(ctx context.Context, t *Table, share float64) Quantile {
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

// RobustQuantile is sound where labels tie, come in a few levels, or have outliers.
func RobustQuantile(ctx context.Context, t *Table, share float64) Quantile {
	q := newQuantile(ctx, t, share)
	q.typicalError = typicalError(ctx, t, q.centre)
	return q
}

func newQuantile(ctx context.Context, t *Table, share float64) Quantile {
	q := Quantile{share: share}
	q.centre = q.start(t, t.all(ctx))[0]
	return q
}

// typicalError is the median distance from a constant, of the labels that differ from it.
func typicalError(ctx context.Context, t *Table, constant float64) float64 {
	distances := t.rank(func(yield func([]weighed) bool) {
		for list := range errorsFrom(constant, t.all(ctx)) {
			for i := range list {
				list[i].x = math.Abs(list[i].x)
			}
			if !yield(slices.DeleteFunc(list, func(e weighed) bool { return e.x == 0 })) {
				return
			}
		}
	})
	if distances.allUnits == 0 {
		return 0
	}
	return distances.quantile(0.5)
}

func (Quantile) Link() model.Link                                           { return model.Identity }
func (Quantile) bounds(*Table, *state, []int32) (gradient, hessian float64) { return 1, 1 }

func (q Quantile) start(t *Table, fitted parts) []float64 {
	return []float64{t.rank(errorsFrom(0, fitted)).quantile(q.share)}
}

// of leaves out the centre's loss, beside which an outlier would drown all changes.
func (q Quantile) of(t *Table, s *state, row int32) float64 {
	score := s.scores[0][row]
	label := max(min(score, q.centre), min(t.labels[row], max(score, q.centre)))
	return q.pinball(label-score) - q.pinball(label-q.centre)
}

// CentreLoss is the weighted loss of the centre on a table's rows, which the Losses leave out.
func (q Quantile) CentreLoss(t *Table) (loss float64) {
	for _, row := range t.inOrder {
		loss += t.weight(row) * q.pinball(t.labels[row]-q.centre)
	}
	return loss
}

func (q Quantile) pinball(miss float64) float64 { return max(q.share*miss, (q.share-1)*miss) }

func (q Quantile) derive(t *Table, s *state, _ int, rows []int32, out []derivatives) {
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

func (q Quantile) refit(t *Table, errors residuals) float64 {
	ranked := t.rank(errors)
	step := ranked.quantile(q.share)
	long := longRefit * q.typicalError
	if long == 0 || math.Abs(step) <= long {
		return step
	}
	witnesses := min(0.5, leastWitnesses/ranked.rows())
	return max(min(-long, ranked.quantile(witnesses)), min(step, max(long, ranked.quantile(1-witnesses))))
}

// Shift is what must be added to the scores of a table's rows, for the quantile to hold for them.
func (q Quantile) Shift(t *Table, scores []float64) float64 {
	errors := t.errorsOf(t.inOrder, func(row int) float64 { return scores[row] })
	return t.rank(slices.Values([][]weighed{errors})).quantile(q.share)
}

package crossvalidate

import (
	"context"
	"io"
	"math"
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// An Answer is what a model that had not seen a row predicts for it. Its numbers are encoded.
type Answer struct {
	Origin, Fold                    int64
	Actual, Prediction, Probability float64
}

// Answers predicts every row that some fold holds, with the probability of a class unless that is
// model.None. It returns a function that gives them in the source's order, and then io.EOF, for
// as long as the run's Space is open. The run must have the origins.
func (r *Run) Answers(ctx context.Context, class int) (next func() (Answer, error), err error) {
	const keys, answers = 0, 1 // the columns
	const blockRows = 1 << 10
	sorted, err := work.Supervise(ctx, func(ctx context.Context) (*spill.Table, error) {
		table := r.Space.NewTable(r.plan.HeldOutCount(ctx), 8, int(unsafe.Sizeof(Answer{})))
		var b spill.Block
		filled := 0
		err := r.Each(ctx, func(fold int, vote *predict.Vote, row *evaluate.HeldRow) error {
			if filled == b.First+b.Len {
				table.Blank(&b, filled, min(blockRows, table.Len()-filled))
			}
			a := Answer{int64(row.Origin), int64(fold), row.Actual, vote.Encoded(), math.NaN()}
			if class != model.None {
				a.Probability = vote.Share(class)
			}
			spill.Column[uint64](&b, keys)[filled-b.First] = uint64(row.Origin)
			spill.Column[Answer](&b, answers)[filled-b.First] = a
			filled++
			if filled == b.First+b.Len {
				table.Write(&b)
			}
			return nil
		})
		if err == nil {
			r.Space.Sort(ctx, table, keys)
		}
		return table, err
	})
	var b spill.Block
	given := 0
	return func() (_ Answer, err error) {
		defer work.Recover(&err)
		if given == sorted.Len() {
			return Answer{}, io.EOF
		}
		if given == b.First+b.Len {
			sorted.Read(&b, given, min(blockRows, sorted.Len()-given), answers)
		}
		given++
		return spill.Column[Answer](&b, answers)[given-1-b.First], nil
	}, err
}

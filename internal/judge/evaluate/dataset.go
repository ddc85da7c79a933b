package evaluate

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A HeldRow is one that a model was asked about.
type HeldRow struct {
	schema.Outcome
	Origin int // its number in the source, if the dataset has that tag
}

// Drawn shows visit a model's answer for each row that a draw takes, in order.
func Drawn(ctx context.Context, m *predict.Model, rows dataset.Dataset, draw dataset.Draw, hasOrigins bool, visit func(*predict.Vote, *HeldRow) error) error {
	next, stop := iter.Pull2(dataset.Drawn(ctx, rows, draw))
	defer stop()
	answers := predict.NewStream(m, func(x []float64, row *HeldRow) error {
		batch, i, ok := next()
		if !ok {
			return io.EOF
		}
		batch.Values(i, x)
		row.Outcome = batch.Outcome(i)
		if hasOrigins {
			row.Origin = int(batch.Tag(i, dataset.Origin))
		}
		return nil
	})
	for {
		vote, row, err := answers.Next()
		if err == nil {
			err = visit(vote, row)
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// A Verdict is how a model does on the rows that it learnt from.
type Verdict struct {
	// Training is the score on all those rows. A learner that would have to predict them again leaves it nil.
	Training *metrics.Score
	// HeldOut is a sample of the answers for rows that the learner held out, in a regression.
	HeldOut []Answer
	// OOBScore is a forest's score on the rows that were out of bag, if any were.
	OOBScore *float64
	// LosesToConstant says that a constant does as well on the held-out rows.
	LosesToConstant bool
}

// Training predicts all rows, and scores the answers.
func Training(ctx context.Context, space *spill.Space, m *model.Model, rows dataset.Dataset) (*metrics.Score, error) {
	verdict, err := OutOfBag(ctx, space, m, rows, nil, nil)
	return verdict.Training, err
}

// judged is the answers for one row.
type judged struct {
	byAll, outOfBag float64
	isOutOfBag      bool
	miss            float64 // the squared error of the shares, out of bag
}

// OutOfBag predicts all rows, and each also by the trees of a forest that did not draw it. bags are the rows
// that each tree was grown on, and supports those of each class.
func OutOfBag(ctx context.Context, space *spill.Space, m *model.Model, rows dataset.Dataset, bags []dataset.Draw, supports []float64) (Verdict, error) {
	const mostRows, mostBagBytes = 1 << 14, 1 << 21
	compact, all, heldOut := predict.Compile(m), metrics.NewTally(m.Header), metrics.NewTally(m.Header)
	var kept []Answer
	sampler := NewSampler(m.Header, rows.Len())
	var weight, missed float64 // of the held-out rows; and their shares' squared errors, weighted
	answers := make([]judged, max(1, min(rows.Len(), mostRows, mostBagBytes/max(1, len(bags)))))
	times := slices.Collect(slices.Chunk(make([]uint8, len(bags)*len(answers)), len(answers)))
	for batch := range rows.Batches(ctx, dataset.WholeRows) {
		first, size := batch.Span()
		for start, n := range spill.Spans(ctx, 0, size, len(answers)) {
			for tree, bag := range bags {
				bag(first+start, times[tree][:n])
			}
			values := func(i int, x []float64) { batch.Values(start+i, x) }
			err := compact.InBatches(ctx, space.Threads, n, values, func(b *predict.Batch, from, routed int) {
				vote := compact.NewVote()
				for i := range routed {
					b.Vote(vote, i)
					answers[from+i] = judged{byAll: vote.Reproducibly()}
					if bags != nil {
						b.VoteOf(vote, i, func(tree int) bool { return times[tree][from+i] == 0 })
						answers[from+i].noteOutOfBag(vote, batch.Outcome(start+from+i).Actual, len(m.Label.Categories))
					}
				}
			})
			if err != nil {
				return Verdict{}, err
			}
			for i, answer := range answers[:n] {
				o := batch.Outcome(start + i)
				all.Add(o.Actual, answer.byAll, o.Weight)
				if answer.isOutOfBag {
					heldOut.Add(o.Actual, answer.outOfBag, o.Weight)
					weight, missed = weight+o.Weight, missed+o.Weight*answer.miss
					if sampler.Picks() {
						kept = append(kept, answerFor(batch, start+i, len(m.Features), answer.outOfBag))
					}
				}
			}
		}
	}
	if heldOut.IsEmpty() {
		return Verdict{Training: all.Summary()}, nil
	}
	loses := heldOut.Score() <= 0
	if len(supports) > 0 { // a constant must do as well both in accuracy and in its shares
		loses = heldOut.Score() <= slices.Max(supports)/info.Total(supports) && missed/weight >= info.Gini(supports)
	}
	return Verdict{all.Summary(), kept, new(heldOut.Score()), loses}, nil
}

func (j *judged) noteOutOfBag(vote *predict.Vote, actual float64, classes int) {
	if vote.IsEmpty() {
		return
	}
	j.outOfBag, j.isOutOfBag = vote.Encoded(), true
	for class := range classes {
		miss := vote.Share(class) - value.Bool(int(actual) == class).Float()
		j.miss += miss * miss
	}
}

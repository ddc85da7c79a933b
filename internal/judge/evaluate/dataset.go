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

// Trained is how a model does on the rows that it was trained on.
type Trained struct {
	All *metrics.Tally
	// OutOfBag has each row by the trees of a forest that did not draw it.
	OutOfBag       *metrics.Tally
	weight, missed float64 // of those rows; and their shares' squared errors, weighted
}

// judged is the answers for one row.
type judged struct {
	byAll, outOfBag float64
	isOutOfBag      bool
	miss            float64 // the squared error of the shares, out of bag
}

// Training predicts all rows. bags are those that each tree of a forest was grown on, or nil.
func Training(ctx context.Context, space *spill.Space, m *model.Model, rows dataset.Dataset, bags []dataset.Draw) (*Trained, error) {
	const mostRows, mostBagBytes = 1 << 14, 1 << 21
	compact, result := predict.Compile(m), &Trained{All: metrics.NewTally(m.Header), OutOfBag: metrics.NewTally(m.Header)}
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
				return nil, err
			}
			for i, answer := range answers[:n] {
				result.add(answer, batch.Outcome(start+i))
			}
		}
	}
	return result, nil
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

func (t *Trained) add(j judged, o schema.Outcome) {
	t.All.Add(o.Actual, j.byAll, o.Weight)
	if j.isOutOfBag {
		t.OutOfBag.Add(o.Actual, j.outOfBag, o.Weight)
		t.weight += o.Weight
		t.missed += o.Weight * j.miss
	}
}

// LosesOutOfBag reports whether a constant does as well there. For classes of those
// supports, it must do so both in accuracy and in its shares.
func (t *Trained) LosesOutOfBag(supports []float64) bool {
	score := t.OutOfBag.Score()
	if len(supports) == 0 {
		return score <= 0
	}
	return score <= slices.Max(supports)/info.Total(supports) && t.missed/t.weight >= info.Gini(supports)
}

package boost

import (
	"cmp"
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Validated is boosters that each held out one fold, and were stopped
// together at the round where their held-out loss was least.
type Validated struct {
	Boosters []*Booster
	Rounds   int
	Scores   []float64 // at that round, of each fold's rows in turn
}

// Stopping says when boosting ends.
type Stopping struct {
	Most     int // rounds
	Patience int // rounds without a lower loss; 0 to go on to the most
}

// Validate runs the boosters, on that many threads. spent is told the memory
// of the trees after each round, and may end the work with an error.
func Validate(ctx context.Context, boosters []*Booster, stopping Stopping, threads int, spent func(round int, bytes int64) error) (*Validated, error) {
	v, least, worthwhile := &Validated{Boosters: boosters}, math.Inf(1), 0.0
	scores, losses := make([][]float64, len(boosters)), make([]float64, len(boosters))
	judged, heldOut := make([]*Table, len(boosters)), make([][]int32, len(boosters))
	for i, b := range boosters {
		judged[i], heldOut[i] = b.table.InMemory(ctx, b.heldOut)
	}
	for round := 1; round <= stopping.Most && (stopping.Patience == 0 || round-v.Rounds <= stopping.Patience); round++ {
		err := work.Each(ctx, threads, len(boosters), func(_, i int) error {
			b := boosters[i]
			err := b.Round(ctx)
			scores[i] = b.Scores(ctx, scores[i][:0], b.heldOut)
			losses[i] = Total(b.loss, judged[i], heldOut[i], scores[i])
			return err
		})
		var bytes int64
		for _, b := range boosters {
			bytes += b.Bytes
		}
		if err := cmp.Or(err, spent(round, bytes)); err != nil {
			return nil, err
		}
		// On a table that can be learnt perfectly, the loss falls by ever less for ever.
		loss := info.Total(losses)
		if round == 1 {
			worthwhile = 1e-4 * math.Abs(loss)
		}
		if loss < least-worthwhile || round == 1 || stopping.Patience == 0 {
			least, v.Rounds, v.Scores = loss, round, v.Scores[:0]
			for _, own := range scores {
				v.Scores = append(v.Scores, own...)
			}
		}
	}
	for _, b := range boosters {
		if onFile, ok := b.store.(*fileStore); ok {
			onFile.Close()
		}
		b.Trees, b.store, b.counter, b.chooser = b.Trees[:v.Rounds*len(b.Start)], nil, nil, nil
	}
	return v, nil
}

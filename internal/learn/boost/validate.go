package boost

import (
	"context"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A team is boosters of one kind that each held out a fold. They were stopped
// together, at the round where their held-out loss was least.
type team struct {
	settings settings
	boosters []*booster
	rounds   int       // 0 if no round beat the start
	loss     float64   // on the held-out rows, after those rounds
	scores   []float64 // of those rows then: fold by fold, and row by row

	// ofFitted is what the fitted rows' loss counts beside the held-out rows'. It is 0 unless some new rows will be copies of fitted ones.
	ofFitted float64
}

// lossOf is what one booster's rounds are chosen by.
func (t *team) lossOf(ctx context.Context, b *booster) float64 {
	if t.ofFitted == 0 {
		return b.lossOf(ctx, heldOutRows)
	}
	return b.lossOf(ctx, heldOutRows) + t.ofFitted*b.lossOf(ctx, fittedRows)
}

// stopping says when boosting ends.
type stopping struct {
	most     int // rounds
	patience int // rounds without a lower loss; 0 to go on to the most
}

// run boosts that many of the team at once.
func (t *team) run(ctx context.Context, stop stopping, atOnce, number int) error {
	losses := make([]float64, len(t.boosters))
	for i, b := range t.boosters {
		losses[i] = t.lossOf(ctx, b)
	}
	first := info.Total(losses)
	t.note(ctx, 0, first)
	for round := 1; round <= stop.most && (stop.patience == 0 || round-t.rounds <= stop.patience); round++ {
		work.Phase(ctx, fmt.Sprintf("boosting: part %d, round %d", number, round))
		err := work.Each(ctx, atOnce, len(t.boosters), func(_, i int) error {
			err := t.boosters[i].round(ctx)
			losses[i] = t.lossOf(ctx, t.boosters[i])
			return err
		})
		if err != nil {
			return err
		}
		if loss := info.Total(losses); loss < t.loss-worthwhile(t.boosters[0].loss, first, t.loss) || stop.patience == 0 {
			t.note(ctx, round, loss)
		}
	}
	for _, b := range t.boosters {
		b.stopAt(t.rounds)
	}
	return nil
}

// worthwhile is what more rounds must take off the loss, as it may fall by ever less for ever.
// That is a share of what has gone so far. Counts can differ by many powers of ten, so for
// them it is a share of what is left, if that is less: the small ones may be still to learn.
func worthwhile(loss Loss, first, least float64) float64 {
	const share = 3e-4
	saved := first - least
	if loss.Link() == model.Log {
		return share * min(saved, max(least, 1e-5*saved))
	}
	return share * saved
}

// note takes a round for the best so far.
func (t *team) note(ctx context.Context, round int, loss float64) {
	t.rounds, t.loss, t.scores = round, loss, t.scores[:0]
	for _, b := range t.boosters {
		for block := range b.store.scored(ctx) {
			for _, row := range block.others {
				t.scores = block.state.appendScores(t.scores, row)
			}
		}
	}
}

package boost

import (
	"cmp"
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Validated is boosters that each held out one fold, and were stopped
// together at the round where their held-out loss was least.
type Validated struct {
	Boosters []*Booster
	Rounds   int     // 0 if no round beat the start
	Loss     float64 // on the held-out rows, after those rounds
	// The held-out rows' scores at the start and after those rounds, for each fold in turn.
	StartScores, Scores []float64

	ascending []float64 // scratch space
}

// Stopping says when boosting ends.
type Stopping struct {
	Most     int // rounds
	Patience int // rounds without a lower loss; 0 to go on to the most
}

// Validate runs the boosters, on that many threads. spent is told the memory
// of the trees after each round, and may end the work with an error.
func Validate(ctx context.Context, boosters []*Booster, stopping Stopping, threads int, spent func(round int, bytes int64) error) (*Validated, error) {
	v, losses := &Validated{Boosters: boosters}, make([]float64, len(boosters))
	for i, b := range boosters {
		losses[i] = b.heldOutLoss(ctx)
	}
	v.noteScores(ctx)
	v.StartScores = slices.Clone(v.Scores)
	first := info.Total(losses)
	least := first
	for round := 1; round <= stopping.Most && (stopping.Patience == 0 || round-v.Rounds <= stopping.Patience); round++ {
		err := work.Each(ctx, threads, len(boosters), func(_, i int) error {
			err := boosters[i].Round(ctx)
			losses[i] = boosters[i].heldOutLoss(ctx)
			return err
		})
		var bytes int64
		for _, b := range boosters {
			bytes += b.Bytes
		}
		if err := cmp.Or(err, spent(round, bytes)); err != nil {
			return nil, err
		}
		if loss := info.Total(losses); loss < least-worthwhile(boosters[0].loss, first, least) || stopping.Patience == 0 {
			least, v.Rounds = loss, round
			v.noteScores(ctx)
		}
	}
	v.Loss = least
	for _, b := range boosters {
		b.stopAt(v.Rounds)
	}
	return v, nil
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

func (v *Validated) noteScores(ctx context.Context) {
	v.Scores = v.Scores[:0]
	for _, b := range v.Boosters {
		first, width := len(v.Scores), len(b.Start)
		v.ascending = b.Scores(ctx, v.ascending[:0], b.heldOut)
		v.Scores = append(v.Scores, v.ascending...)
		for i, at := range b.givenAt {
			copy(v.Scores[first+at*width:], v.ascending[i*width:][:width])
		}
	}
}

func (b *Booster) heldOutLoss(ctx context.Context) float64 {
	return b.lossOf(b.store.blocksWith(ctx, b.heldOut))
}

// stopAt drops the trees of later rounds, and frees the rows.
func (b *Booster) stopAt(rounds int) {
	if onFile, ok := b.store.(*fileStore); ok {
		onFile.Close()
	}
	b.Trees = b.Trees[:rounds*len(b.Start)]
	b.store, b.counter, b.chooser = nil, nil, nil
}

// Losses is the weighted loss of each of a table's rows, whose scores lie end to end.
func Losses(loss Loss, t *Table, scores []float64) []float64 {
	width := len(scores) / t.Len()
	s, losses := newState(t.Len(), loss.Link(), make([]float64, width)), make([]float64, t.Len())
	for i, score := range scores {
		s.scores[i%width][i/width] = s.kept(score)
	}
	for _, row := range t.inOrder {
		losses[row] = t.weight(row) * loss.of(t, s, row)
	}
	return losses
}

// Package fold says which rows are held out: at random within each class, with their copies, by group, or by time.
// Choosing alpha, stopping boosting and cross-validation all follow a [Plan].
package fold

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Plan puts each row of a dataset in one of some folds, numbered from 0.
type Plan struct {
	Folds    int
	Clusters int          // the groups or the times that there are; 0 if the rows were dealt at random
	of       *spill.Table // each row's fold, as an int32
	// isInTime makes the folds periods: each is predicted from earlier rows alone. The first period is −1, and is never held out.
	isInTime bool
}

// A Scheme says which rows must be held out together.
type Scheme interface {
	// Plan has that many folds, or fewer if there are too few groups or times. With only one of those, it deals the rows at random.
	Plan(ctx context.Context, space *spill.Space, d dataset.Dataset, folds int, s Shuffle) (*Plan, error)
	// Clusters has a fold for each set of rows that a bootstrap draws as one. It is nil if each row is alone.
	Clusters(ctx context.Context, space *spill.Space, d dataset.Dataset) (*Plan, error)
}

// newPlan asks for the fold of every row, in order.
func newPlan(ctx context.Context, space *spill.Space, d dataset.Dataset, folds int, foldOf func(b dataset.Batch, i, place int) int) *Plan {
	p := &Plan{Folds: folds, of: space.NewTable(d.Len(), 4)}
	var numbers []int32
	for b := range d.Batches(ctx, dataset.NoFeatures) {
		first, rows := b.Span()
		for start, size := range spill.Spans(ctx, 0, rows, 1<<14) {
			numbers = numbers[:0]
			for i := start; i < start+size; i++ {
				numbers = append(numbers, int32(foldOf(b, i, first+i)))
			}
			spill.Put(p.of, 0, first+start, numbers)
		}
	}
	return p
}

// draw takes each row as often as its fold says.
func (p *Plan) draw(timesOf func(fold int) uint8) dataset.Draw {
	var block spill.Block
	return func(first int, times []uint8) {
		p.of.Read(&block, first, len(times))
		for i, fold := range spill.Column[int32](&block, 0) {
			times[i] = timesOf(int(fold))
		}
	}
}

func onceIf(isTaken bool) uint8 { return uint8(value.Bool(isTaken).Int()) }

// HeldOut takes the rows of one fold.
func (p *Plan) HeldOut(fold int) dataset.Draw {
	return p.draw(func(own int) uint8 { return onceIf(own == fold) })
}

// Training takes the rows that a fold is predicted from.
func (p *Plan) Training(fold int) dataset.Draw {
	return p.draw(func(own int) uint8 { return onceIf(own < fold || own > fold && !p.isInTime) })
}

// IsInTime reports whether the folds are periods.
func (p *Plan) IsInTime() bool { return p.isInTime }

// Parts counts the folds, and in time the first period too.
func (p *Plan) Parts() int { return p.Folds + int(onceIf(p.isInTime)) }

// Bootstrap draws as many parts as there are, with replacement.
func (p *Plan) Bootstrap(random *rand.Rand) dataset.Draw {
	times := make([]uint8, p.Parts())
	for range times {
		if part := random.IntN(len(times)); times[part] < math.MaxUint8 {
			times[part]++
		}
	}
	return p.draw(func(own int) uint8 { return times[own+len(times)-p.Folds] })
}

// AppendParts gives a column each row's part, numbered from 0.
func (p *Plan) AppendParts(ctx context.Context, column *spill.Numbers) {
	for b := range p.of.All(ctx) {
		for _, fold := range spill.Column[int32](b, 0) {
			column.Append(float64(int(fold) + p.Parts() - p.Folds))
		}
	}
}

// RowsOf lists the places of one fold's rows, ascending.
func (p *Plan) RowsOf(ctx context.Context, fold int) (places []int32) {
	for b := range p.of.All(ctx) {
		for i, own := range spill.Column[int32](b, 0) {
			if int(own) == fold {
				places = append(places, int32(b.First+i))
			}
		}
	}
	return slices.Clip(places)
}

// HeldOutCount counts the rows that are in some fold.
func (p *Plan) HeldOutCount(ctx context.Context) (rows int) {
	for b := range p.of.All(ctx) {
		for _, fold := range spill.Column[int32](b, 0) {
			if fold >= 0 {
				rows++
			}
		}
	}
	return rows
}

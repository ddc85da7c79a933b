// Package fold says which rows are held out: at random within each class, by group, or by time.
// Choosing alpha, stopping boosting and cross-validation all follow a [Plan].
package fold

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Plan puts each row of a dataset in one of some folds, numbered from 0.
type Plan struct {
	Folds int
	of    *spill.Table // each row's fold, as an int32
	// isInTime says that a fold is predicted only from earlier ones, and from rows that are in none, which have −1.
	isInTime bool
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

// draw takes the rows whose fold is accepted.
func (p *Plan) draw(accepts func(fold int) bool) dataset.Draw {
	var block spill.Block
	return func(first int, times []uint8) {
		p.of.Read(&block, first, len(times))
		for i, fold := range spill.Column[int32](&block, 0) {
			times[i] = 0
			if accepts(int(fold)) {
				times[i] = 1
			}
		}
	}
}

// HeldOut takes the rows of one fold.
func (p *Plan) HeldOut(fold int) dataset.Draw {
	return p.draw(func(own int) bool { return own == fold })
}

// Training takes the rows that a fold is predicted from.
func (p *Plan) Training(fold int) dataset.Draw {
	return p.draw(func(own int) bool { return own < fold || own > fold && !p.isInTime })
}

// Places lists the rows of one fold, ascending.
func (p *Plan) Places(ctx context.Context, fold int) (places []int32) {
	for b := range p.of.All(ctx) {
		for i, own := range spill.Column[int32](b, 0) {
			if int(own) == fold {
				places = append(places, int32(b.First+i))
			}
		}
	}
	return slices.Clip(places)
}

// Held counts the rows that are in some fold.
func (p *Plan) Held(ctx context.Context) (rows int) {
	for b := range p.of.All(ctx) {
		for _, fold := range spill.Column[int32](b, 0) {
			if fold >= 0 {
				rows++
			}
		}
	}
	return rows
}

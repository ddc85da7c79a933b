package fold

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// ByCopies is the Scheme that keeps the copies of a row together. They have the same tag, and lie side by
// side, as the rows are in the order of their content. So it needs no memory for them, however many they are.
type ByCopies struct {
	Classes int
	Run     int // if set, how many equal rows are copies of one. The others are equal by chance.
}

// starts returns a function that is given each row in turn, and reports whether it is no copy of the last.
func (by ByCopies) starts() func(b dataset.Batch, i int) bool {
	lastTag, lastLabel, run := math.NaN(), 0.0, 0
	return func(b dataset.Batch, i int) bool {
		tag, label := b.Tag(i, dataset.Group), b.Outcome(i).Actual
		if tag != lastTag || label != lastLabel || run == by.Run {
			lastTag, lastLabel, run = tag, label, 0
		}
		run++
		return run == 1
	}
}

// count gives the sets of copies in each class. In a regression, all are of one class.
func (by ByCopies) count(ctx context.Context, d dataset.Dataset) (sets []int, total int) {
	sets, starts := make([]int, max(1, by.Classes)), by.starts()
	for b := range d.Batches(ctx, dataset.NoFeatures) {
		_, rows := b.Span()
		for i := range rows {
			if starts(b, i) {
				sets[by.classOf(b, i)]++
				total++
			}
		}
	}
	return sets, total
}

func (by ByCopies) classOf(b dataset.Batch, i int) int {
	if by.Classes == 0 {
		return 0
	}
	return int(b.Outcome(i).Actual)
}

// Plan deals each class's sets of copies from where the class before it ends.
func (by ByCopies) Plan(ctx context.Context, space *spill.Space, d dataset.Dataset, folds int, s Shuffle) (*Plan, error) {
	next, total := by.count(ctx, d)
	if total < 2*folds { // dealing might then leave a fold empty
		return AtRandom{}.Plan(ctx, space, d, folds, s)
	}
	before := 0
	for class, sets := range next {
		next[class], before = before, before+sets
	}
	starts, fold := by.starts(), 0
	p := newPlan(ctx, space, d, folds, func(b dataset.Batch, i, _ int) int {
		if class := by.classOf(b, i); starts(b, i) {
			fold = s.dealt(next[class], folds)
			next[class]++
		}
		return fold
	})
	p.Clusters = total
	return p, nil
}

func (by ByCopies) Clusters(ctx context.Context, space *spill.Space, d dataset.Dataset) (*Plan, error) {
	starts, sets := by.starts(), 0
	p := newPlan(ctx, space, d, 0, func(b dataset.Batch, i, _ int) int {
		if starts(b, i) {
			sets++
		}
		return sets - 1
	})
	p.Folds = sets
	return p, nil
}

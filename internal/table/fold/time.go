package fold

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// ByTime is the Scheme that predicts later rows from earlier ones.
type ByTime struct{}

// Clusters are periods, as rows that are close in time are alike.
func (by ByTime) Clusters(ctx context.Context, space *spill.Space, d dataset.Dataset) (*Plan, error) {
	const periods = 50
	p, err := by.Plan(ctx, space, d, periods-1, Shuffle{})
	if err != nil || !p.isInTime {
		return nil, err
	}
	return p, nil
}

// Plan cuts the rows into one more period than folds, of about equal size and
// between two times. Each period but the first is a fold.
func (ByTime) Plan(ctx context.Context, space *spill.Space, d dataset.Dataset, folds int, s Shuffle) (*Plan, error) {
	scratch := space.Sub(space.Threads)
	defer scratch.Close()
	timeOf := func(b dataset.Batch, i int) uint64 { return ints.OrderedBits(b.Tag(i, dataset.Group)) }
	times := scratch.NewTable(d.Len(), 8)
	var block spill.Block
	for b := range d.Batches(ctx, dataset.NoFeatures) {
		first, rows := b.Span()
		times.Blank(&block, first, rows)
		for i := range rows {
			spill.Column[uint64](&block, 0)[i] = timeOf(b, i)
		}
		times.Write(&block)
	}
	scratch.Sort(ctx, times, 0)

	timesLeft := 0
	for range runs(ctx, times) {
		timesLeft++
	}
	if timesLeft < 2 {
		return AtRandom{}.Plan(ctx, space, d, folds, s)
	}
	folds, clusters := min(folds, timesLeft-1), timesLeft
	var starts []uint64 // the first time of each fold
	rowsLeft, filled := d.Len(), 0
	for time, rows := range runs(ctx, times) {
		later := folds - len(starts) // periods after the one being filled
		isFull := 2*filled+rows > 2*(rowsLeft/(later+1))
		if later > 0 && filled > 0 && (isFull || timesLeft == later) {
			starts, rowsLeft, filled = append(starts, time), rowsLeft-filled, 0
		}
		filled += rows
		timesLeft--
	}
	p := newPlan(ctx, space, d, folds, func(b dataset.Batch, i, _ int) int {
		later, isFirst := slices.BinarySearch(starts, timeOf(b, i))
		if isFirst {
			return later
		}
		return later - 1
	})
	p.Clusters, p.isInTime = clusters, true
	return p, nil
}

// runs yields each of some sorted times once, with the number of its rows.
func runs(ctx context.Context, times *spill.Table) iter.Seq2[uint64, int] {
	return func(yield func(uint64, int) bool) {
		last, rows := uint64(0), 0
		for b := range times.All(ctx) {
			for _, time := range spill.Column[uint64](b, 0) {
				if rows > 0 && time != last {
					if !yield(last, rows) {
						return
					}
					rows = 0
				}
				last, rows = time, rows+1
			}
		}
		yield(last, rows)
	}
}

// Latest is the Scheme of a backtest. Its folds are the last stretches of time, each of at most Horizon of the Times.
type Latest struct {
	ByTime
	Times   []float64 // all that the rows have, ascending
	Horizon int
}

// Plan leaves at least half of the times before the first fold.
func (by Latest) Plan(ctx context.Context, space *spill.Space, d dataset.Dataset, folds int, _ Shuffle) (*Plan, error) {
	width := max(1, min(by.Horizon, len(by.Times)/(2*folds)))
	p := newPlan(ctx, space, d, folds, func(b dataset.Batch, i, _ int) int {
		place, _ := slices.BinarySearch(by.Times, b.Tag(i, dataset.Group))
		return max(-1, folds-1-(len(by.Times)-1-place)/width)
	})
	p.Clusters, p.isInTime = len(by.Times), true
	return p, nil
}

package binned

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// Pairs counts a node of one batch as each pair is asked for. A larger node takes a pass over
// its rows, so that counts as many pairs as there is room for, from the one that is asked for on.
func (c *datasetCounter) Pairs(ctx context.Context, thread int, o *grow.Open, candidates []split.Candidate) split.PairCounter {
	w, quarters := c.workers[thread], make([]dataset.Split, len(candidates))
	for i := range candidates {
		quarters[i] = dataset.Split{Feature: candidates[i].Feature, Branches: Quarters(c.rows.Bins, &candidates[i])}
	}
	for b := range c.batches(ctx, w, o) {
		if len(b.rows) == o.Rows.Len() {
			return w.pairsOf(b, quarters)
		}
		break
	}
	grids := map[[2]int]split.Stats{}
	return func(grid split.Stats, first, second int) {
		if grids[[2]int{first, second}] == nil {
			clear(grids)
			for pair := range pairsFrom(first, second, len(candidates)) {
				grids[pair] = make(split.Stats, len(grid))
				if len(grids)*len(grid) >= mostGridCells {
					break
				}
			}
			for b := range c.batches(ctx, w, o) {
				count := w.pairsOf(b, quarters)
				for pair, grid := range grids {
					count(grid, pair[0], pair[1])
				}
			}
		}
		copy(grid, grids[[2]int{first, second}])
	}
}

// pairsFrom yields the pairs of n things in order, from one of them on.
func pairsFrom(first, second, n int) iter.Seq[[2]int] {
	return func(yield func([2]int) bool) {
		for ; first < n-1; first, second = first+1, first+2 {
			for ; second < n; second++ {
				if !yield([2]int{first, second}) {
					return
				}
			}
		}
	}
}

// pairsOf counts the rows of one batch, given each candidate's quarters.
func (w *worker) pairsOf(b batch, quarters []dataset.Split) split.PairCounter {
	n := len(b.rows)
	w.quarters = slices.Grow(w.quarters[:0], n*len(quarters))[:n*len(quarters)]
	for i, of := range quarters {
		for j, row := range b.rows {
			w.quarters[i*n+j] = uint8(of.Branches[b.codes.At(row, of.Feature)])
		}
	}
	return func(grid split.Stats, first, second int) {
		b.targets.CountGrid(grid, w.quarters[first*n:][:n], w.quarters[second*n:][:n])
	}
}

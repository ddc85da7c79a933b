package binned

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A fileCounter is the LabelCounter of rows on disk. As in memory, each node owns
// a range of the rows, and dividing it keeps their order. So every sum is taken
// in the same order, and the tree has the same bytes.
type fileCounter[C Code] struct {
	*File
	settings *grow.Settings
	workers  []*fileWorker
}

type fileWorker struct {
	*worker
	block     spill.Block
	scatterer spill.Scatterer
	rows      []int32 // from 0 up
	ones      []float64
	slots     []uint16
	quarters  []uint8
}

func newFileCounter[C Code](f *File, settings *grow.Settings) *fileCounter[C] {
	c := &fileCounter[C]{File: f, settings: settings}
	rows := data.UpTo(int32(min(f.Len, f.spare[0].BlockRows())))
	for _, w := range newWorkers(f.source, f.Bins, settings) {
		c.workers = append(c.workers, &fileWorker{worker: w, rows: rows})
	}
	return c
}

func (c *fileCounter[C]) tableOf(o *grow.Open) *spill.Table {
	if o.Depth == 0 {
		return c.Table
	}
	return c.spare[o.Depth%2]
}

func (c *fileCounter[C]) blocks(ctx context.Context, w *fileWorker, o *grow.Open, columns ...int) iter.Seq[*spill.Block] {
	return c.tableOf(o).Blocks(ctx, &w.block, o.Rows.Start, o.Rows.End, columns...)
}

// labels are a block's rows as a partition.Summer takes them.
func (c *fileCounter[C]) labels(w *fileWorker, b *spill.Block) split.Targets {
	var weights []float64
	if c.source.Weights != nil {
		weights = spill.Column[float64](b, WeightsColumn)
	} else if IsWeighted(c.source, c.settings) {
		w.ones = slices.Grow(w.ones[:0], b.Len)[:b.Len]
		for i := range w.ones {
			w.ones[i] = 1
		}
		weights = w.ones
	}
	if c.source.Classes != nil {
		return split.Targets{Slot: spill.Column[uint16](b, LabelsColumn), Amount: weights}
	}
	w.slots = slices.Grow(w.slots[:0], b.Len)[:b.Len]
	return split.Targets{Slot: w.slots, Amount: spill.Column[float64](b, LabelsColumn), Weight: weights}
}

func (c *fileCounter[C]) batches(ctx context.Context, w *fileWorker, o *grow.Open) iter.Seq[batch[C]] {
	return func(yield func(batch[C]) bool) {
		for b := range c.blocks(ctx, w, o, CodesColumn, LabelsColumn, WeightsColumn) {
			targets := c.labels(w, b)
			if w.Convert(o, c.settings, targets); !yield(batch[C]{spill.Column[C](b, CodesColumn), w.rows[:b.Len], targets}) {
				return
			}
		}
	}
}

func (c *fileCounter[C]) summarise(ctx context.Context, w *fileWorker, o *grow.Open) {
	s := w.Start(o, c.settings, IsWeighted(c.source, c.settings))
	for b := range c.blocks(ctx, w, o, LabelsColumn, WeightsColumn) {
		s.Add(c.labels(w, b))
	}
	if s.Centre(); c.source.Classes == nil {
		for b := range c.blocks(ctx, w, o, LabelsColumn, WeightsColumn) {
			s.Spread(c.labels(w, b))
		}
	}
	s.Finish()
}

func (c *fileCounter[C]) Root(ctx context.Context) (*grow.Open, error) {
	root := grow.NewRoot(c.settings, c.Len, len(c.Bins))
	c.summarise(ctx, c.workers[0], root)
	return root, nil
}

func (c *fileCounter[C]) Count(ctx context.Context, nodes []*grow.Open) ([]*Histogram, error) {
	histograms := make([]*Histogram, len(nodes))
	return histograms, work.Each(ctx, len(c.workers), len(nodes), func(thread, i int) (err error) {
		w := c.workers[thread]
		histograms[i], err = countNode(ctx, &w.grid, c.Bins, nodes[i], c.batches(ctx, w, nodes[i]))
		return err
	})
}

func (c *fileCounter[C]) Divide(ctx context.Context, nodes []*grow.Open, routes []Route) error {
	return work.Each(ctx, len(c.workers), len(nodes), func(thread, i int) error {
		w, o := c.workers[thread], nodes[i]
		for _, turn := range routes[i] {
			w.byBin[turn.Bin] = turn.Branch
		}
		var cursors []int
		for _, branch := range o.Branches {
			cursors = append(cursors, branch.Rows.Start)
		}
		for b := range c.blocks(ctx, w, o, CodesColumn, LabelsColumn, WeightsColumn) {
			branches, codes := w.scatterer.Start(b), spill.Column[C](b, CodesColumn)[o.Split.Feature:]
			for row := range branches {
				branches[row] = w.byBin[codes[row*len(c.Bins)]]
			}
			w.scatterer.Scatter(b, c.tableOf(o.Branches[0]), cursors)
		}
		for _, branch := range o.Branches {
			c.summarise(ctx, w, branch)
		}
		partition.Bound(o, c.settings)
		return nil
	})
}

// Pairs counts as many pairs in one pass as there is room for, starting with the one that is asked for.
func (c *fileCounter[C]) Pairs(ctx context.Context, thread int, o *grow.Open, candidates []split.Candidate) split.PairCounter {
	w, grids := c.workers[thread], map[[2]int]split.Stats{}
	quartersOf := make([][]uint32, len(candidates))
	for i := range candidates {
		quartersOf[i] = Quarters(c.Bins, &candidates[i])
	}
	return func(grid split.Stats, a, b int) {
		if grids[[2]int{a, b}] == nil {
			clear(grids)
			for i, j := a, b; i < len(candidates)-1 && len(grids)*len(grid) < mostGridCells; j++ {
				if grids[[2]int{i, j}] = make(split.Stats, len(grid)); j == len(candidates)-1 {
					i, j = i+1, i+1
				}
			}
			for rows := range c.batches(ctx, w, o) {
				n := len(rows.rows)
				w.quarters = slices.Grow(w.quarters[:0], n*len(candidates))[:n*len(candidates)]
				for i, quarterOf := range quartersOf {
					quarters, codes := w.quarters[i*n:][:n], rows.codes[candidates[i].Feature:]
					for row := range quarters {
						quarters[row] = uint8(quarterOf[codes[row*len(c.Bins)]])
					}
				}
				for pair, grid := range grids {
					rows.targets.CountGrid(grid, w.quarters[pair[0]*n:][:n], w.quarters[pair[1]*n:][:n])
				}
			}
		}
		copy(grid, grids[[2]int{a, b}])
	}
}

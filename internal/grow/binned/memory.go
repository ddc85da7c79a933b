package binned

import (
	"context"
	"math"
	"math/bits"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// NewSample bins a table's rows in memory. It keeps the slice.
func NewSample(ctx context.Context, table *data.Table, rows []int32, bins []Bins, threads int) (grow.Sample, error) {
	switch most := MostBins(bins); {
	case most <= math.MaxUint8:
		return newSample[uint8](ctx, table, rows, bins, threads)
	case most <= math.MaxUint16:
		return newSample[uint16](ctx, table, rows, bins, threads)
	}
	return newSample[uint32](ctx, table, rows, bins, threads)
}

// Bytes estimates the memory for growing trees on a table with those bins.
func Bytes(bins []Bins, table *data.Table, threads int) (bytes int64) {
	slots, allBins := max(len(table.Label.Categories), split.Moments), 0
	for i := range bins {
		allBins += bins[i].Count + 1
	}
	cells := int64(table.Len()) * int64(len(bins))
	grid := min(allBins*slots, max(mostGridCells, (MostBins(bins)+1)*slots))
	histograms := min(2*cells, max(mostKept, int64(allBins*slots)))
	return cells*CodeBytes(bins) + int64(threads)*int64(21*grid+64*allBins) + 30*histograms
}

// CodeBytes is the size of the narrowest Code for those bins.
func CodeBytes(bins []Bins) int64 {
	bytes := int64(bits.Len(uint(MostBins(bins)))+7) / 8
	return bytes + bytes/3 // three bytes take four
}

func newSample[C Code](ctx context.Context, table *data.Table, rows []int32, bins []Bins, threads int) (grow.Sample, error) {
	matrix, err := NewMatrix[C](ctx, table.Features, bins, threads)
	return &sample[C]{partition.Sample{Table: table, Rows: rows}, matrix}, err
}

// A sample implements grow.Sample. All its draws share one matrix.
type sample[C Code] struct {
	partition.Sample
	matrix *Matrix[C]
}

func (s *sample[C]) Draw(_ context.Context, times []uint8, _ int, _ grow.Sample) (grow.Sample, error) {
	return &sample[C]{s.Sample.Draw(times), s.matrix}, nil
}

func (s *sample[C]) Splitter(settings *grow.Settings) grow.Splitter {
	c := &memoryCounter[C]{Partition: partition.New(s.Sample, settings), Matrix: s.matrix}
	c.isExact = s.Table.Classes != nil && s.Table.Weights == nil && settings.ClassWeights == nil
	for range settings.Limits.Threads {
		c.workers = append(c.workers, &worker{Worker: partition.NewWorker(s.Table), byBin: make([]uint32, MostBins(c.Bins)+1)})
	}
	return NewLabelSplitter(c, s.Table.Features, c.Bins, settings)
}

// A memoryCounter is the LabelCounter of rows in memory.
type memoryCounter[C Code] struct {
	*partition.Partition
	*Matrix[C]
	isExact bool
	workers []*worker
}

// A worker is one goroutine's scratch space.
type worker struct {
	*partition.Worker
	grid  grid
	byBin []uint32 // the branch, or the quarter, of each bin of one feature
}

func (c *memoryCounter[C]) IsExact() bool { return c.isExact }

func (c *memoryCounter[C]) Root(context.Context) (*grow.Open, error) {
	return c.Partition.Root(c.workers[0].Worker), nil
}

func (c *memoryCounter[C]) threadsFor(nodes []*grow.Open) int {
	rows := 0
	for _, o := range nodes {
		rows += o.Rows.Len()
	}
	return grow.ThreadsFor(rows*len(c.Bins), len(c.workers))
}

func (c *memoryCounter[C]) Count(ctx context.Context, nodes []*grow.Open) ([]*Histogram, error) {
	histograms := make([]*Histogram, len(nodes))
	return histograms, work.Each(ctx, c.threadsFor(nodes), len(nodes), func(thread, i int) (err error) {
		histograms[i], err = countNode(ctx, &c.workers[thread].grid, c.Matrix, nodes[i], c.RowsOf(nodes[i]), c.TargetsOf(nodes[i]))
		return err
	})
}

func (c *memoryCounter[C]) Divide(ctx context.Context, nodes []*grow.Open, routes []Route) error {
	return work.Each(ctx, c.threadsFor(nodes), len(nodes), func(thread, i int) error {
		w, o := c.workers[thread], nodes[i]
		for _, turn := range routes[i] {
			w.byBin[turn.Bin] = turn.Branch
		}
		branches, codes, width := c.BranchesOf(o), c.Codes[o.Split.Feature:], len(c.Bins)
		for i, row := range c.RowsOf(o) {
			branches[i] = w.byBin[codes[int(row)*width]]
		}
		c.Partition.Divide(w.Worker, o, nil)
		return nil
	})
}

func (c *memoryCounter[C]) Pairs(thread int, o *grow.Open, candidates []split.Candidate) split.PairCounter {
	w := c.workers[thread]
	return c.Partition.Pairs(w.Worker, o, candidates, func(candidate *split.Candidate, quarters []uint8) {
		for quarter, entries := range candidate.Quarters() {
			for _, e := range entries {
				w.byBin[c.Bins[candidate.Feature].ofRank(e.Rank)] = uint32(quarter)
			}
		}
		for i, row := range c.RowsOf(o) {
			quarters[i] = uint8(w.byBin[c.Row(row)[candidate.Feature]])
		}
	})
}

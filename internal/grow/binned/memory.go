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
func Bytes(bins []Bins, table *data.Table, limits data.Limits) (bytes int64) {
	slots, allBins := max(len(table.Label.Categories), split.Moments), 0
	for i := range bins {
		allBins += bins[i].Count + 1
	}
	cells := int64(table.Len()) * int64(len(bins))
	grid := min(allBins*slots, max(mostGridCells, (MostBins(bins)+1)*slots))
	histograms := min(2*cells, int64(max(RoomIn(limits.Memory).Kept, allBins*slots)))
	bytes = int64(limits.Threads)*int64(21*grid+64*allBins) + cellBytes*histograms
	if table.Space == nil && table.RemoteRows == 0 {
		bytes += cells * CodeBytes(bins)
	}
	return bytes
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

// Values fills x with what stands for a row's bins.
func (s *sample[C]) Values(row int, x []float64) { values(x, s.matrix.Bins, s.matrix.Row(int32(row))) }

func (s *sample[C]) Splitter(settings *grow.Settings) grow.Splitter { return s.resume(nil, settings) }

// resume is a Splitter for nodes whose rows lie side by side in the sample.
func (s *sample[C]) resume(nodes []*grow.Open, settings *grow.Settings) grow.Splitter {
	c := &memoryCounter[C]{Partition: partition.New(s.Sample, settings), Matrix: s.matrix, workers: newWorkers(s.Table, s.matrix.Bins, settings)}
	start := 0
	for _, o := range nodes {
		o.Rows = grow.Range{Start: start, End: start + o.Rows.Len()}
		c.Summarise(c.workers[0].Worker, o)
		start = o.Rows.End
	}
	return NewLabelSplitter(c, s.Table, c.Bins, settings, RoomIn(settings.Limits.Memory))
}

// Resume is a Splitter for nodes whose rows have been brought into memory. They lie side by
// side, in a table that has their labels and weights, and in a matrix.
func Resume[C Code](nodes []*grow.Open, table *data.Table, matrix *Matrix[C], settings *grow.Settings) grow.Splitter {
	return (&sample[C]{partition.Sample{Table: table, Rows: table.Rows()}, matrix}).resume(nodes, settings)
}

// A memoryCounter is the LabelCounter of rows in memory.
type memoryCounter[C Code] struct {
	*partition.Partition
	*Matrix[C]
	workers []*worker
}

// A worker is one goroutine's scratch space.
type worker struct {
	*partition.Worker
	grid  grid
	byBin []uint32 // the branch, or the quarter, of each bin of one feature
}

func newWorkers(table *data.Table, bins []Bins, settings *grow.Settings) (workers []*worker) {
	for range settings.Limits.Threads {
		workers = append(workers, &worker{Worker: partition.NewWorker(table), byBin: make([]uint32, MostBins(bins)+1)})
	}
	return workers
}

// noteQuarters sets byBin to a candidate's quarters.
func noteQuarters(byBin []uint32, bins []Bins, candidate *split.Candidate) {
	for quarter, entries := range candidate.Quarters() {
		for _, e := range entries {
			byBin[bins[candidate.Feature].ofRank(e.Rank)] = uint32(quarter)
		}
	}
}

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
		all := func(yield func(batch[C]) bool) { yield(batch[C]{c.Codes, c.RowsOf(nodes[i]), c.TargetsOf(nodes[i])}) }
		histograms[i], err = countNode(ctx, &c.workers[thread].grid, c.Bins, nodes[i], all)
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

func (c *memoryCounter[C]) Pairs(_ context.Context, thread int, o *grow.Open, candidates []split.Candidate) split.PairCounter {
	w := c.workers[thread]
	return c.Partition.Pairs(w.Worker, o, candidates, func(candidate *split.Candidate, quarters []uint8) {
		noteQuarters(w.byBin, c.Bins, candidate)
		for i, row := range c.RowsOf(o) {
			quarters[i] = uint8(w.byBin[c.Row(row)[candidate.Feature]])
		}
	})
}

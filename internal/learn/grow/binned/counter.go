package binned

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A datasetCounter is the LabelCounter of a dataset. Dividing a node keeps the order of its
// rows, so every sum is taken in the same order, in memory and on file.
type datasetCounter struct {
	rows      *dataset.Binned
	partition dataset.Partition
	settings  *grow.Settings
	workers   []*worker
}

// A worker is one goroutine's scratch space.
type worker struct {
	*partition.Worker
	thread   int
	grid     grid
	byBin    []uint32 // the branch of each bin of one feature
	targets  split.Targets
	quarters []uint8
}

// The columns of the partition's blocks.
const (
	codesColumn = iota
	labelsColumn
	weightsColumn
)

// batchRows is how many rows' labels are gathered at a time.
const batchRows = 1 << 12

// NewDatasetSplitter makes the Splitter of a dataset's labels.
func NewDatasetSplitter(ctx context.Context, rows *dataset.Binned, settings *grow.Settings) (_ grow.Splitter, err error) {
	c := &datasetCounter{rows: rows, settings: settings}
	if c.partition, err = rows.Partition(settings.Space, rows.Outcomes()); err != nil {
		return nil, err
	}
	c.partition.Start(rows.Len(), nil)
	for thread := range settings.Space.Threads {
		c.workers = append(c.workers, &worker{Worker: partition.NewWorker(rows.Schema), thread: thread, byBin: make([]uint32, dataset.MostBins(rows.Bins)+1)})
	}
	labels := Labels{Schema: rows.Schema, Bins: rows.Bins, Rows: rows.Len(), HasCounts: rows.HasCounts}
	return NewLabelSplitter(c, labels, settings, RoomIn(settings.Space.Memory))
}

func nodeOf(o *grow.Open) dataset.Node { return dataset.Node{Range: o.Rows, Depth: o.Depth} }

// labelled yields a node's rows with their labels as a partition.Summer takes them. It reads the listed columns, or all.
func (c *datasetCounter) labelled(ctx context.Context, w *worker, o *grow.Open, columns ...int) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		for block := range c.partition.Blocks(ctx, w.thread, nodeOf(o), columns...) {
			for rows := range slices.Chunk(block.Rows, batchRows) {
				if !yield(batch{block.Codes, rows, c.gatherLabels(&w.targets, block.Block, rows)}) {
					return
				}
			}
		}
	}
}

func (c *datasetCounter) gatherLabels(t *split.Targets, block *spill.Block, rows []int32) split.Targets {
	supports := &t.Amount
	if c.rows.IsRegression() {
		t.Slot = slices.Grow(t.Slot[:0], len(rows))[:len(rows)]
		gather(&t.Amount, spill.Column[float64](block, labelsColumn), rows)
		supports = &t.Weight
	} else {
		gather(&t.Slot, spill.Column[uint16](block, labelsColumn), rows)
	}
	if c.rows.IsWeighted {
		gather(supports, spill.Column[float64](block, weightsColumn), rows)
	} else if IsWeighted(c.rows.Schema, c.settings) {
		*supports = append((*supports)[:0], ones()[:len(rows)]...)
	}
	return *t
}

var ones = sync.OnceValue(func() []float64 { return slices.Repeat([]float64{1}, batchRows) })

// gather's reads miss the cache. In a loop of their own they overlap.
func gather[T any](into *[]T, column []T, rows []int32) {
	gathered := slices.Grow((*into)[:0], len(rows))[:len(rows)]
	for i, row := range rows {
		gathered[i] = column[row]
	}
	*into = gathered
}

// batches yields a node's rows with what each adds to its statistics.
func (c *datasetCounter) batches(ctx context.Context, w *worker, o *grow.Open) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		for b := range c.labelled(ctx, w, o) {
			w.Convert(o, c.settings, b.targets)
			if !yield(b) {
				return
			}
		}
	}
}

func (c *datasetCounter) summarise(ctx context.Context, w *worker, o *grow.Open) {
	s := w.Start(o, c.settings, IsWeighted(c.rows.Schema, c.settings))
	for b := range c.labelled(ctx, w, o, labelsColumn, weightsColumn) {
		s.Add(b.targets)
	}
	s.Centre()
	if c.rows.IsRegression() {
		for b := range c.labelled(ctx, w, o, labelsColumn, weightsColumn) {
			s.Spread(b.targets)
		}
	}
	s.Finish()
}

func (c *datasetCounter) Root(ctx context.Context) (*grow.Open, error) {
	root := grow.NewRoot(c.settings, c.rows.Len(), len(c.rows.Bins))
	c.summarise(ctx, c.workers[0], root)
	return root, nil
}

// eachNode shares the nodes among as many threads as their rows are worth.
func (c *datasetCounter) eachNode(ctx context.Context, nodes []*grow.Open, job func(w *worker, i int) error) error {
	rows := 0
	for _, o := range nodes {
		rows += o.Rows.Len()
	}
	threads := grow.ThreadsFor(rows*len(c.rows.Bins), len(c.workers))
	return work.Each(ctx, threads, len(nodes), func(thread, i int) error { return job(c.workers[thread], i) })
}

func (c *datasetCounter) Count(ctx context.Context, nodes []*grow.Open) ([]*Histogram, error) {
	count := countNode[uint8]
	switch dataset.CodeBytes(c.rows.Bins) {
	case 2:
		count = countNode[uint16]
	case 4:
		count = countNode[uint32]
	}
	histograms := make([]*Histogram, len(nodes))
	return histograms, c.eachNode(ctx, nodes, func(w *worker, i int) (err error) {
		histograms[i], err = count(ctx, &w.grid, c.rows.Bins, nodes[i], c.batches(ctx, w, nodes[i]))
		return err
	})
}

func (c *datasetCounter) Divide(ctx context.Context, nodes []*grow.Open, routes []Route) error {
	return c.eachNode(ctx, nodes, func(w *worker, i int) error {
		o := nodes[i]
		for _, turn := range routes[i] {
			w.byBin[turn.Bin] = turn.Branch
		}
		ranges := make([]dataset.Range, len(o.Branches))
		for i, branch := range o.Branches {
			ranges[i] = branch.Rows
		}
		c.partition.Divide(ctx, w.thread, nodeOf(o), dataset.Split{Feature: o.Split.Feature, Branches: w.byBin}, ranges)
		for _, branch := range o.Branches {
			c.summarise(ctx, w, branch)
		}
		partition.Bound(o, c.settings)
		return nil
	})
}

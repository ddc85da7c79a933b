package binned

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A LabelCounter counts labels, for single trees and forests.
type LabelCounter interface {
	Counter[*Histogram]
	// Pairs counts a node's rows by two features at once, for lookahead.
	Pairs(ctx context.Context, thread int, o *grow.Open, candidates []split.Candidate) split.PairCounter
}

// Labels are what a LabelCounter counts.
type Labels struct {
	*schema.Schema
	Bins []dataset.Bins
	Rows int
	// HasCounts says that any weights are small whole numbers.
	HasCounts bool
	// IsRemote has each branch's classes filled in from its parent's histogram, which spares an engine a scan.
	IsRemote bool
}

// NewLabelSplitter makes the Splitter for single trees and forests, and reserves its histograms.
func NewLabelSplitter(counter LabelCounter, l Labels, settings *grow.Settings, room Room) (grow.Splitter, error) {
	isExact := !l.IsRegression() && settings.ClassWeights == nil && (!l.IsWeighted || l.HasCounts)
	r, threads := &labelReader{counter: counter, bins: l.Bins, isExact: isExact, isRemote: l.IsRemote}, settings.Space.Threads
	for i := range l.Bins {
		r.allBins += l.Bins[i].Count + 1
	}
	for range threads {
		r.choosers = append(r.choosers, grow.NewChooser(settings, l.Features, 1))
	}
	const gridCellBytes, searchBinBytes = 21, 64
	slots, cells := max(len(l.Label.Categories), split.Moments), l.Rows*len(l.Bins)
	largest, widest := min(cells, r.allBins*slots), dataset.MostBins(l.Bins)+1
	grid := min(r.allBins*slots, max(mostGridCells, widest*slots))
	bytes := threads*(gridCellBytes*grid+searchBinBytes*widest) + cellBytes*min(2*cells, largest+2*room.Kept)
	return NewSplitter(counter, r, threads, room), settings.Space.Memory.Reserve(int64(bytes) + settings.GroupingBytes(l.Schema))
}

// IsWeighted reports whether a row may add other than 1 to a histogram.
func IsWeighted(s *schema.Schema, settings *grow.Settings) bool {
	return s.IsRegression() || s.IsWeighted || settings.ClassWeights != nil
}

// binOf maps a split.List's rank to a bin: the same number, but Count for NULL.
func binOf(bins *dataset.Bins, rank uint32) uint32 { return min(rank, uint32(bins.Count)) }

// Quarters is the quarter of each of a candidate's bins.
func Quarters(bins []dataset.Bins, candidate *split.Candidate) []uint32 {
	own := &bins[candidate.Feature]
	byBin := make([]uint32, own.Count+1)
	for quarter, entries := range candidate.Quarters() {
		for _, e := range entries {
			byBin[binOf(own, e.Rank)] = uint32(quarter)
		}
	}
	return byBin
}

// A labelReader implements Reader.
type labelReader struct {
	counter  LabelCounter
	bins     []dataset.Bins
	allBins  int
	isExact  bool // sums have no rounding, so they can be subtracted
	isRemote bool
	choosers []*grow.Chooser
}

func (r *labelReader) Choose(ctx context.Context, thread int, o *grow.Open, h *Histogram) (route Route, err error) {
	err = r.choosers[thread].Choose(ctx, o, &view{r, ctx, thread, o, h})
	if o.Branches == nil {
		return nil, err
	}
	entries := h.list(o.Split.Feature).Entries
	for run := range o.Split.Runs(entries) {
		for i := run.Start; i < run.End; i = split.RunEnd(entries, i) {
			route = append(route, Turn{binOf(&r.bins[o.Split.Feature], entries[i].Rank), uint32(run.Branch)})
		}
		for i := run.Start; r.isRemote && r.isExact && i < run.End; i++ {
			cell, branch := h.cell(int(entries[i].Row)), o.Branches[run.Branch]
			branch.Counts = append(branch.Counts, model.Count{Class: o.Counts[cell.Slot].Class, Support: cell.Amount})
		}
	}
	return route, err
}

func (r *labelReader) Cells(o *grow.Open) int {
	return min(o.Rows.Len()*len(r.bins), r.allBins*len(o.Totals.Stats))
}

func (r *labelReader) Subtracts(o *grow.Open) bool {
	const rowsPerCell = 8 // a cell costs about as much to subtract as this many rows to count
	return r.isExact && o.Rows.Len()*len(r.bins) > rowsPerCell*r.allBins
}

func (r *labelReader) Subtract(parent, sibling *Histogram, o *grow.Open) *Histogram {
	defer r.Release(parent)
	return parent.minus(sibling, o)
}

func (r *labelReader) Release(h *Histogram) { spareHistograms.Put(h) }

// A view implements grow.View.
type view struct {
	*labelReader
	ctx       context.Context
	thread    int
	node      *grow.Open
	histogram *Histogram
}

func (v *view) List(feature int) split.List { return v.histogram.list(feature) }

func (v *view) Values(feature int, e split.Entry) (low, high float64) {
	return v.bins[feature].Low[e.Rank], v.bins[feature].High[e.Rank]
}

func (v *view) Pairs(candidates []split.Candidate) split.PairCounter {
	return v.counter.Pairs(v.ctx, v.thread, v.node, candidates)
}

package binned

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
)

// A LabelCounter counts labels, for single trees and forests.
type LabelCounter interface {
	Counter[*Histogram]
	// Pairs counts a node's rows by two features at once, for lookahead.
	Pairs(ctx context.Context, thread int, o *grow.Open, candidates []split.Candidate) split.PairCounter
}

// NewLabelSplitter makes the Splitter for single trees and forests.
func NewLabelSplitter(counter LabelCounter, table *data.Table, bins []Bins, settings *grow.Settings, room Room) grow.Splitter {
	r := &labelReader{counter: counter, bins: bins, isExact: !IsWeighted(table, settings), isRemote: table.RemoteRows > 0}
	for i := range bins {
		r.allBins += bins[i].Count + 1
	}
	for range settings.Limits.Threads {
		r.choosers = append(r.choosers, grow.NewChooser(settings, table.Features, 1))
	}
	return NewSplitter(counter, r, settings.Limits.Threads, room)
}

// IsWeighted reports whether a row may add other than 1 to a histogram.
func IsWeighted(table *data.Table, settings *grow.Settings) bool {
	return table.Classes == nil || table.Weights != nil || settings.ClassWeights != nil
}

// A labelReader implements Reader.
type labelReader struct {
	counter  LabelCounter
	bins     []Bins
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
			route = append(route, Turn{r.bins[o.Split.Feature].ofRank(entries[i].Rank), uint32(run.Branch)})
		}
		for i := run.Start; r.isRemote && r.isExact && i < run.End; i++ { // which spares the engine a scan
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

// Package partition keeps a tree's rows in memory, in the order of its nodes.
// The exact Splitter and the fractional one both do.
//
// Each node owns one range of every slice here. Dividing a node reorders its
// range so that each branch owns a part. Nodes never share memory, so threads
// can work on different nodes, and a small node's work stays in the cache.
package partition

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A Partition is a copy of a sample, which it reorders, and what is known of each row.
type Partition struct {
	dataset.Sample
	settings *grow.Settings
	targets  split.Targets
	branches []uint32
}

// New starts a partition with all the rows in one node.
func New(sample dataset.Sample, settings *grow.Settings) *Partition {
	n := len(sample.Rows)
	sample.Rows = slices.Clone(sample.Rows)
	p := &Partition{Sample: sample, settings: settings, branches: make([]uint32, n)}
	p.targets.Slot = make([]uint16, n)
	isRegression := sample.Table.Classes == nil
	if isRegression || sample.Table.Weights != nil || sample.Times != nil || sample.Fractions != nil || settings.ClassWeights != nil {
		p.targets.Amount = make([]float64, n)
	}
	if isRegression {
		p.targets.Weight = make([]float64, n)
	}
	return p
}

// Root sums up all the rows.
func (p *Partition) Root(w *Worker) *grow.Open {
	root := grow.NewRoot(p.settings, len(p.Rows), len(p.Table.Features))
	p.Summarise(w, root)
	return root
}

// RowsOf is a node's rows of the table.
func (p *Partition) RowsOf(o *grow.Open) []int32 { return p.Rows[o.Rows.Start:o.Rows.End] }

// TargetsOf is what each of a node's rows adds to its statistics.
func (p *Partition) TargetsOf(o *grow.Open) split.Targets {
	t := split.Targets{Slot: p.targets.Slot[o.Rows.Start:o.Rows.End]}
	if p.targets.Amount != nil {
		t.Amount = p.targets.Amount[o.Rows.Start:o.Rows.End]
	}
	if p.targets.Weight != nil {
		t.Weight = p.targets.Weight[o.Rows.Start:o.Rows.End]
	}
	return t
}

// BranchesOf is where to note the branch of each of a node's rows, before Divide.
func (p *Partition) BranchesOf(o *grow.Open) []uint32 { return p.branches[o.Rows.Start:o.Rows.End] }

// Divide moves a node's rows into its branches' ranges, in their old order, and
// sums up each branch. If places is not nil, it is given each row's index in its branch.
func (p *Partition) Divide(w *Worker, o *grow.Open, places []uint32) {
	w.rows = append(w.rows[:0], p.RowsOf(o)...)
	filled := make([]uint32, len(o.Branches))
	for i, branch := range p.BranchesOf(o) {
		p.Rows[o.Branches[branch].Rows.Start+int(filled[branch])] = w.rows[i]
		if places != nil {
			places[i] = filled[branch]
		}
		filled[branch]++
	}
	for _, branch := range o.Branches {
		p.Summarise(w, branch)
	}
	Bound(o, p.settings)
}

// Pairs counts a node's rows for lookahead. Each entry of a candidate's list is a row.
func (p *Partition) Pairs(w *Worker, o *grow.Open, candidates []split.Candidate) split.PairCounter {
	n, targets := o.Rows.Len(), p.TargetsOf(o)
	w.quarters = slices.Grow(w.quarters[:0], n*len(candidates))[:n*len(candidates)]
	quarters := slices.Collect(slices.Chunk(w.quarters, n))
	for i := range candidates {
		for quarter, entries := range candidates[i].Quarters() {
			for _, e := range entries {
				quarters[i][e.Row] = quarter
			}
		}
	}
	return func(grid split.Stats, a, b int) { targets.CountGrid(grid, quarters[a], quarters[b]) }
}

// A Worker is one goroutine's scratch space.
type Worker struct {
	rows     []int32
	quarters []uint8
	support  []float64 // by class; all 0 between uses
	slots    []uint16  // by class
	present  []int32
}

// NewWorker makes scratch space for a table's rows.
func NewWorker(table *schema.Schema) *Worker {
	const cacheLine = 64 // spare room, so that two workers' small tables never share a line
	classes := len(table.Label.Categories)
	return &Worker{support: make([]float64, classes, classes+cacheLine), slots: make([]uint16, classes, classes+cacheLine)}
}

package partition

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// Summary is the statistics of some rows as a node.
func Summary(w *Worker, sample dataset.Sample, settings *grow.Settings) *model.Node {
	root := grow.NewRoot(settings, len(sample.Rows), 0)
	New(sample, settings).Summarise(w, root)
	return &root.Node
}

// Summarise gives a node its statistics and its answer, and notes what each
// of its rows will add to the statistics of a branch.
func (p *Partition) Summarise(w *Worker, o *grow.Open) {
	rows, targets := p.RowsOf(o), p.TargetsOf(o)
	// These reads miss the cache. In a loop of their own they overlap.
	if p.Table.Classes != nil {
		classes, slots := p.Table.Classes, targets.Slot[:len(rows)]
		for i, row := range rows {
			slots[i] = classes[row]
		}
		p.weigh(rows, targets.Amount)
	} else {
		for i, row := range rows {
			targets.Amount[i] = p.Labels.At(int(row))
		}
		p.weigh(rows, targets.Weight)
	}
	s := w.Start(o, p.settings, targets.Amount != nil)
	s.Add(targets)
	s.Centre()
	s.Spread(targets)
	s.Finish()
}

// weigh fills weights, which may be nil, with the support of each row.
func (p *Partition) weigh(rows []int32, weights []float64) {
	for i := range weights {
		weights[i] = p.Weight(rows[i])
	}
	for i := 0; p.Times != nil && i < len(weights); i++ {
		weights[i] *= float64(p.Times[rows[i]])
	}
	for i, fraction := range p.Fractions {
		weights[i] *= fraction
	}
}

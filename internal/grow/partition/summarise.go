package partition

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
)

// Summary is the statistics of some rows as a node. It leaves them in their order.
func Summary(w *Worker, sample Sample, settings *grow.Settings) *model.Node {
	root := grow.NewRoot(settings, len(sample.Rows), 0)
	New(sample, settings).Summarise(w, root)
	return &root.Node
}

// Summarise gives a node its statistics and its answer, and notes what each
// of its rows will add to the statistics of a branch.
func (p *Partition) Summarise(w *Worker, o *grow.Open) {
	if p.Table.Classes == nil {
		p.summariseNumbers(o)
	} else {
		p.summariseClasses(w, o)
	}
	o.Impurity = o.Totals.Impurity / o.Totals.Weight
}

// weigh fills weights, which may be nil, with the support of each row.
func (s *Sample) weigh(rows []int32, weights []float64) {
	for i := range weights {
		weights[i] = s.Table.Weight(int(rows[i]))
	}
	for i := 0; s.Times != nil && i < len(weights); i++ {
		weights[i] *= float64(s.Times[rows[i]])
	}
	for i, fraction := range s.Fractions {
		weights[i] *= fraction
	}
}

// summariseClasses gives slots only to the classes present, in the order of
// the node's Counts, so that a small node is cheap however many the table has.
func (p *Partition) summariseClasses(w *Worker, o *grow.Open) {
	rows, targets, totals, s := p.RowsOf(o), p.TargetsOf(o), &o.Totals, p.settings
	w.present = w.present[:0]
	// These reads miss the cache. In a loop of their own they overlap.
	classes, slots, support := p.Table.Classes, targets.Slot[:len(rows)], w.support
	for i, row := range rows {
		slots[i] = classes[row]
	}
	p.weigh(rows, targets.Amount)
	for i, class := range slots {
		if support[class] == 0 {
			w.present = append(w.present, int32(class))
		}
		if targets.Amount == nil {
			support[class]++
		} else {
			support[class] += targets.Amount[i]
		}
	}
	slices.Sort(w.present)

	o.Counts, totals.Stats = make([]model.Count, len(w.present)), make(split.Stats, len(w.present))
	majority := model.Majority{ClassWeights: s.ClassWeights}
	for slot, class := range w.present {
		o.Counts[slot] = model.Count{Class: class, Support: support[class]}
		o.Support += support[class]
		majority.Add(o.Counts[slot])
		totals.Stats[slot] = support[class] / s.SupportPer(class)
		w.slots[class], support[class] = uint16(slot), 0
	}
	if last := len(w.present) - 1; int(w.present[last]) != last {
		for i, class := range slots {
			slots[i] = w.slots[class]
		}
	}
	if targets.Amount != nil && (s.ClassWeights != nil || s.Unit != 1) {
		totals.SupportPer = make([]float64, len(w.present))
		for slot, class := range w.present {
			totals.SupportPer[slot] = s.SupportPer(class)
		}
		for i, slot := range slots {
			targets.Amount[i] /= totals.SupportPer[slot]
		}
	}
	o.Class, o.IsMixed = majority.Class, len(w.present) > 1
	totals.Weight = max(s.Rule.Criterion.Weight(totals.Stats), math.SmallestNonzeroFloat64)
	if o.IsMixed {
		totals.Impurity = max(0, s.Rule.Criterion.Cost(totals.Stats))
	}
}

// summariseNumbers measures labels from one of their own and then from their
// mean, so that a spread of 1 is as exact around 10¹⁵ as around 0.
func (p *Partition) summariseNumbers(o *grow.Open) {
	rows, targets, totals, labels := p.RowsOf(o), p.TargetsOf(o), &o.Totals, &p.Table.Label.Values
	scale, unit := p.settings.Scale, p.settings.Unit
	origin, sum := labels.At(int(rows[0]))/scale, 0.0
	p.weigh(rows, targets.Weight)
	for i, row := range rows {
		targets.Amount[i] = labels.At(int(row))
	}
	for i, support := range targets.Weight {
		o.Support += support
		targets.Weight[i], targets.Amount[i] = support/unit, targets.Amount[i]/scale-origin
		sum += targets.Weight[i] * targets.Amount[i]
	}
	totals.Weight = max(o.Support/unit, math.SmallestNonzeroFloat64)
	mean := sum / totals.Weight
	totals.Mean = origin + mean
	totals.Stats, totals.SupportPer = split.Stats{totals.Weight, 0, 0}, []float64{unit, 0, 0}
	for i, weight := range targets.Weight {
		deviation := targets.Amount[i] - mean
		targets.Slot[i] = split.MomentAbove + uint16(math.Float64bits(deviation)>>63) // the sign bit makes it MomentBelow
		targets.Amount[i] = weight * math.Abs(deviation)
		totals.Stats[targets.Slot[i]] += targets.Amount[i]
		totals.Impurity += weight * deviation * deviation
	}
	o.Mean, o.IsMixed = max(-math.MaxFloat64, min((origin+mean)*scale, math.MaxFloat64)), totals.Impurity > 0
}

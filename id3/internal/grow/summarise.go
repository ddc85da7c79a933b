package grow

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

// summarise gives a node its statistics and its answer, and notes what each
// of its rows will add to the statistics of a branch.
func (d *divider) summarise(w *worker, o *open) {
	o.Feature, o.rows = tree.None, d.rows[o.start:o.end]
	o.view.Slot = d.targets.Slot[o.start:o.end]
	if d.targets.Amount != nil {
		o.view.Amount = d.targets.Amount[o.start:o.end]
	}
	if d.isRegression() {
		o.view.Targets.Weight = d.targets.Weight[o.start:o.end]
		d.summariseNumbers(o)
	} else {
		d.summariseClasses(w, o)
	}
	o.Impurity = o.view.Impurity / o.view.Weight
}

// summariseClasses gives slots only to the classes present, so that a small
// node is cheap however many classes the table has.
func (d *divider) summariseClasses(w *worker, o *open) {
	rows, view := d.rows[o.start:o.end], &o.view
	w.present = w.present[:0]
	// The scattered reads have a loop to themselves, so that they overlap.
	classes, slots, support := d.table.Classes, view.Slot[:len(rows)], w.support
	for i, row := range rows {
		slots[i] = classes[row]
	}
	d.weigh(rows, view.Amount)
	for i, class := range slots {
		if support[class] == 0 {
			w.present = append(w.present, int32(class))
		}
		if view.Amount == nil {
			support[class]++
		} else {
			support[class] += view.Amount[i]
		}
	}
	slices.Sort(w.present)

	o.Counts, view.Total = make([]tree.Count, len(w.present)), make(split.Stats, len(w.present))
	majority := tree.Majority{ClassWeights: d.ClassWeights}
	for slot, class := range w.present {
		o.Counts[slot] = tree.Count{Class: class, Support: w.support[class]}
		o.Support += w.support[class]
		majority.Add(o.Counts[slot])
		view.Total[slot] = w.support[class] / d.supportPer(class)
		w.slots[class], w.support[class] = uint16(slot), 0
	}
	if last := len(w.present) - 1; int(w.present[last]) != last {
		for i, class := range view.Slot {
			view.Slot[i] = w.slots[class]
		}
	}
	if view.Amount != nil && (d.ClassWeights != nil || d.Unit != 1) {
		view.SupportPer = make([]float64, len(w.present))
		for slot, class := range w.present {
			view.SupportPer[slot] = d.supportPer(class)
		}
		for i, slot := range slots {
			view.Amount[i] /= view.SupportPer[slot]
		}
	}
	o.Class, o.mixed = majority.Class, len(w.present) > 1
	view.Weight = max(d.Rule.Criterion.Weight(view.Total), math.SmallestNonzeroFloat64)
	if o.mixed {
		view.Impurity = max(0, d.Rule.Criterion.Cost(view.Total))
	}
}

// supportPer is the support that gives a class a weight of 1.
func (w Weighing) supportPer(class int32) float64 {
	if w.ClassWeights == nil {
		return w.Unit
	}
	return w.Unit / w.ClassWeights[class]
}

// summariseNumbers measures labels from one of their own and then from their
// mean, so that a spread of 1 is as exact around 10¹⁵ as around 0.
func (d *divider) summariseNumbers(o *open) {
	rows, view, labels := d.rows[o.start:o.end], &o.view, &d.table.Label.Values
	origin, sum := labels.At(int(rows[0]))/d.Scale, 0.0
	d.weigh(rows, view.Targets.Weight)
	for i, row := range rows {
		view.Amount[i] = labels.At(int(row))
	}
	for i, support := range view.Targets.Weight {
		o.Support += support
		view.Targets.Weight[i], view.Amount[i] = support/d.Unit, view.Amount[i]/d.Scale-origin
		sum += view.Targets.Weight[i] * view.Amount[i]
	}
	view.Weight = max(o.Support/d.Unit, math.SmallestNonzeroFloat64)
	mean := sum / view.Weight
	view.Total, view.SupportPer = split.Stats{view.Weight, 0, 0}, []float64{d.Unit, 0, 0}
	for i, weight := range view.Targets.Weight {
		deviation := view.Amount[i] - mean
		view.Slot[i] = split.MomentAbove + uint16(math.Float64bits(deviation)>>63)
		view.Amount[i] = weight * math.Abs(deviation)
		view.Total[view.Slot[i]] += view.Amount[i]
		view.Impurity += weight * deviation * deviation
	}
	o.Mean, o.mixed = max(-math.MaxFloat64, min((origin+mean)*d.Scale, math.MaxFloat64)), view.Impurity > 0
}

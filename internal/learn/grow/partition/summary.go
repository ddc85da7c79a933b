package partition

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A Summer sums up one node's rows, which it may be shown in several blocks: all
// to Add, and after Centre all to Spread. The same rows in the same order give
// the same bits, wherever the blocks end.
//
// A block comes as split.Targets that still hold the rows as they are: the class
// in Slot and any support in Amount, or the number in Amount and the support in Weight.
type Summer struct {
	*Worker
	node       *grow.Open
	settings   *grow.Settings
	isWeighted bool // a row of a class may count for other than 1
	sum        float64
}

// Start begins a node's summary, and forgets any that it had.
func (w *Worker) Start(o *grow.Open, settings *grow.Settings, isWeighted bool) Summer {
	o.Support, o.Totals, w.present = 0, split.Totals{Bounds: o.Totals.Bounds}, w.present[:0]
	return Summer{Worker: w, node: o, settings: settings, isWeighted: isWeighted}
}

func (w *Worker) isRegression() bool { return len(w.support) == 0 }

// Add counts a block.
func (s *Summer) Add(rows split.Targets) {
	if s.isRegression() {
		s.addNumbers(rows)
		return
	}
	support := s.support
	for i, class := range rows.Slot {
		if support[class] == 0 {
			s.present = append(s.present, int32(class))
		}
		if rows.Amount == nil {
			support[class]++
		} else {
			support[class] += rows.Amount[i]
		}
	}
}

// addNumbers measures labels from one of their own, and later from their mean, so
// that a spread of 1 is as exact around 10¹⁵ as around 0.
func (s *Summer) addNumbers(rows split.Targets) {
	o, scale, unit := s.node, s.settings.Scale, s.settings.Unit
	if o.Support == 0 {
		o.Origin = rows.Amount[0] / scale
	}
	total, sum, origin := o.Support, s.sum, o.Origin
	for i, support := range rows.Weight {
		total += support
		sum += support / unit * (rows.Amount[i]/scale - origin)
	}
	o.Support, s.sum = total, sum
}

// Centre gives the node its answer.
func (s *Summer) Centre() {
	if !s.isRegression() {
		s.countClasses()
		return
	}
	o, totals := s.node, &s.node.Totals
	totals.Weight = max(o.Support/s.settings.Unit, math.SmallestNonzeroFloat64)
	o.Shift = s.sum / totals.Weight
	totals.Mean = o.Origin + o.Shift
	totals.Stats, totals.SupportPer = split.Stats{totals.Weight, 0, 0}, []float64{s.settings.Unit, 0, 0}
	o.Value = max(-math.MaxFloat64, min(totals.Mean*s.settings.Scale, math.MaxFloat64))
}

// countClasses gives slots only to the classes present, in the order of the
// node's Counts, so that a small node is cheap however many the table has.
func (s *Summer) countClasses() {
	o, totals, settings := s.node, &s.node.Totals, s.settings
	slices.Sort(s.present)
	o.Counts, totals.Stats = make([]model.Count, len(s.present)), make(split.Stats, len(s.present))
	majority := model.Majority{ClassWeights: settings.ClassWeights}
	for slot, class := range s.present {
		o.Counts[slot] = model.Count{Class: class, Support: s.support[class]}
		o.Support += s.support[class]
		majority.Add(o.Counts[slot])
		totals.Stats[slot], s.support[class] = s.support[class]/settings.SupportPer(class), 0
	}
	if s.isWeighted && (settings.ClassWeights != nil || settings.Unit != 1) {
		totals.SupportPer = make([]float64, len(s.present))
		for slot, class := range s.present {
			totals.SupportPer[slot] = settings.SupportPer(class)
		}
	}
	o.Class = majority.Class
	totals.Weight = max(settings.Rule.Criterion.Weight(totals.Stats), math.SmallestNonzeroFloat64)
	if len(s.present) > 1 {
		totals.Impurity = max(0, settings.Rule.Criterion.Cost(totals.Stats))
	}
}

// Spread is [Worker.Convert], and also sums up how numbers spread. Classes do not need it.
func (s *Summer) Spread(rows split.Targets) {
	if s.isRegression() {
		deviate(s.node, s.settings, rows, &s.node.Totals)
	} else {
		s.Convert(s.node, s.settings, rows)
	}
}

// Finish ends the summary.
func (s *Summer) Finish() {
	o := s.node
	o.Impurity, o.IsMixed = o.Totals.Impurity/o.Totals.Weight, len(o.Counts) > 1 || o.Totals.Impurity > 0
}

// Convert turns a block of a node's rows into what they add to its statistics.
func (w *Worker) Convert(o *grow.Open, settings *grow.Settings, rows split.Targets) {
	if w.isRegression() {
		deviate(o, settings, rows, &split.Totals{Stats: make(split.Stats, split.Moments)})
		return
	}
	if last := len(o.Counts) - 1; int(o.Counts[last].Class) != last {
		for slot, count := range o.Counts {
			w.slots[count.Class] = uint16(slot)
		}
		for i, class := range rows.Slot {
			rows.Slot[i] = w.slots[class]
		}
	}
	for i := 0; o.Totals.SupportPer != nil && i < len(rows.Slot); i++ {
		rows.Amount[i] /= o.Totals.SupportPer[rows.Slot[i]]
	}
}

func deviate(o *grow.Open, settings *grow.Settings, rows split.Targets, totals *split.Totals) {
	scale, unit, origin, shift, impurity := settings.Scale, settings.Unit, o.Origin, o.Shift, totals.Impurity
	for i, support := range rows.Weight {
		weight, deviation := support/unit, rows.Amount[i]/scale-origin-shift
		rows.Slot[i] = split.MomentAbove + uint16(math.Float64bits(deviation)>>63) // the sign bit makes it MomentBelow
		rows.Weight[i], rows.Amount[i] = weight, weight*math.Abs(deviation)
		totals.Stats[rows.Slot[i]] += rows.Amount[i]
		impurity += weight * deviation * deviation
	}
	totals.Impurity = impurity
}

// Bound passes the bounds of a monotone split to its branches, once they are summed up.
func Bound(o *grow.Open, settings *grow.Settings) {
	answer := func(o *grow.Open) float64 {
		if o.Counts == nil {
			return o.Totals.Mean
		}
		return o.SupportOf(1) / settings.SupportPer(1) / o.Totals.Weight
	}
	if direction := settings.Rule.Direction(o.Split.Feature); direction != 0 && o.Branches[1].When.HasNumbers() {
		first, second := o.Branches[0], o.Branches[1]
		first.Totals.Bounds, second.Totals.Bounds = o.Totals.Bounds.Divide(direction, answer(first), answer(second))
	}
}

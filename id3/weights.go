package id3

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// weighRows decides how much evidence the rows are. Whole-number weights count
// rows, so a table of counts is as good evidence as the rows it counts. Others
// only say how rows compare, so their mean counts as one row.
func (l *learner) weighRows() {
	total, counts := 0.0, true
	l.support, l.lightest = make([]float64, len(l.table.Label.Categories)), math.Inf(1)
	for _, row := range l.rows {
		weight := l.table.Weight(int(row))
		total, counts, l.lightest = total+weight, counts && weight == math.Trunc(weight), min(l.lightest, weight)
		if l.table.Classes != nil {
			l.support[l.table.Classes[row]] += weight
		}
	}
	l.weighing, l.evidence = grow.Weighing{Unit: 1}, total
	if !counts || total > 1<<53 {
		l.weighing.Unit, l.evidence = total/float64(len(l.rows)), float64(len(l.rows))
	}
}

// supportOf is the support that stands for a number of rows in a default.
func (l *learner) supportOf(rows float64) float64 {
	if rows == 1 {
		return min(1, l.lightest)
	}
	return rows * l.weighing.Unit
}

// weighClasses reads class_weight, scaled so that the table's total weight,
// which is its evidence, stays as it was.
func (l *learner) weighClasses() error {
	o, label := &l.options, l.table.Label
	if !o.BalanceClasses && o.ClassWeight == nil {
		return nil
	}
	weights := slices.Repeat([]float64{1}, len(l.support))
	for _, name := range slices.Sorted(maps.Keys(o.ClassWeight)) {
		class, err := label.FindClass(Text(name))
		if err != nil {
			return fmt.Errorf(`option "class_weight": %w`, err)
		}
		weights[class] = o.ClassWeight[name]
	}
	total, weighted := 0.0, 0.0
	for _, support := range l.support {
		total += support
	}
	for class, support := range l.support {
		if o.BalanceClasses {
			weights[class] = total / support
		}
		weighted += support / total * weights[class]
	}
	for class := range weights {
		if weights[class] /= weighted; !(0 < weights[class] && weights[class] < 1e100) {
			return fmt.Errorf(`option "class_weight" cannot balance %s: its rows weigh too little beside the others`, suggest.Quote(label.Categories[class].String()))
		}
	}
	l.weighing.ClassWeights = weights
	return nil
}

// scale is a power of two near the largest label. Dividing by it is exact, and
// keeps the squares of huge and tiny labels in range.
func (l *learner) scale() float64 {
	largest := 0.0
	for row := 0; l.table.Classes == nil && row < l.table.Len(); row++ {
		largest = max(largest, math.Abs(l.table.Label.Values.At(row)))
	}
	if largest == 0 {
		return 1
	}
	_, exponent := math.Frexp(largest)
	return math.Ldexp(1, exponent-1)
}

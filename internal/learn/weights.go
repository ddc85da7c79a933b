package learn

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// weighRows decides how much evidence the rows are. Whole-number weights count
// rows, so a table of counts is as good evidence as the rows it counts. Others
// only say how rows compare, so their mean counts as one row.
func (j *Job) weighRows() {
	total, counts := 0.0, true
	j.support, j.lightest = make([]float64, len(j.Table.Label.Categories)), math.Inf(1)
	for _, row := range j.Rows {
		weight := j.Table.Weight(int(row))
		total, counts, j.lightest = total+weight, counts && weight == math.Trunc(weight), min(j.lightest, weight)
		if j.Table.Classes != nil {
			j.support[j.Table.Classes[row]] += weight
		}
	}
	j.weighing, j.evidence = model.Weighing{Unit: 1}, total
	if !counts || total > 1<<53 {
		j.weighing.Unit, j.evidence = total/float64(len(j.Rows)), float64(len(j.Rows))
	}
}

// supportOf is the support that stands for a number of rows in a default.
func (j *Job) supportOf(rows float64) float64 {
	if rows == 1 {
		return min(1, j.lightest)
	}
	return rows * j.weighing.Unit
}

func (j *Job) supportsOf(rows []float64) (supports []float64) {
	for _, n := range rows {
		supports = append(supports, j.supportOf(n))
	}
	return supports
}

// weighClasses reads class_weight, scaled so that the table's total weight,
// which is its evidence, stays as it was.
func (j *Job) weighClasses() error {
	o, label := &j.Options, j.Table.Label
	if !o.BalanceClasses && o.ClassWeight == nil {
		return nil
	}
	weights := slices.Repeat([]float64{1}, len(j.support))
	for _, name := range slices.Sorted(maps.Keys(o.ClassWeight)) {
		class, err := label.FindClass(data.Text(name))
		if err != nil && j.Table.IsGroup {
			j.Table.Warnings = append(j.Table.Warnings, fmt.Sprintf(`A group has no class %s, so its "class_weight" is unused there.`, suggest.Quote(name)))
			o.ClassWeight = maps.Clone(o.ClassWeight)
			delete(o.ClassWeight, name)
			continue
		} else if err != nil {
			return fmt.Errorf(`option "class_weight": %w`, err)
		}
		weights[class] = o.ClassWeight[name]
	}
	total, weighted := 0.0, 0.0
	for _, support := range j.support {
		total += support
	}
	for class, support := range j.support {
		if o.BalanceClasses {
			weights[class] = total / support
		}
		weighted += support / total * weights[class]
	}
	for class := range weights {
		weights[class] /= weighted
		if !(0 < weights[class] && weights[class] < 1e100) {
			return fmt.Errorf(`option "class_weight" cannot balance %s: its rows weigh too little beside the others`, suggest.Quote(label.Categories[class].String()))
		}
	}
	j.weighing.ClassWeights = weights
	return nil
}

// scale is a power of two near the largest label. Dividing by it is exact, and
// keeps the squares of huge and tiny labels in range.
func (j *Job) scale() float64 {
	largest := 0.0
	for row := 0; j.Table.Classes == nil && row < j.Table.Len(); row++ {
		largest = max(largest, math.Abs(j.Table.Label.Values.At(row)))
	}
	if largest == 0 {
		return 1
	}
	_, exponent := math.Frexp(largest)
	return math.Ldexp(1, exponent-1)
}

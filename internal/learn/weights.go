package learn

import (
	"context"
	"fmt"
	"iter"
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
func (j *Job) weighRows(ctx context.Context) {
	if j.away != nil {
		j.setWeights(j.away.Summary)
		return
	}
	w := data.WeightSummary{Support: make([]float64, len(j.Table.Label.Categories)), Lightest: math.Inf(1), AreWhole: true}
	for o := range j.outcomes(ctx) {
		w.Total, w.AreWhole, w.Lightest = w.Total+o.Weight, w.AreWhole && o.Weight == math.Trunc(o.Weight), min(w.Lightest, o.Weight)
		if j.Table.Classes != nil {
			w.Support[int(o.Actual)] += o.Weight
		}
	}
	j.setWeights(w)
}

func (j *Job) setWeights(w data.WeightSummary) {
	j.support, j.lightest, j.weighing, j.evidence = w.Support, w.Lightest, model.Weighing{Unit: 1}, w.Total
	if rows := float64(j.Table.Len()); !w.AreWhole || w.Total > 1<<53 {
		j.weighing.Unit, j.evidence = w.Total/rows, rows
	}
}

// usualWeight is 1, unless a few rows are so heavy that most weigh far less than the
// mean. It is then twice the mean weight of the lightest 95%, beside the mean of all.
func (j *Job) usualWeight(ctx context.Context) float64 {
	if j.Table.Weights == nil {
		return 1
	}
	// Rows are gathered by the exponent of their weight, as a table on file cannot be sorted by it.
	type gathered struct{ rows, weight float64 }
	byExponent := map[int]gathered{}
	for o := range j.outcomes(ctx) {
		exponent := math.Ilogb(o.Weight)
		byExponent[exponent] = gathered{byExponent[exponent].rows + 1, byExponent[exponent].weight + o.Weight}
	}
	var light gathered
	for _, exponent := range slices.Sorted(maps.Keys(byExponent)) {
		if light.rows < 0.95*float64(j.Table.Len()-1) || light.rows == 0 {
			light = gathered{light.rows + byExponent[exponent].rows, light.weight + byExponent[exponent].weight}
		}
	}
	return min(1, 2*light.weight/light.rows/j.weighing.Unit)
}

// outcomes yields each row's label and weight, in the order of the Rows or the file.
func (j *Job) outcomes(ctx context.Context) iter.Seq[data.Outcome] {
	if j.file != nil {
		return j.file.Outcomes(ctx)
	}
	if j.Table.Space != nil { // only a table without weights is not yet binned
		return func(yield func(data.Outcome) bool) {
			for _, labels := range j.Table.Label.Values.All() {
				for _, label := range labels {
					if !yield(data.Outcome{Actual: label, Weight: 1}) {
						return
					}
				}
			}
		}
	}
	return func(yield func(data.Outcome) bool) {
		for _, row := range j.Rows {
			if !yield(j.Table.Outcome(row)) {
				return
			}
		}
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
	if j.Table.Classes == nil {
		least, most := j.labelRange()
		largest = max(-least, most)
	}
	if largest == 0 {
		return 1
	}
	_, exponent := math.Frexp(largest)
	return math.Ldexp(1, exponent-1)
}

func (j *Job) labelRange() (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, labels := range j.Table.Label.Values.All() {
		least, most = min(least, slices.Min(labels)), max(most, slices.Max(labels))
	}
	return least, most
}

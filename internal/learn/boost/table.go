package boost

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// MostRows leaves a sum of second derivatives enough bits beside the count of its rows.
const MostRows = 1<<28 - 1

// A table is a dataset as boosting reads it. Boosters share one.
type table struct {
	*dataset.Binned
	weighing model.Weighing
	scale    float64 // what labels are divided by

	targets     *spill.Table
	totalWeight float64
	starts      []uint32 // of each feature's cells in a histogram, and then their end
	cells       int
	mostRanked  int // how many errors there is memory to rank at once

	// A row's support is a whole number of units, so that it can be summed with its gradient.
	unitSupport float64
	unitBits    int // that the sum of all units takes
}

// targets are what a loss knows of some rows, apart from their scores.
type targets struct {
	classes  []uint16
	labels   []float64 // divided by the scale
	supports []float64 // as the user weighed the rows; empty for 1
	weights  []float64 // that the loss gives them; empty for 1
	units    []uint32  // of the supports; empty for 1
}

// The columns of a table's targets. The first two are the dataset's own.
const (
	classesColumn = iota
	supportsColumn
	labelsColumn
	weightsColumn
	unitsColumn
	targetColumns
)

// parts are some rows, a block at a time: its targets, and the rows' numbers in it.
type parts = iter.Seq2[*targets, []int32]

func newTable(ctx context.Context, space *spill.Space, rows *dataset.Binned, weighing model.Weighing, scale float64) (*table, error) {
	t := &table{Binned: rows, weighing: weighing, scale: scale, unitSupport: 1, unitBits: bits.Len(uint(rows.Len()))}
	if weights := weighing.ClassWeights; weights != nil && slices.Min(weights) == slices.Max(weights) {
		t.weighing.ClassWeights = nil
	}
	for i := range t.Bins {
		t.starts = append(t.starts, uint32(t.cells))
		t.cells += t.Bins[i].Count + 1
	}
	t.starts = append(t.starts, uint32(t.cells))
	if t.IsWeighted {
		t.chooseUnits(ctx)
	}
	t.fillTargets(ctx, space)
	t.mostRanked = int(space.Memory.Part(int64(16*space.Threads), 1<<30) / weighedBytes)
	return t, rows.PrepareForManyTrees(ctx, space)
}

// chooseUnits shares 64 bits between the units and the second derivatives, which keep 18 or
// more for each row where they can. A unit is a power of two, so counts stay exact.
func (t *table) chooseUnits(ctx context.Context) {
	rowBits, total := t.unitBits, 0.0
	for o := range dataset.Outcomes(ctx, t) {
		total += o.Weight
	}
	t.unitBits = min(32, max(rowBits+2, min(rowBits+20, 46-rowBits)))
	_, exponent := math.Frexp(total)
	t.unitSupport = math.Ldexp(1, exponent-t.unitBits+1)
}

// hasWeights reports whether the loss weighs some rows more than others.
func (t *table) hasWeights() bool { return t.IsWeighted || t.weighing.ClassWeights != nil }

func (t *table) fillTargets(ctx context.Context, space *spill.Space) {
	t.targets = t.Outcomes().With(space.NewTable(t.Len(), spill.WidthIf(t.IsRegression(), 8), spill.WidthIf(t.hasWeights(), 8), spill.WidthIf(t.IsWeighted, 4)))
	for b := range t.targets.All(ctx, classesColumn, supportsColumn) {
		own := t.targetsOf(b, 0)
		for row := range own.labels {
			own.labels[row] = spill.Column[float64](b, classesColumn)[row] / t.scale
		}
		for row := range own.weights {
			own.weights[row] = own.support(int32(row)) / t.weighing.Unit
			if t.weighing.ClassWeights != nil {
				own.weights[row] *= t.weighing.ClassWeights[own.classes[row]]
			}
		}
		for row := range own.units {
			own.units[row] = max(1, uint32(math.Round(own.supports[row]/t.unitSupport)))
		}
		for row := range int32(b.Len) {
			t.totalWeight += own.weight(row)
		}
		t.targets.Write(b, labelsColumn, weightsColumn, unitsColumn)
	}
}

// targetsOf views a block that has the targets from that column on.
func (t *table) targetsOf(b *spill.Block, first int) targets {
	own := targets{
		labels: spill.Column[float64](b, first+labelsColumn), supports: spill.Column[float64](b, first+supportsColumn),
		weights: spill.Column[float64](b, first+weightsColumn), units: spill.Column[uint32](b, first+unitsColumn),
	}
	if !t.IsRegression() {
		own.classes = spill.Column[uint16](b, first+classesColumn)
	}
	return own
}

// all is every row, in order.
func (t *table) all(ctx context.Context) parts {
	return func(yield func(*targets, []int32) bool) {
		var b spill.Block
		numbers := ints.UpTo(int32(min(blockRows, t.targets.BlockRows())))
		for first, rows := range spill.Spans(ctx, 0, t.Len(), len(numbers)) {
			t.targets.Read(&b, first, rows)
			if !yield(new(t.targetsOf(&b, 0)), numbers[:rows]) {
				return
			}
		}
	}
}

// outcome is a row's label and support.
func (t *table) outcome(of *targets, row int32) schema.Outcome {
	if t.IsRegression() {
		return schema.Outcome{Actual: of.labels[row] * t.scale, Weight: of.support(row)}
	}
	return schema.Outcome{Actual: float64(of.classes[row]), Weight: of.support(row)}
}

func (t *targets) weight(row int32) float64  { return atOr1(t.weights, row) }
func (t *targets) support(row int32) float64 { return atOr1(t.supports, row) }

func atOr1[T float64 | uint32](column []T, row int32) T {
	if len(column) == 0 {
		return 1
	}
	return column[row]
}

// startingAt is the targets from one row on.
func (t *targets) startingAt(row int) targets {
	return targets{from(t.classes, row), from(t.labels, row), from(t.supports, row), from(t.weights, row), from(t.units, row)}
}

func from[T any](column []T, row int) []T { return column[min(row, len(column)):] }

// appendRows copies some rows of other targets.
func (t *targets) appendRows(from *targets, rows []int32) {
	t.classes = appendAt(t.classes, from.classes, rows)
	t.labels = appendAt(t.labels, from.labels, rows)
	t.supports = appendAt(t.supports, from.supports, rows)
	t.weights = appendAt(t.weights, from.weights, rows)
	t.units = appendAt(t.units, from.units, rows)
}

// appendAt appends some rows of a column, unless that is absent.
func appendAt[T any](to, column []T, rows []int32) []T {
	for i := 0; len(column) > 0 && i < len(rows); i++ {
		to = append(to, column[rows[i]])
	}
	return to
}

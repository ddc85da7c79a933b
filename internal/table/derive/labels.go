package derive

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Labels are those of the rows that a deriver is fitted to. The rows are in an order that
// their content decides, so every sum has the same bits however the source was ordered.
type Labels struct {
	Label           *schema.Feature
	Values, Weights *spill.Numbers // Weights is nil if every row weighs 1
	Groups          *spill.Numbers // nil unless the rows come in groups
	Unit, Scale     float64        // see dataset.Facts
	// LeastRows, if set, is how many rows a word must have to be kept. No part of an address or a long number is kept then.
	LeastRows int

	// A row's statistics and scores come from the other folds, or in time from the earlier ones.
	Folds     *spill.Numbers // of each row, from 0
	FoldCount int
	IsInTime  bool

	Space     *spill.Space
	NewColumn func() *spill.Numbers // for a derived feature of the rows

	targets []target
}

// MostFolds is how many folds the rows are parted into, if they have so many groups or times.
const MostFolds = 10

// mostTargets is how many classes get statistics and scores of their own: the commonest.
const mostTargets = 20

// A target is a number to predict: the scaled label, or 1 for one class and 0 for the others.
type target struct {
	class          int // or isNumber
	mean, variance float64
}

const isNumber = -1

// A labelled row is one of the Labels, and its cell of some column.
type labelled struct {
	cell, label, weight float64
	fold                int
}

// rows yields every row with its cell, in order. A weight of 1 is one row of evidence.
func (l *Labels) rows(cells *spill.Numbers) iter.Seq[labelled] {
	return func(yield func(labelled) bool) {
		for chunk := range spill.Zip(cells, l.Values, l.Folds, l.Weights) {
			for i, cell := range chunk[0] {
				row := labelled{cell: cell, label: chunk[1][i], weight: 1, fold: int(chunk[2][i])}
				if l.Weights != nil {
					row.weight = chunk[3][i] / l.Unit
				}
				if !yield(row) {
					return
				}
			}
		}
	}
}

// wordsToKeep is a text as words are chosen from it.
func (l *Labels) wordsToKeep(c Case, cell *value.Value, scratch []byte) []byte {
	text := c.textOf(cell, scratch)
	if l.LeastRows > 0 {
		return private.BlankContacts(text)
	}
	return text
}

// leastRows is at least two, as the word of one row predicts no other.
func (l *Labels) leastRows() int { return max(2, l.LeastRows) }

// informs reports whether the labels of one fold may be seen from another.
func (l *Labels) informs(fold, seenFrom int) bool {
	return fold < seenFrom || fold > seenFrom && !l.IsInTime
}

// deviation is how far a label puts a target from its mean.
func (l *Labels) deviation(t *target, label float64) float64 {
	switch t.class {
	case isNumber:
		return label/l.Scale - t.mean
	case int(label):
		return 1 - t.mean
	}
	return -t.mean
}

// FindTargets must be called before anything is fitted. Of two classes only the second
// is a target, as the first is its complement.
func (l *Labels) FindTargets(support []float64) {
	classes := ints.UpTo(len(support))
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(support[b], support[a]) })
	switch len(support) {
	case 0:
		classes = []int{isNumber}
	case 2:
		classes = []int{1}
	}
	for _, class := range slices.Sorted(slices.Values(classes[:min(len(classes), mostTargets)])) {
		t, total := target{class: class}, 0.0
		for row := range l.rows(l.Values) { // Welford's update
			total += row.weight
			before := l.deviation(&t, row.label)
			t.mean += before * (row.weight / total)
			t.variance += row.weight * before * l.deviation(&t, row.label)
		}
		t.variance /= total
		if t.variance > 0 {
			l.targets = append(l.targets, t)
		}
	}
}

// Targets is how many statistics or scores a column can have, beside its count.
func (l *Labels) Targets() int { return len(l.targets) }

// inLabelUnits is what a deviation from a target's mean predicts.
func (l *Labels) inLabelUnits(t *target, deviation float64) float64 {
	return max(-math.MaxFloat64, min((t.mean+deviation)*l.Scale, math.MaxFloat64))
}

// className is what a target is called in the name of a feature. It is "" for a number.
func (l *Labels) className(t *target) string {
	if t.class == isNumber {
		return ""
	}
	return cmp.Or(l.Label.CategoryNames()[t.class], "''")
}

// significantZ is a z-score that luck all but never reaches.
const significantZ = 4

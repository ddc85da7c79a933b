package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A line is the bins of a term that have the same points: neighbouring ones of a number, or any categories.
type line struct {
	bins           []int
	score, support float64
}

// lines lists the lines of a column in the order in which they are read: numbers ascending, and categories by their points. NULL has the last, or joins another.
func (f *fitting) lines(t *term) (lines []line) {
	null, order := len(t.scores)-1, ints.UpTo(len(t.scores)-1)
	if f.isCategory(t.feature) {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t.scores[a], t.scores[b]) })
	}
	for _, bin := range append(order, null) {
		at := len(lines) - 1
		if bin == null {
			at = slices.IndexFunc(lines, func(l line) bool { return l.score == t.scores[null] })
		}
		if at < 0 || lines[at].score != t.scores[bin] && (t.supports[bin] > 0 || bin == null || f.isCategory(t.feature)) {
			at, lines = len(lines), append(lines, line{score: t.scores[bin]})
		}
		lines[at].bins, lines[at].support = append(lines[at].bins, bin), lines[at].support+t.supports[bin]
	}
	return lines
}

// tree parts one line from the rest at each split, so that its leaves are in the order of the lines.
func (f *fitting) tree(ctx context.Context, t *term) (tree model.Tree) {
	var when model.Condition
	parent := int32(model.None)
	add := func(feature int, when model.Condition, l line) {
		// A stored leaf needs some support, even where only an unknown value would take it.
		support := max(l.support, f.Rows.Lightest*1e-9)
		tree = append(tree, model.Node{Parent: parent, Feature: int32(feature), When: when, Value: l.score, Support: support})
	}
	split := func(first *test, l line) {
		add(first.feature, when, line{})
		parent = int32(len(tree) - 1)
		own, rest := f.conditions(first)
		add(model.None, own, l)
		when = rest
	}
	var last line
	if t.pair == nil {
		lines := f.lines(t)
		passed := &test{t.feature, make([]bool, len(t.scores))}
		for _, l := range lines[:len(lines)-1] {
			for _, bin := range l.bins {
				passed.has[bin] = true
			}
			split(passed, l)
		}
		last = lines[len(lines)-1]
	} else if last = (line{score: t.scores[2], support: t.supports[2]}); last.score != 0 {
		split(f.withUnknowns(ctx, t.pair.within.opposite()), line{support: t.supports[0]})
		split(f.withUnknowns(ctx, t.pair.opposite()), line{support: t.supports[1]})
	}
	add(model.None, when, last)
	tree = inStoredOrder(tree)
	tree.SumUp()
	return tree
}

// withUnknowns adds to a test the categories and the NULL that no row had, so that they get no points from a pair.
func (f *fitting) withUnknowns(ctx context.Context, t *test) *test {
	counts := f.rows.RowsPerBin(ctx, t.feature)
	for bin, count := range counts {
		t.has[bin] = t.has[bin] || count == 0 && (f.isCategory(t.feature) || bin == len(counts)-1)
	}
	return t
}

// conditions returns those of the values that pass a test, and of all others.
func (f *fitting) conditions(t *test) (passing, others model.Condition) {
	null := len(t.has) - 1
	switch change := slices.Index(t.has[:null], !t.has[0]); {
	case f.isCategory(t.feature):
		for code, has := range t.has[:null] {
			if has {
				passing.Codes = append(passing.Codes, int32(code))
			} else {
				others.Codes = append(others.Codes, int32(code))
			}
		}
	case change < 0:
		passing = model.Between(math.Inf(-1), math.Inf(1))
	default:
		cut, _ := f.threshold(t.feature, change-1)
		passing, others = model.Sides(cut)
	}
	if !t.has[0] && !f.isCategory(t.feature) {
		passing, others = others, passing
	}
	passing.Null, others.Null = t.has[null], !t.has[null]
	return passing, others
}

// inStoredOrder puts the lower numbers first in each split, as the format has them.
func inStoredOrder(t model.Tree) (ordered model.Tree) {
	t.Link()
	var add func(node int, parent int32)
	add = func(node int, parent int32) {
		n := t[node]
		n.Parent, parent = parent, int32(len(ordered))
		if ordered = append(ordered, n); !n.IsLeaf() {
			first, second := node+1, int(t[node+1].End)
			if t[second].When.HasNumbers() && !t[second].When.HasLow() {
				first, second = second, first
			}
			add(first, parent)
			add(second, parent)
		}
	}
	add(0, model.None)
	ordered.Link()
	return ordered
}

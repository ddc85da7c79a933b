package explain

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Let each feature be known with the chance t. A row then reaches a leaf with a
// chance that has one factor for each feature on the path:
//
//	(1 − t)·share + t·follows
//
// where share is the part of the training rows that took the path's branches on
// that feature, and follows is 1 if this row takes them all and else 0. A Shapley
// value is what knowing the feature changes, integrated over t from 0 to 1. The
// integrand is a polynomial, so a few values of t give it exactly. One walk serves
// all features: the product of the factors goes down, and the sum of the leaves'
// answers times their products comes up. This is TreeSHAP (Lundberg and others,
// 2020), in time linear in the nodes as Yu and others have it (2022).
//
// A walk takes several rows at once, which share what is worked out for a branch.
type walk struct {
	ctx    context.Context
	tree   model.Tree
	answer func(*model.Node) float64
	quadrature

	rows, contributions [][]float64

	// For each feature, what the path so far says of it.
	share   []float64
	follows []bool // of each row

	levels []*level // scratch for each depth
}

// A level holds a node's numbers: for each row, one for each point of the quadrature.
type level struct {
	product, sum []float64

	// For the branches below the node:
	values           []float64 // of its feature
	followed, placed []bool    // the row followed that feature so far; it has found its branch
	factors, slopes  []float64 // for the rows that leave the path at a branch, then for those that follow it
}

func (w *walk) level(depth int) *level {
	if depth == len(w.levels) {
		w.levels = append(w.levels, &level{})
	}
	l, rows, points := w.levels[depth], len(w.rows), len(w.points)
	if len(l.values) != rows || len(l.product) != rows*points {
		l.product, l.sum, l.values = resized(l.product, rows*points), resized(l.sum, rows*points), resized(l.values, rows)
		l.followed, l.placed = resized(l.followed, rows), resized(l.placed, rows)
		l.factors, l.slopes = resized(l.factors, 2*points), resized(l.slopes, 2*points)
	}
	return l
}

func resized[T any](list []T, n int) []T { return slices.Grow(list[:0], n)[:n] }

func newWalk(ctx context.Context, rows, contributions [][]float64) *walk {
	features := len(rows[0])
	return &walk{
		ctx: ctx, rows: rows, contributions: contributions,
		share: slices.Repeat([]float64{1}, features), follows: slices.Repeat([]bool{true}, features*len(rows)),
	}
}

// add adds one tree's Shapley values to the contributions.
func (w *walk) add(t model.Tree, q quadrature, answer func(*model.Node) float64) {
	w.tree, w.quadrature, w.answer = t, q, answer
	if t[0].IsLeaf() {
		return
	}
	root := w.level(0)
	for i := range root.product {
		root.product[i] = 1
	}
	w.visit(0, 0)
}

// visit turns an inner node's products into its sums.
func (w *walk) visit(node, depth int) {
	const worthACheck = 1 << 8
	if int(w.tree[node].End)-node > worthACheck && w.ctx.Err() != nil {
		return
	}
	feature, here, below := int(w.tree[node].Feature), w.levels[depth], w.level(depth+1)
	follows, share := w.follows[feature*len(w.rows):][:len(w.rows)], w.share[feature]
	copy(here.followed, follows)
	clear(here.placed)
	clear(here.sum)
	for r, row := range w.rows {
		here.values[r] = row[feature]
	}
	support := branchSupport(w.tree, node)
	for child := range w.tree.Children(node) {
		n := &w.tree[child]
		part := n.Support / support
		here.route(&n.When, follows)
		here.prepare(w.quadrature, share, share*part)
		if n.IsLeaf() {
			w.addLeaf(here, feature, follows, part, w.answer(n))
			continue
		}
		w.share[feature] = share * part
		here.descend(below, follows, part)
		w.visit(child, depth+1)
		w.ascend(here, below, feature, follows)
	}

	// A row without a branch stops here, as if at a leaf that no training row reached.
	for r := range follows {
		follows[r] = here.followed[r] && !here.placed[r]
	}
	if slices.Contains(follows, true) {
		here.prepare(w.quadrature, share, 0)
		w.addLeaf(here, feature, follows, 0, w.answer(&w.tree[node]))
	}
	copy(follows, here.followed)
	w.share[feature] = share
}

// branchSupport is the node's own, but for rounding. It is never 0.
func branchSupport(t model.Tree, node int) (support float64) {
	for child := range t.Children(node) {
		support += t[child].Support
	}
	return max(support, math.SmallestNonzeroFloat64)
}

// route says which rows still follow the path after a branch.
func (l *level) route(when *model.Condition, follows []bool) {
	for r, x := range l.values {
		holds := when.Low < x && x <= when.High
		if x != x || len(when.Codes) > 0 {
			holds = when.Holds(x)
		}
		follows[r], l.placed[r] = holds && l.followed[r], holds || l.placed[r]
	}
}

// prepare works out a branch that narrows its feature's share. A factor replaces
// the feature's old one in the product, and a slope does the same for its effect.
func (l *level) prepare(q quadrature, before, after float64) {
	n := len(q.points)
	for i, t := range q.points {
		old, left, followed := (1-t)*before+t, (1-t)*after, (1-t)*after+t
		l.factors[i], l.factors[n+i] = left/old, followed/old
		l.slopes[i], l.slopes[n+i] = q.weights[i]*(-1/(1-t)-(1-before)/old), q.weights[i]*((1-after)/followed-(1-before)/old)
	}
}

// offset is where a row's factors and slopes start.
func offset(follows bool, points int) int {
	if follows {
		return points
	}
	return 0
}

func (l *level) descend(below *level, follows []bool, part float64) {
	n := len(l.factors) / 2
	for r := range follows {
		from, to, factors := l.product[r*n:][:n], below.product[r*n:][:n], l.factors[offset(follows[r], n):][:n]
		if l.followed[r] {
			for i := range from {
				to[i] = from[i] * factors[i]
			}
			continue
		}
		for i := range from {
			to[i] = from[i] * part
		}
	}
}

func (w *walk) ascend(here, below *level, feature int, follows []bool) {
	n := len(w.points)
	for r := range follows {
		from, to, slopes := below.sum[r*n:][:n], here.sum[r*n:][:n], here.slopes[offset(follows[r], n):][:n]
		effect := 0.0
		for i, sum := range from {
			to[i], effect = to[i]+sum, effect+sum*slopes[i]
		}
		if here.followed[r] {
			w.contributions[r][feature] += effect
		}
	}
}

// addLeaf is descend and ascend in one pass.
func (w *walk) addLeaf(here *level, feature int, follows []bool, part, answer float64) {
	n := len(w.points)
	for r := range follows {
		products, sums := here.product[r*n:][:n], here.sum[r*n:][:n]
		if !here.followed[r] {
			for i, product := range products {
				sums[i] += product * (part * answer)
			}
			continue
		}
		factors, slopes, effect := here.factors[offset(follows[r], n):][:n], here.slopes[offset(follows[r], n):][:n], 0.0
		for i, product := range products {
			sum := product * factors[i] * answer
			sums[i], effect = sums[i]+sum, effect+sum*slopes[i]
		}
		w.contributions[r][feature] += effect
	}
}

package id3

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

// A working is one test worked out as in a textbook. An impurity is entropy in
// bits, or variance for a regression.
type working struct {
	before, after, gain float64
	supports            []float64 // of each branch
	impurities          []float64
	rows                [][]int32
}

// newStump is a tree of one test, on feature 0.
func newStump(branches []tree.Condition) tree.Tree {
	stump := tree.Tree{{Parent: tree.None, Feature: tree.None}}
	for _, when := range branches {
		stump[0].Feature = 0
		stump = append(stump, tree.Node{Feature: tree.None, When: when})
	}
	stump.Link()
	return stump
}

// workOut divides rows by a stump on column. Rows that have no branch stay
// together, as one more branch that is not listed.
func (l *learner) workOut(rows []int32, column *data.Column, stump tree.Tree) working {
	byNode, router, x := make([][]int32, len(stump)), tree.NewRouter(stump), []float64{0}
	for _, row := range rows {
		x[0] = column.Values.At(int(row))
		node := router.Reach(x)
		byNode[node] = append(byNode[node], row)
	}
	w, counts := working{rows: byNode[1:]}, make([]float64, len(l.table.Label.Categories))
	total, before := l.impurity(rows, counts)
	var after info.Sum
	for node, rows := range byNode {
		support, impurity := l.impurity(rows, counts)
		if after.Add(support / total * impurity); node > 0 {
			w.supports, w.impurities = append(w.supports, support), append(w.impurities, impurity)
		}
	}
	w.before, w.after = before, after.Value()
	w.gain = info.Gain(w.before, w.after) * l.labelScale * l.labelScale
	return w
}

// impurity gives the support of rows, and their entropy or scaled variance.
func (l *learner) impurity(rows []int32, counts []float64) (support, impurity float64) {
	if len(rows) == 0 {
		return 0, 0
	}
	if l.table.Classes != nil {
		clear(counts)
		for _, row := range rows {
			counts[l.table.Classes[row]] += l.table.Weight(int(row))
		}
		return info.Total(counts), info.Entropy(counts)
	}
	label := func(row int32) float64 { return l.table.Label.Values.At(int(row)) / l.labelScale }
	origin, mean := label(rows[0]), 0.0
	for _, row := range rows {
		support += l.table.Weight(int(row))
	}
	for _, row := range rows {
		mean += l.table.Weight(int(row)) / support * (label(row) - origin)
	}
	for _, row := range rows {
		impurity += l.table.Weight(int(row)) / support * math.Pow(label(row)-origin-mean, 2)
	}
	return support, impurity
}

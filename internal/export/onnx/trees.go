package onnx

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/fork"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// The operator TreeEnsembleRegressor compares doubles, but answers in 4-byte floats. So each tree
// answers with the number of its leaf, which a float holds exactly, and the leaves' answers are looked up.

// An ensemble is that operator's attributes: lists with an item for each node, or for each leaf.
type ensemble struct {
	*writer
	answerOf func(*model.Node) []float64

	treeIDs, nodeIDs, features, trueIDs, falseIDs, nanIsTrue []int64
	modes                                                    []string
	thresholds                                               []float64

	leafTreeIDs, leafNodeIDs []int64
	leafNumbers              []float32
	answers                  []float64

	treeID int64
	tree   model.Tree
	first  int // of that tree's nodes
}

// sum adds up some trees' answers, to a matrix with a row for each row. A few trees at a time keep its memory small.
func (w *writer) sum(trees []model.Tree, answerOf func(*model.Node) []float64) (total string) {
	const mostTrees, mostLeaves = 64, 1 << 20
	for len(trees) > 0 && len(w.body) <= model.MaxSize {
		e := &ensemble{writer: w, answerOf: answerOf}
		for ; len(trees) > 0 && e.treeID < mostTrees && len(e.leafNumbers) < mostLeaves; trees, e.treeID = trees[1:], e.treeID+1 {
			e.tree, e.first = trees[0], len(e.modes)
			e.addSubtree(0)
		}
		if part := e.finish(); total == "" {
			total = part
		} else {
			total = w.op("Add", total, part)
		}
	}
	return total
}

func (e *ensemble) finish() string {
	leaves := e.with(machineLearning+":TreeEnsembleRegressor", e.matrix, intAttribute("n_targets", e.treeID),
		intsAttribute("nodes_treeids", e.treeIDs), intsAttribute("nodes_nodeids", e.nodeIDs), textsAttribute("nodes_modes", e.modes),
		intsAttribute("nodes_featureids", e.features), tensorAttribute("nodes_values_as_tensor", doubleTensor(e.thresholds, len(e.thresholds))),
		intsAttribute("nodes_truenodeids", e.trueIDs), intsAttribute("nodes_falsenodeids", e.falseIDs), intsAttribute("nodes_missing_value_tracks_true", e.nanIsTrue),
		intsAttribute("target_treeids", e.leafTreeIDs), intsAttribute("target_nodeids", e.leafNodeIDs), intsAttribute("target_ids", e.leafTreeIDs),
		floatsAttribute("target_weights", e.leafNumbers))
	answers := e.constant(doubleTensor(e.answers, len(e.leafNumbers), len(e.answers)/len(e.leafNumbers)))
	return e.node(e.newName(), "ReduceSum", []string{e.op("Gather", answers, e.cast(leaves, int64s)), e.constant(intTensor(1))}, intAttribute("keepdims", 0))
}

// addNode gives its place in the lists. Its branches are yet to be set.
func (e *ensemble) addNode(mode string, feature int, threshold float64) int {
	e.treeIDs, e.nodeIDs = append(e.treeIDs, e.treeID), append(e.nodeIDs, int64(len(e.modes)-e.first))
	e.modes, e.features, e.thresholds = append(e.modes, mode), append(e.features, int64(feature)), append(e.thresholds, threshold)
	e.trueIDs, e.falseIDs, e.nanIsTrue = append(e.trueIDs, 0), append(e.falseIDs, 0), append(e.nanIsTrue, 0)
	return len(e.modes) - 1
}

// addLeaf answers as one of our nodes does. Like the others below, it gives the id of what it adds.
func (e *ensemble) addLeaf(node int) int64 {
	id := e.nodeIDs[e.addNode("LEAF", 0, 0)]
	e.leafTreeIDs, e.leafNodeIDs = append(e.leafTreeIDs, e.treeID), append(e.leafNodeIDs, id)
	e.leafNumbers, e.answers = append(e.leafNumbers, float32(len(e.leafNumbers))), append(e.answers, e.answerOf(&e.tree[node])...)
	return id
}

func (e *ensemble) addSubtree(node int) int64 {
	n := &e.tree[node]
	if n.IsLeaf() {
		return e.addLeaf(node)
	} else if e.Features[n.Feature].Kind == schema.Categorical {
		return e.addGroups(node)
	}
	spans, null := fork.OfNumber(e.tree, node)
	nullSpan := slices.IndexFunc(spans, func(s fork.Span) bool { return s.To == null })
	if nullSpan < 0 { // no comparison holds for NaN, so it passes the last number
		spans, nullSpan = append(spans, fork.Span{High: math.NaN(), To: null}), len(spans)
	}
	exit := func(to int) int64 { return e.addExit(node, to) }
	return fork.Search(spans, exit, func(threshold float64, atMost, above func() int64) int64 {
		at := e.addNode("BRANCH_LEQ", e.places[int(n.Feature)], threshold)
		e.nanIsTrue[at] = value.Bool(spans[nullSpan].High <= threshold).Int()
		falseID, trueID := above(), atMost()
		e.trueIDs[at], e.falseIDs[at] = trueID, falseID
		return e.nodeIDs[at]
	})
}

// addExit is what lies behind a split, for the rows that go to some node.
func (e *ensemble) addExit(split, to int) int64 {
	if to == split {
		return e.addLeaf(split)
	}
	return e.addSubtree(to)
}

// addGroups is a chain of tests for one code each. The codes of the commonest branch pass them all.
func (e *ensemble) addGroups(node int) int64 {
	nodes := fork.OfCategory(e.Model, e.tree, node)
	usual, start := fork.Commonest(nodes), len(e.modes)
	var exits []int
	for code, to := range nodes {
		if to != usual {
			at := e.addNode("BRANCH_EQ", e.places[int(e.tree[node].Feature)], float64(firstCode+code))
			e.falseIDs[at], exits = e.nodeIDs[at]+1, append(exits, to)
		}
	}
	// ONNX Runtime loads a chain by recursion, and overflows its stack on a long one.
	const longestChain = 5000
	if len(exits) > longestChain {
		e.err = fmt.Errorf(`a split names over %d categories of %s, which ONNX Runtime cannot load; train a forest or a boosted model, which use their statistics`,
			longestChain, suggest.Quote(e.Features[e.tree[node].Feature].Name))
	}
	e.addExit(node, usual)
	ids := map[int]int64{}
	for i, to := range exits {
		if _, isAdded := ids[to]; !isAdded {
			ids[to] = e.addExit(node, to)
		}
		e.trueIDs[start+i] = ids[to]
	}
	return e.nodeIDs[start]
}

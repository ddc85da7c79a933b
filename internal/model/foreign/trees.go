package foreign

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// buildAll deals out the trees so that each round has one for every score.
func (b *builder) buildAll() (trees []model.Tree, err error) {
	for _, own := range b.trees {
		if len(own) != len(b.trees[0]) {
			return nil, damaged("its classes have different numbers of trees")
		}
	}
	if len(b.trees[0]) == 0 {
		return nil, errors.New("the model has no trees; train it for at least one round")
	}
	if slices.ContainsFunc(b.start, func(x float64) bool { return !isSane(x) }) {
		return nil, damaged("its base score is impossible")
	}
	for round := range b.trees[0] {
		for _, own := range b.trees {
			w := treeBuilder{builder: b, from: own[round], isTaken: make([]bool, len(own[round]))}
			if err := w.add(0, model.Node{Parent: model.None}, 0); err != nil {
				return nil, err
			}
			w.tree.Link()
			w.tree.SumUp()
			for i := range w.tree { // from the gain of all its rows to that of one
				w.tree[i].Gain = min(w.tree[i].Gain/w.tree[i].Support, math.MaxFloat32)
			}
			trees = append(trees, w.tree)
		}
	}
	return trees, nil
}

type treeBuilder struct {
	*builder
	from    tree
	isTaken []bool
	tree    model.Tree
}

// add appends a subtree, whose root has its parent and its condition already.
func (w *treeBuilder) add(at int, ours model.Node, depth int) error {
	if uint(at) >= uint(len(w.from)) || w.isTaken[at] {
		return damaged("its nodes do not form a tree")
	} else if depth > mostDepth {
		return fmt.Errorf("a tree is more than %d deep, which is the limit", mostDepth)
	}
	w.isTaken[at] = true
	n, place := &w.from[at], len(w.tree)
	if !isSane(n.value) || !(math.Abs(n.weight) <= math.MaxFloat32) || !isSane(n.gain) || math.IsNaN(n.atMost) {
		return damaged("a node has an impossible number")
	}
	if n.isLeaf {
		const leastSupport = 1e-16 // as a share of a leaf's parent must be defined
		ours.Feature, ours.Value, ours.Support = model.None, n.value, max(n.weight, leastSupport)
		w.tree = append(w.tree, ours)
		return nil
	}
	branches, err := w.conditions(n)
	if err != nil {
		return err
	}
	for i, when := range branches {
		if when.IsEmpty() { // every value takes the other branch
			return w.add(n.children[1-i], ours, depth+1)
		}
	}
	ours.Feature, ours.Gain = int32(n.column), max(0, n.gain)
	w.tree = append(w.tree, ours)
	for i, when := range branches {
		if err := w.add(n.children[i], model.Node{Parent: int32(place), When: when}, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) conditions(n *node) (branches [2]model.Condition, err error) {
	branches[n.nullTo].Null = true
	if b.features[n.column].Kind != schema.Categorical {
		const digits = 6 // which is about what a 4-byte float has
		t := max(-math.MaxFloat64, min(n.atMost, math.MaxFloat64)) + 0
		branches[0].Low, branches[0].High, branches[0].Digits = math.Inf(-1), t, digits
		branches[1].Low, branches[1].High, branches[1].Digits = t, math.Inf(1), digits
		return branches, nil
	}
	b.allCodes += len(b.theirCodes[n.column])
	if b.allCodes > mostCodes {
		return branches, tooMany("categories in its splits", mostCodes)
	}
	slices.Sort(n.codes)
	for ours, theirs := range b.theirCodes[n.column] {
		_, isNamed := slices.BinarySearch(n.codes, theirs)
		branch := 1 - n.codesTo
		switch {
		case b.isMissing(theirs):
			branch = n.nullTo
		case !n.isGroup && float64(theirs) <= n.atMost: // ordered categories are compared by their codes
			branch = 0
		case !n.isGroup:
			branch = 1
		case isNamed:
			branch = n.codesTo
		}
		branches[branch].Codes = append(branches[branch].Codes, int32(ours))
	}
	return branches, nil
}

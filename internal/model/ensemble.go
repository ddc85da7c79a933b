package model

import "fmt"

// An Ensemble is trees, in either of their forms, and how they make one answer.
type Ensemble[T any] struct {
	Trees []T
	Kind  Kind
}

// A Kind is a way to make one answer of trees: [OneTree], [Forest], [Boosted] or [Scorecard]. Packages
// predict and sqlgen each have a type for every kind, which does or spells its arithmetic.
type Kind interface {
	// Name is what messages call a model of this kind.
	Name() string
	// HasValues reports whether the nodes answer with their Value, and not with classes.
	HasValues(h *Header) bool
	// KnowsLabels reports whether the nodes have their rows' classes, or their mean and spread.
	KnowsLabels() bool
	// ReadUnknowns changes the values of some features that the trees have no branch for, if the kind has a rule for those.
	ReadUnknowns(h *Header, features []int, row []float64)
	// Addends says which of that many trees add up to one class's answer, or to the number.
	Addends(trees, class int) Addends
	// TellsRowsApart reports whether a tree gives some rows another answer than others.
	TellsRowsApart(t Tree) bool

	shown(m *Model, number int) (*Model, Tree)
	// gain is a split's gain for each row of its whole tree.
	gain(h *Header, t Tree, node int) float64
	// importanceWeight is how much a tree with that total gain counts in Importance, and what its gains are divided by there.
	importanceWeight(treeGain float64) (weight, divisor float64)
	describe(s *Summary)
	code() int // as it is stored
}

// Addends are every Stride-th tree from First on. Their answers times Factor, and Start, add up.
type Addends struct {
	First, Stride int
	Start, Factor float64
}

// IsSingle reports whether the model is one tree, so that a row ends at one node.
func (e *Ensemble[T]) IsSingle() bool {
	_, isSingle := e.Kind.(OneTree)
	return isSingle
}

// Single is the only tree, or an error if the model is an ensemble.
func (e *Ensemble[T]) Single() (tree T, err error) {
	if !e.IsSingle() {
		return tree, fmt.Errorf(`this is for single trees, and the model is a %s of %d; see one with tree_nodes or the drawing option "tree", or train with another "algorithm"`,
			e.Kind.Name(), len(e.Trees))
	}
	return e.Trees[0], nil
}

// Shown is one of the trees as people see it, and the model to read it by.
func (m *Model) Shown(number int) (*Model, Tree) { return m.Kind.shown(m, number) }

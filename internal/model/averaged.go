package model

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// OneTree is a single decision tree.
type OneTree struct{ averaged }

// A Forest averages the shares of classes, or the means, that its trees give.
type Forest struct{ averaged }

func (OneTree) Name() string      { return "single tree" }
func (OneTree) code() int         { return 0 }
func (OneTree) describe(*Summary) {}

func (Forest) Name() string        { return "forest" }
func (Forest) code() int           { return 1 }
func (Forest) describe(s *Summary) { s.OOBScore = &value.Value{} }

// averaged trees each predict the label. A row whose value has no branch stops at that split.
type averaged struct{}

func (averaged) HasValues(h *Header) bool                  { return h.IsRegression() }
func (averaged) KnowsLabels() bool                         { return true }
func (averaged) ReadUnknowns(*Header, []int, []float64)    {}
func (averaged) TellsRowsApart(t Tree) bool                { return len(t) > 1 }
func (averaged) shown(m *Model, number int) (*Model, Tree) { return m, m.Trees[number] }

func (averaged) Addends(trees, _ int) Addends { return Addends{Stride: 1, Factor: 1 / float64(trees)} }

func (averaged) gain(h *Header, t Tree, node int) float64 {
	return t[node].Gain * (t[node].Weight(h.ClassWeights) / t[0].Weight(h.ClassWeights))
}

// importanceWeight is the same for every tree.
func (averaged) importanceWeight(treeGain float64) (weight, divisor float64) { return 1, treeGain }

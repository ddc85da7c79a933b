package model

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Boosted trees add up to scores: one for each class, or just one for a number or for the later
// of two classes. Tree i adds the Value of a row's leaf to score i mod len(Start).
type Boosted struct {
	Start []float64
	Link  Link
}

// AsBoosted returns the boosted trees of a kind that has them.
func AsBoosted(kind Kind) (_ Boosted, isBoosted bool) {
	if b, isBoosted := kind.(interface{ boosted() Boosted }); isBoosted {
		return b.boosted(), true
	}
	return Boosted{}, false
}

func (b Boosted) boosted() Boosted { return b }

func (Boosted) Name() string           { return "boosted ensemble" }
func (Boosted) HasValues(*Header) bool { return true }
func (Boosted) KnowsLabels() bool      { return false }
func (Boosted) code() int              { return 2 }
func (b Boosted) describe(s *Summary)  { s.Rounds = s.Trees / len(b.Start) }

// ReadUnknowns makes NULL of a new category where none stands for all others, as a boosted row must reach a leaf.
func (Boosted) ReadUnknowns(h *Header, features []int, row []float64) {
	for _, feature := range features {
		if row[feature] == schema.Unseen && h.Features[feature].Kind == schema.Categorical {
			row[feature] = math.NaN()
		}
	}
}

// UsualAnswer is a boosted model's number, or each class's probability, when each tree adds its root's value.
func (m *Model) UsualAnswer() []float64 {
	b, _ := AsBoosted(m.Kind)
	scores, answer := slices.Clone(b.Start), make([]float64, max(1, len(m.Label.Categories)))
	for i, t := range m.Trees {
		scores[i%len(scores)] += t[0].Value
	}
	b.Link.Apply(scores, answer)
	return answer
}

func (b Boosted) Addends(_, class int) Addends {
	switch {
	case b.Link == Softmax:
		return Addends{First: class, Stride: len(b.Start), Start: b.Start[class], Factor: 1}
	case b.Link == Logit && class == 0:
		return Addends{Stride: 1, Start: -b.Start[0], Factor: -1}
	}
	return Addends{Stride: 1, Start: b.Start[0], Factor: 1}
}

func (Boosted) TellsRowsApart(t Tree) bool {
	last := t[len(t)-1].Value // in preorder, that is a leaf
	return slices.ContainsFunc(t, func(n Node) bool { return n.IsLeaf() && n.Value != last })
}

// shown is a regression on the tree's score, whatever the label is.
func (b Boosted) shown(m *Model, number int) (*Model, Tree) {
	name := m.Label.Name
	if m.Forecast != nil {
		name += " beside its series' past, in units of the series' scale"
	}
	switch b.Link {
	case Log:
		name = "log of " + name
	case Logit:
		name = "log-odds of " + name + " = " + m.Label.Categories[1].String()
	case Softmax:
		name = "score of " + name + " = " + m.Label.Categories[number%len(b.Start)].String()
	}
	return &Model{&Header{Label: schema.Feature{Name: name}, Features: m.Features, Scale: m.Scale}, m.Ensemble}, m.Trees[number].Reachable()
}

func (Boosted) gain(h *Header, t Tree, node int) float64 {
	if h.Report.Algorithm == XGBoost { // whose trees' supports shrink from round to round
		return t[node].Gain * t[node].Support
	}
	return t[node].Gain * (t[node].Support / t[0].Support)
}

// importanceWeight is what the tree gains.
func (Boosted) importanceWeight(treeGain float64) (weight, divisor float64) { return treeGain, 1 }

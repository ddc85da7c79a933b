package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// An Ensemble is trees, in either of their forms, and how they make one answer.
type Ensemble[T any] struct {
	Trees []T
	Combination
}

// A Combination says how the answers of trees are combined.
type Combination struct {
	Combine Combine

	// A Sum has a score for each class, or just one for a number or for the later
	// of two classes. Tree i adds to score i mod len(Start).
	Start []float64
	Link  Link
}

// Combine is a way to combine trees. The numbers are stored.
type Combine uint8

const (
	One  Combine = iota // a single tree
	Mean                // a forest, whose shares or means are averaged
	Sum                 // boosted trees, each of whose nodes holds in Mean what it adds to a score
)

// A Link turns scores into a prediction. The numbers are stored.
type Link uint8

const (
	Identity Link = iota
	Log           // the score is the logarithm of the number
	Logit         // the score is the log-odds of the later of two classes
	Softmax       // each class's probability is in proportion to exp(its score)
)

// Apply writes the number, or each class's probability, to out.
func (l Link) Apply(scores, out []float64) {
	switch l {
	case Identity:
		out[0] = scores[0]
	case Log:
		out[0] = min(math.Exp(scores[0]), math.MaxFloat64)
	case Logit:
		out[0], out[1] = 1/(1+math.Exp(scores[0])), 1/(1+math.Exp(-scores[0]))
	case Softmax:
		highest, total := slices.Max(scores), 0.0
		for class, score := range scores {
			out[class] = math.Exp(score - highest)
			total += out[class]
		}
		for class := range scores {
			out[class] /= total
		}
	}
}

// HasMeans reports whether the nodes of a model hold a number, and not classes.
func (c *Combination) HasMeans(h *Header) bool { return c.Combine == Sum || h.IsRegression() }

// Single is the only tree, or an error if the model is an ensemble.
func (e *Ensemble[T]) Single() (tree T, err error) {
	if e.Combine != One {
		return tree, fmt.Errorf(`this is for single trees, and the model is a %s of %d; see one with tree_nodes or the drawing option "tree", or train with another "algorithm"`,
			e.Kind(), len(e.Trees))
	}
	return e.Trees[0], nil
}

// Kind is what messages call the model.
func (c *Combination) Kind() string {
	return [...]string{"single tree", "forest", "boosted ensemble"}[c.Combine]
}

// OfTree is the model as one of its trees is shown. A boosted tree gives a
// number whatever the label is, so it is shown as a regression.
func (m *Model) OfTree(number int) *Model {
	if m.Combine != Sum {
		return m
	}
	name := m.Label.Name
	switch m.Link {
	case Log:
		name = "log of " + name
	case Logit:
		name = "log-odds of " + name + " = " + m.Label.Categories[1].String()
	case Softmax:
		name = "score of " + name + " = " + m.Label.Categories[number%len(m.Start)].String()
	}
	return &Model{&Header{Label: data.Feature{Name: name}, Features: m.Features, Scale: m.Scale}, m.Ensemble}
}

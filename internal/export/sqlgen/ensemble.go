package sqlgen

import (
	"fmt"
	"math"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// arithmetic is an engine's formats for what combines trees.
type arithmetic struct {
	exp string // of a number, kept from overflow and underflow, which some engines refuse

	// highest takes a list of candidates, each a score and a number, and gives
	// the number that goes with the highest score.
	highest, candidate string
	// let takes an expression, and a list of named ones that it refers to, and works each of those out once.
	let, double string
	greatest    string // the function
}

var sqliteArithmetic = arithmetic{"exp(max(-700, min(690, %s)))", "(SELECT column2 FROM (VALUES %s) ORDER BY column1 DESC, column2 DESC LIMIT 1)", "(%s, %d)", usualLet, "REAL", "max"}

const usualLet = "(SELECT %s\nFROM (SELECT %s) AS tree_statistics)"

// A sum is every step'th tree from the first, and what each node adds.
type sum struct {
	first, step int
	class       int // whose share that is, or model.None
	addend      func(n *model.Node) float64
}

// A form is a way to write trees: as CASEs, or as data.
type form interface {
	sum(s sum) string
	// choose is the result for the node where a row ends in a single tree.
	choose(result func(node int) string) string
}

func (w *writer) exp(x string) string { return fmt.Sprintf(w.arithmetic.exp, x) }

// A formula spells the arithmetic of one model.Kind.
type formula interface {
	// number is the prediction of a regression.
	number() string
	probability(class int) string
	// rank is higher for a class that is more likely, once it is weighed.
	rank(class int, weight float64) string
	// laterWins is the condition that the later of two classes is predicted, given their weights.
	laterWins(earlier, later float64) string
}

func (w *writer) formula() formula {
	if card := w.Card(); card != nil {
		return cardFormula{w, card}
	} else if kind, isBoosted := model.AsBoosted(w.Kind); isBoosted {
		return boosted{w, kind}
	}
	return averaged{w}
}

// averaged is the formula of a forest, and of one tree's probabilities.
type averaged struct{ w *writer }

// number divides first, which keeps the sum of huge numbers finite.
func (a averaged) number() string {
	return a.w.form.sum(sum{0, 1, model.None, func(n *model.Node) float64 { return n.Value / float64(len(a.w.Trees)) }})
}

func (a averaged) probability(class int) string {
	w := a.w
	shares := w.form.sum(sum{0, 1, class, func(n *model.Node) float64 { return n.Share(class) }})
	if w.IsSingle() {
		return shares
	}
	return "(" + shares + " / " + w.number(float64(len(w.Trees))) + ")"
}

func (a averaged) rank(class int, weight float64) string {
	return a.probability(class) + " * " + a.w.number(weight)
}

func (a averaged) laterWins(earlier, later float64) string {
	return a.probability(1) + " > " + a.w.number(earlier/(earlier+later))
}

type boosted struct {
	w *writer
	model.Boosted
}

func (b boosted) score(i int) string {
	w := b.w
	return "(" + w.number(b.Start[i]) + " + " + w.form.sum(sum{i, len(b.Start), model.None, func(n *model.Node) float64 { return n.Value }}) + ")"
}

func (b boosted) number() string {
	if b.Link == model.Log {
		return b.w.exp(b.score(0))
	} else if b.w.Forecast != nil {
		return b.w.forecast(b.score(0))
	}
	return b.score(0)
}

func (b boosted) probability(class int) string {
	odds := []string{b.w.number(1)} // of each class against this one
	if b.Link == model.Logit {
		odds = append(odds, b.w.exp([]string{"", "-"}[class]+b.score(0)))
	}
	for other := 0; b.Link == model.Softmax && other < len(b.Start); other++ {
		if other != class {
			odds = append(odds, b.w.exp(b.score(other)+" - "+b.score(class)))
		}
	}
	return "(1 / (" + sqltext.Join(odds, "\n+ ") + "))"
}

func (b boosted) rank(class int, weight float64) string {
	return b.score(class) + " + " + b.w.number(math.Log(weight))
}

func (b boosted) laterWins(earlier, later float64) string {
	return b.score(0) + " > " + b.w.number(math.Log(earlier/later))
}

// predictedClass is the class whose probability, times its weight, is highest.
func (w *writer) predictedClass() string {
	label := func(class int) string { return w.dialect.literal(&w.Label, w.Label.Categories[class]) }
	switch len(w.Label.Categories) {
	case 1:
		return "CASE WHEN 1 = 1 THEN " + label(0) + " END"
	case 2:
		return "CASE WHEN " + w.formula().laterWins(w.VoteWeight(0), w.VoteWeight(1)) + "\nTHEN " + label(1) + " ELSE " + label(0) + " END"
	}
	var candidates []string
	var labels strings.Builder
	for class := range w.Label.Categories {
		score := w.formula().rank(class, w.VoteWeight(class))
		candidates = append(candidates, fmt.Sprintf(w.arithmetic.candidate, score, -class))
		fmt.Fprintf(&labels, "\n  WHEN %d THEN %s", -class, label(class))
	}
	return "CASE " + fmt.Sprintf(w.arithmetic.highest, strings.Join(candidates, ",\n")) + labels.String() + "\nEND"
}

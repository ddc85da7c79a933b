package sqlgen

import (
	"fmt"
	"math"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqltext"
)

// arithmetic is an engine's formats for what combines trees.
type arithmetic struct {
	exp string // of a number, kept from overflow and underflow, which some engines refuse

	// highest takes a list of candidates, each a score and a number, and gives
	// the number that goes with the highest score.
	highest, candidate string
}

var sqliteArithmetic = arithmetic{"exp(max(-700, min(690, %s)))", "(SELECT column2 FROM (VALUES %s) ORDER BY column1 DESC, column2 DESC LIMIT 1)", "(%s, %d)"}

// sum adds up a term for every step'th tree from the first.
func (w *writer) sum(first, step int, term func(t model.Tree) string) string {
	var terms []string
	for i := first; i < len(w.Trees); i += step {
		terms = append(terms, term(w.Trees[i]))
	}
	return "(" + sqltext.Join(terms, "\n+ ") + ")"
}

// score is one of a boosted model's sums.
func (w *writer) score(i int) string {
	return "(" + w.number(w.Start[i]) + " + " + w.sum(i, len(w.Start), func(t model.Tree) string { return w.boostedTree(t, 0, 1) }) + ")"
}

func (w *writer) exp(x string) string { return fmt.Sprintf(w.arithmetic.exp, x) }

func (w *writer) predictedNumber() string {
	switch {
	case w.Combine == model.Mean:
		// Dividing first keeps the sum of huge numbers finite.
		return w.sum(0, 1, func(t model.Tree) string {
			return w.tree(t, func(node int) string { return w.number(t[node].Mean / float64(len(w.Trees))) })
		})
	case w.Link == model.Log:
		return w.exp(w.score(0))
	}
	return w.score(0)
}

func (w *writer) probability(class int) string {
	share := func(t model.Tree) string {
		return w.tree(t, func(node int) string { return w.number(t[node].Share(class)) })
	}
	odds := []string{w.number(1)} // of each class against this one
	switch {
	case w.Combine == model.One:
		return share(w.Trees[0])
	case w.Combine == model.Mean:
		return "(" + w.sum(0, 1, share) + " / " + w.number(float64(len(w.Trees))) + ")"
	case w.Link == model.Logit:
		odds = append(odds, w.exp([]string{"", "-"}[class]+w.score(0)))
	default:
		for other := range w.Start {
			if other != class {
				odds = append(odds, w.exp(w.score(other)+" - "+w.score(class)))
			}
		}
	}
	return "(1 / (" + sqltext.Join(odds, "\n+ ") + "))"
}

// predictedClass is the class whose probability, times its weight, is highest.
func (w *writer) predictedClass() string {
	label := func(class int) string { return w.dialect.literal(&w.Label, w.Label.Categories[class]) }
	switch len(w.Label.Categories) {
	case 1:
		return "CASE WHEN 1 = 1 THEN " + label(0) + " END"
	case 2:
		return "CASE WHEN " + w.laterClassWins() + "\nTHEN " + label(1) + " ELSE " + label(0) + " END"
	}
	var candidates []string
	var labels strings.Builder
	for class := range w.Label.Categories {
		var score string
		if w.Combine == model.Sum {
			score = w.score(class) + " + " + w.number(math.Log(w.classWeight(class)))
		} else {
			score = w.probability(class) + " * " + w.number(w.classWeight(class))
		}
		candidates = append(candidates, fmt.Sprintf(w.arithmetic.candidate, score, -class))
		fmt.Fprintf(&labels, "\n  WHEN %d THEN %s", -class, label(class))
	}
	return "CASE " + fmt.Sprintf(w.arithmetic.highest, strings.Join(candidates, ",\n")) + labels.String() + "\nEND"
}

func (w *writer) laterClassWins() string {
	earlier, later := w.classWeight(0), w.classWeight(1)
	if w.Combine == model.Sum {
		return w.score(0) + " > " + w.number(math.Log(earlier/later))
	}
	return w.probability(1) + " > " + w.number(earlier/(earlier+later))
}

// classWeight is a shade less for each later class, so that the earlier wins a
// tie that rounding has blurred, as in [model.Majority].
func (w *writer) classWeight(class int) float64 {
	weight := 1 - 1e-12*float64(class)
	if w.ClassWeights != nil {
		weight *= w.ClassWeights[class]
	}
	return weight
}

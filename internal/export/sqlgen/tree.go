package sqlgen

import (
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// cases is the form in which each tree is a CASE.
type cases struct{ *writer }

func (w cases) choose(result func(node int) string) string { return w.tree(w.Trees[0], result) }

func (w cases) sum(s sum) string {
	var terms []string
	for i := s.first; i < len(w.Trees); i += s.step {
		t := w.Trees[i]
		if _, isBoosted := model.AsBoosted(w.Kind); isBoosted {
			terms = append(terms, w.boostedTree(t, 0, 1))
		} else {
			terms = append(terms, w.tree(t, func(node int) string { return w.number(s.addend(&t[node])) }))
		}
	}
	if _, isOne := w.Kind.(model.OneTree); isOne {
		return terms[0]
	}
	return "(" + sqltext.Join(terms, "\n+ ") + ")"
}

// tree is a CASE that gives the result of the node where a row ends.
//
// The CASE is flat, as parsers overflow on nesting. Each subtree comes before
// its root, so a row with no branch falls through to the node where it stops;
// and so a node that answers as its parent does needs no line.
func (w *writer) tree(t model.Tree, result func(node int) string) string {
	var cases strings.Builder
	for node, region := range t.Regions() {
		if w.size > maxSQL {
			break
		}
		if node > 0 && result(node) != result(int(t[node].Parent)) {
			cases.WriteString("  " + w.when(terms(w.dialect, w.Model, region)) + result(node) + "\n")
		}
	}
	if cases.Len() == 0 {
		return "CASE WHEN 1 = 1 THEN " + result(0) + " END"
	}
	return "CASE\n" + cases.String() + "  ELSE " + result(0) + "\nEND"
}

func (w *writer) when(conditions []string) string {
	sql := "WHEN " + sqltext.Join(conditions, " AND ") + " THEN "
	w.size += len(sql)
	return sql
}

// mostNested is how many CASEs SQLite 3.40's parser takes within one another,
// with room to spare for what is around and inside them.
const mostNested = 4

// boostedTree is what a subtree adds to a score.
//
// Of a split's two branches only the one without NULL is tested. The other is
// what falls through, so a new category goes there too where the model reads it as NULL.
func (w *writer) boostedTree(t model.Tree, root, nested int) string {
	if t[root].IsLeaf() {
		return w.number(t[root].Value)
	}
	var cases strings.Builder
	var write func(node int, conditions []string)
	write = func(node int, conditions []string) {
		switch {
		case w.size > maxSQL:
		case len(conditions) > 0 && (t[node].IsLeaf() || nested < mostNested):
			cases.WriteString(w.when(conditions) + w.boostedTree(t, node, nested+1) + " ")
		case t[node].IsLeaf():
			cases.WriteString("ELSE " + w.number(t[node].Value))
		default:
			tested, other := node+1, int(t[node+1].End)
			if t[tested].When.Null {
				tested, other = other, tested
			}
			write(tested, append(conditions, condition(w.dialect, &w.Features[t[node].Feature], &t[tested].When)))
			write(other, conditions)
		}
	}
	write(root, nil)
	return "CASE " + cases.String() + " END"
}

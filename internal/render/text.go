package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

const (
	// deepestIndent keeps a very deep tree's text from growing with its square.
	deepestIndent = 40

	valuesInText  = 12
	classesInText = 6
)

// Text draws an indented tree, a node to a line.
func Text(v View) string {
	m, t := v.model, v.tree()
	depths, leaves := t.Depths(), t.LeavesBelow()
	var out strings.Builder
	var indent []string
	for i := 0; i < len(t); i++ {
		n := &t[i]
		if i == 0 {
			out.WriteString(sqltext.Visible(m.Label.Name) + v.whichTree())
		} else {
			joint, below := "├─ ", "│  "
			if n.End == t[n.Parent].End {
				joint, below = "└─ ", "   "
			}
			indent = indent[:min(depths[i]-1, deepestIndent)]
			out.WriteString("\n" + strings.Join(indent, "") + joint)
			if indent = append(indent, below); depths[i] > deepestIndent {
				fmt.Fprintf(&out, "[depth %d] ", depths[i])
			}
			out.WriteString(branchText(m, t, i, valuesInText))
		}
		folded := depths[i] == v.maxDepth && !n.IsLeaf()
		if n.IsLeaf() || folded {
			out.WriteString(" → " + answer(m, t, i))
		}
		if out.WriteString(" (" + statsText(m, t, i) + ")"); folded {
			fmt.Fprintf(&out, " … %d leaves", leaves[i])
			i = int(n.End) - 1
		}
	}
	return out.String()
}

func branchText(m *tree.Model, t tree.Tree, node, most int) string {
	f, when := &m.Features[t[t[node].Parent].Feature], &t[node].When
	relation, values := outcome(f, when, most)
	list := strings.Join(values, ", ")
	if relation == "in" {
		list = "{" + list + "}"
	}
	return sqltext.Visible(f.Name) + " " + relation + " " + list + orNull(when)
}

func statsText(m *tree.Model, t tree.Tree, node int) string {
	n := &t[node]
	switch {
	case m.IsRegression() && n.IsLeaf():
		return rows(n.Support) + ", sd " + brief(stddev(m, n))
	case m.IsRegression():
		return rows(n.Support) + ", mean " + answer(m, t, node)
	case len(n.Counts) == 1 && n.IsLeaf():
		return rows(n.Support)
	}
	counts := n.Counts
	if len(counts) > classesInText {
		counts = slices.SortedStableFunc(slices.Values(counts), func(a, b tree.Count) int { return cmp.Compare(b.Support, a.Support) })
	}
	var parts []string
	for _, count := range counts[:min(len(counts), classesInText)] {
		parts = append(parts, word(m.Label.Categories[count.Class])+": "+brief(count.Support))
	}
	if len(counts) > classesInText {
		parts = append(parts, "…")
	}
	return rows(n.Support) + "; " + strings.Join(parts, ", ")
}

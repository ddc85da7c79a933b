// Package text draws a tree in indented lines, and a scorecard in columns.
package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

const (
	// deepestIndent keeps a very deep tree's text from growing with its square.
	deepestIndent = 40

	valuesInText = 12
)

// Tree draws an indented tree, a node to a line, or a scorecard.
func Tree(v show.View) string {
	if v.Card != nil {
		return card(show.ForSQL.Sheet(v.Model, v.Card))
	}
	m, t := v.Model, v.Tree()
	depths, leaves, rare := t.Depths(), t.LeavesBelow(), unpredictedClass(m, t)
	var out strings.Builder
	var indent []string
	for i := 0; i < len(t); i++ {
		n := &t[i]
		if i == 0 {
			out.WriteString(sqltext.Visible(m.Label.Name) + v.WhichTree())
		} else {
			joint, below := "├─ ", "│  "
			if n.End == t[n.Parent].End {
				joint, below = "└─ ", "   "
			}
			indent = indent[:min(depths[i]-1, deepestIndent)]
			out.WriteString("\n" + strings.Join(indent, "") + joint)
			indent = append(indent, below)
			if depths[i] > deepestIndent {
				fmt.Fprintf(&out, "[depth %d] ", depths[i])
			}
			out.WriteString(show.BranchText(m, t, i, valuesInText))
		}
		folded := depths[i] == v.MaxDepth && !n.IsLeaf()
		if n.IsLeaf() || folded {
			out.WriteString(" → " + show.Answer(m, t, i))
			if rare != model.None {
				out.WriteString(", " + value.FinePercent(n.Share(rare)) + " " + show.Word(m.Label.Categories[rare]))
			}
		}
		out.WriteString(" (" + show.StatsText(m, t, i) + ")")
		if folded {
			fmt.Fprintf(&out, " … %d leaves", leaves[i])
			i = int(n.End) - 1
		}
	}
	return out.String()
}

// unpredictedClass is the class of interest or the rarer of two, if no leaf gives it; or model.None. Only its rate then tells the leaves apart.
func unpredictedClass(m *model.Model, t model.Tree) int {
	class := m.Positive()
	if class == model.None || len(t) == 1 {
		return model.None
	}
	if !m.Label.Traits.Has(schema.HasPositive) && t[0].SupportOf(0) < t[0].SupportOf(1) {
		class = 0
	}
	if slices.ContainsFunc(t, func(n model.Node) bool { return n.IsLeaf() && int(n.Class) == class }) {
		return model.None
	}
	return class
}

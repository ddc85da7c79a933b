// Package text draws a tree in indented lines.
package text

import (
	"fmt"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
)

const (
	// deepestIndent keeps a very deep tree's text from growing with its square.
	deepestIndent = 40

	valuesInText = 12
)

// Tree draws an indented tree, a node to a line.
func Tree(v show.View) string {
	m, t := v.Model, v.Tree()
	depths, leaves := t.Depths(), t.LeavesBelow()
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
		}
		out.WriteString(" (" + show.StatsText(m, t, i) + ")")
		if folded {
			fmt.Fprintf(&out, " … %d leaves", leaves[i])
			i = int(n.End) - 1
		}
	}
	return out.String()
}

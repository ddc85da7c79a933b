// Package show has what the drawings share: the part of a model to show, and brief
// words for it. Its subpackages make text, pictures and lists of nodes.
package show

import (
	"cmp"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A View is the part of a model to draw.
type View struct {
	Model    *model.Model
	Number   int // of the tree
	MaxDepth int // model.None for no limit
	tree     model.Tree
	// Card is drawn in place of the tree, unless it is nil.
	Card *model.Card

	// Pictures also follow these.
	Title string
	Class int          // whose rate shades the nodes, or model.None
	Lit   int          // the node to which a row's path is lit, or model.None
	Met   []model.Line // the lines of the card that a row meets
}

// Whole is a scorecard, or all of another model's first tree.
func Whole(m *model.Model) View {
	v := viewOf(m, 0)
	if v.Card = m.Card(); v.Card != nil {
		v.Model = m
	}
	return v
}

func viewOf(m *model.Model, number int) View {
	shown, t := m.Shown(number)
	return View{Model: shown, Number: number, MaxDepth: model.None, tree: t, Class: model.None, Lit: model.None}
}

// NewView follows the drawing options, of which either may be nil.
func NewView(m *model.Model, tree, maxDepth *int) (View, error) {
	if tree == nil && m.Card() != nil {
		return Whole(m), nil
	}
	number := *cmp.Or(tree, new(0))
	if number < 0 || number >= len(m.Trees) {
		return View{}, fmt.Errorf(`option "tree" is %d, but the model has %s, counted from 0`, number, Plural(len(m.Trees), "tree", "trees"))
	}
	v := viewOf(m, number)
	if maxDepth != nil {
		v.MaxDepth = *maxDepth
		if *maxDepth < 0 {
			return v, fmt.Errorf(`option "max_depth" must be 0 or more, not %d`, *maxDepth)
		}
	}
	return v, nil
}

// Tree is the tree to draw.
func (v View) Tree() model.Tree { return v.tree }

// WhichTree tells an ensemble's tree from the whole.
func (v View) WhichTree() string {
	if v.Model.IsSingle() {
		return ""
	}
	return fmt.Sprintf(", tree %d of a %s of %d", v.Number, v.Model.Kind.Name(), len(v.Model.Trees))
}

// IsLit reports whether a node is on the row's path.
func (v View) IsLit(node int) bool { return node <= v.Lit && v.Lit < int(v.tree[node].End) }

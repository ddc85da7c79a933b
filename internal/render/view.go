package render

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

// A View is the part of a model to draw.
type View struct {
	model    *tree.Model
	number   int // of the tree
	maxDepth int // tree.None for no limit
}

// Whole is all of a model's first tree.
func Whole(m *tree.Model) View { return View{m, 0, tree.None} }

// NewView follows the drawing options; maxDepth may be nil.
func NewView(m *tree.Model, number int, maxDepth *int) (View, error) {
	v := Whole(m)
	if v.number = number; number < 0 || number >= len(m.Trees) {
		return v, fmt.Errorf(`option "tree" is %d, but the model has %s, counted from 0`, number, plural(len(m.Trees), "tree", "trees"))
	}
	if maxDepth != nil {
		if v.maxDepth = *maxDepth; *maxDepth < 0 {
			return v, fmt.Errorf(`option "max_depth" must be 0 or more, not %d`, *maxDepth)
		}
	}
	return v, nil
}

func (v View) tree() tree.Tree { return v.model.Trees[v.number] }

// whichTree tells a forest's tree from the whole forest.
func (v View) whichTree() string {
	if !v.model.Forest {
		return ""
	}
	return fmt.Sprintf(", tree %d of a forest of %d", v.number, len(v.model.Trees))
}

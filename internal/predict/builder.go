package predict

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A builder packs a tree as its nodes pass.
type builder struct {
	tree    *Tree
	header  *model.Header
	placeOf []Place // of each node so far
}

func newBuilder(h *model.Header, nodes int) model.Builder[*Tree] {
	t := &Tree{splits: make([]split, 0, nodes/2)}
	if h.IsRegression() {
		t.means = make([]float64, 0, nodes)
	} else {
		t.answers = make([]answer, 0, nodes)
	}
	return &builder{t, h, make([]Place, 0, nodes)}
}

func (b *builder) Node(n *model.Node) {
	t, node := b.tree, len(b.placeOf)
	if n.IsLeaf() {
		b.placeOf = append(b.placeOf, ^Place(node))
	} else {
		b.placeOf = append(b.placeOf, Place(len(t.splits)))
		t.splits = append(t.splits, split{node: int32(node), feature: uint16(n.Feature), null: model.None})
	}
	if b.header.IsRegression() {
		t.means = append(t.means, n.Mean)
		return
	}
	a := answer{class: uint16(n.Class)}
	if n.Share(int(n.Class)) < 1 || len(n.Counts) > 1 {
		a.first, a.listed = uint32(len(t.shares)), uint16(len(n.Counts))
		for _, count := range n.Counts {
			t.classes, t.shares = append(t.classes, uint16(count.Class)), append(t.shares, count.Support/n.Support)
		}
	}
	t.answers = append(t.answers, a)
}

func (b *builder) Split(node int, branches []model.Branch) {
	s, first, second := &b.tree.splits[b.placeOf[node]], &branches[0].When, &branches[1].When
	firstBits, firstFits := categoryBits(first)
	secondBits, secondFits := categoryBits(second)
	switch {
	case len(branches) == 2 && model.IsCut(first, second):
		s.kind, s.test = byThreshold, keyOf(first.High+0, false) // + 0, as −0 has another key
	case len(branches) == 2 && firstFits && secondFits:
		s.kind, s.test, s.unusual = byGroup, secondBits, ^(firstBits | secondBits)
	default:
		s.kind, s.test, s.unusual = byLookup, uint64(len(b.tree.lookups)), math.MaxUint64
		b.tree.lookups = append(b.tree.lookups, newLookup(branches, b.placeOf))
		return
	}
	for i := range branches {
		s.next[i] = b.placeOf[branches[i].Child]
		if branches[i].When.Null {
			s.null = int8(i)
		}
	}
}

// categoryBits is the keys that meet a condition, if each has a bit of its own.
func categoryBits(when *model.Condition) (keys uint64, fits bool) {
	for _, code := range when.Codes {
		if code >= otherCategory {
			return 0, false
		}
		keys |= 1 << code
	}
	return keys, !when.HasNumbers()
}

func (b *builder) Tree() *Tree {
	t := b.tree
	t.classes, t.shares = slices.Clone(t.classes), slices.Clone(t.shares) // without the room that append left
	return t
}

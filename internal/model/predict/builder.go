package predict

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A builder packs trees as their nodes pass, one after another.
type builder struct {
	tree *Tree

	// These are reused from tree to tree.
	placeOf []Place // of each node so far
	classes []uint16
	shares  []float64
}

func (b *builder) start(_ *model.Header, hasValues bool, nodes int) model.Builder[*Tree] {
	b.tree = &Tree{splits: make([]split, 0, nodes/2)}
	if hasValues {
		b.tree.values = make([]float64, 0, nodes)
	} else {
		b.tree.answers = make([]answer, 0, nodes)
	}
	b.placeOf, b.classes, b.shares = slices.Grow(b.placeOf[:0], nodes), b.classes[:0], b.shares[:0]
	return b
}

func (b *builder) Node(n *model.Node) {
	t, node := b.tree, len(b.placeOf)
	if n.IsLeaf() {
		b.placeOf = append(b.placeOf, ^Place(node))
	} else {
		b.placeOf = append(b.placeOf, Place(len(t.splits)))
		t.splits = append(t.splits, split{node: int32(node), feature: uint16(n.Feature), null: model.None})
	}
	if t.values != nil {
		t.values = append(t.values, n.Value)
		return
	}
	a := answer{class: uint16(n.Class)}
	if n.Shares != nil {
		a.first, a.listed = uint32(len(b.shares)), uint16(len(n.Shares))
		for class, share := range n.Shares {
			b.classes, b.shares = append(b.classes, uint16(class)), append(b.shares, share)
		}
	} else if n.Share(int(n.Class)) < 1 || len(n.Counts) > 1 {
		a.first, a.listed = uint32(len(b.shares)), uint16(len(n.Counts))
		for _, count := range n.Counts {
			b.classes, b.shares = append(b.classes, uint16(count.Class)), append(b.shares, count.Support/n.Support)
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
	}
	for i := range s.next {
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
	t.classes, t.shares = slices.Clone(b.classes), slices.Clone(b.shares)
	return t
}

package predict

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A Tree is a tree's splits, packed small, and each node's answer.
type Tree struct {
	splits  []split // in preorder
	lookups []lookup

	values  []float64 // of each node, in a regression or a boosted tree
	answers []answer  // of each node, in classification
	classes []uint16  // these two hold the answers' shares
	shares  []float64
}

// A Place is where a row is in a tree: the index of a split or, if negative,
// the complement of a leaf's node number.
type Place int32

// splits is 1 at a split and 0 at a leaf, without a jump.
func (at Place) splits() int32 { return 1 + int32(at>>31) }

// A split is an inner node, in half a cache line. Most have two branches, and
// one comparison of a value's key decides between them.
type split struct {
	// test is the key of a threshold, the bits of the categories that take the
	// second branch, or the index of a lookup.
	test uint64
	// unusual has the bits of the keys that the comparison cannot decide.
	unusual uint64
	next    [2]Place
	node    int32
	feature uint16
	kind    kind
	null    int8 // which of next takes NULL, or model.None
}

type kind int8

const (
	byThreshold kind = 0
	byGroup     kind = -1 // all bits set, so that it serves as a mask
	byLookup    kind = 1
)

// An answer is a node's class, and where its shares are. A node that holds that
// class alone has none listed.
type answer struct {
	class, listed uint16
	first         uint32
}

// A key is a value in the form that splits compare: an integer that is ordered
// as the numbers are, or one bit for a category.
const (
	nullKey = math.MaxUint64
	// otherCategory is the bit shared by new categories and by codes too high for one of their own.
	otherCategory = 63
)

func keyOf(x float64, isCategory bool) uint64 {
	switch {
	case x != x:
		return nullKey
	case isCategory:
		return 1 << min(uint(int(x)), otherCategory)
	}
	return ints.OrderedBits(x)
}

// branch is 0 or 1 for a usual key. It has no jump, as one here would be
// mispredicted half the time.
func (s *split) branch(key uint64) int {
	isGroup := uint64(s.kind)
	_, second := bits.Sub64(s.test&^isGroup, key&(s.test|^isGroup), 0)
	return int(second & 1)
}

func (s *split) isUsual(key uint64) bool { return key&s.unusual == 0 && key != nullKey }

// follow is where any value leads from a split, if it has a branch there.
func (t *Tree) follow(s *split, x float64) (next Place, found bool) {
	if s.kind == byLookup {
		return t.lookups[s.test].find(x)
	}
	key := keyOf(x, s.kind == byGroup)
	if key == nullKey {
		return s.next[s.null&1], s.null != model.None
	}
	return s.next[s.branch(key)], s.isUsual(key)
}

func (t *Tree) root() Place {
	if len(t.splits) == 0 {
		return ^0
	}
	return 0
}

// Reach is where an encoded row ends: at a leaf, or at the first split that
// has no branch for its value.
func (t *Tree) Reach(row []float64) Place {
	at := t.root()
	for at >= 0 {
		s := &t.splits[at]
		next, found := t.follow(s, row[s.feature])
		if !found {
			break
		}
		at = next
	}
	return at
}

// valueOf is the answer for a row, in a regression or a boosted tree.
func (t *Tree) valueOf(row []float64) float64 { return t.values[t.Node(t.Reach(row))] }

// Node is the number of the node at a place.
func (t *Tree) Node(at Place) int {
	if at < 0 {
		return int(^at)
	}
	return int(t.splits[at].node)
}

// share is one class's share at a node.
func (t *Tree) share(node, class int) float64 {
	a := t.answers[node]
	if a.listed == 0 && int(a.class) == class {
		return 1
	}
	if i := slices.Index(t.classes[a.first:][:a.listed], uint16(class)); i >= 0 {
		return t.shares[int(a.first)+i]
	}
	return 0
}

func (t *Tree) appendShares(node int, shares []model.Count) []model.Count {
	a := t.answers[node]
	if a.listed == 0 {
		return append(shares, model.Count{Class: int32(a.class), Support: 1})
	}
	for i := a.first; i < a.first+uint32(a.listed); i++ {
		if t.shares[i] > 0 {
			shares = append(shares, model.Count{Class: int32(t.classes[i]), Support: t.shares[i]})
		}
	}
	return shares
}

// addShares adds every class's share at a node to sums.
func (t *Tree) addShares(node int, sums []float64) {
	a := t.answers[node]
	if a.listed == 0 {
		sums[a.class]++
	}
	for i := a.first; i < a.first+uint32(a.listed); i++ {
		sums[t.classes[i]] += t.shares[i]
	}
}

func (t *Tree) bytes() int {
	bytes := 200 + 32*cap(t.splits) + 8*(cap(t.values)+cap(t.answers)+cap(t.shares)) + 2*cap(t.classes)
	for i := range t.lookups {
		bytes += t.lookups[i].bytes()
	}
	return bytes
}

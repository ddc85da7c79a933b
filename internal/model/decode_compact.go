package model

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A compactReader reads section E, which compact.go describes.
type compactReader struct {
	*reader
	compactLayout
	features []schema.Feature

	// These are reused from tree to tree.
	tree    Tree
	pending []Node // the branches that are yet to be read, the next last
}

// readCompactTrees checks the trees, and passes each to a builder.
func readCompactTrees[T any](body *reader, h *Header, newBuilder func(nodes int) Builder[T]) []T {
	r := &compactReader{reader: body, features: h.Features}
	r.widths = widths{r.below(9), r.below(9), r.below(9)}
	r.require(r.leaf > 0 && r.gain > 0, "a number has no bytes")
	for range h.Features {
		r.thresholds = append(r.thresholds, list(body, 2, func() threshold { return threshold{r.finite(), uint8(r.below(18))} }))
	}
	return list(body, 3, func() (tree T) {
		if r.readTree(); r.err != nil {
			return tree
		}
		return Build(r.tree, newBuilder(len(r.tree)))
	})
}

func (r *compactReader) readTree() {
	r.tree, r.pending = r.tree[:0], append(r.pending[:0], Node{Parent: None})
	for len(r.pending) > 0 && r.err == nil {
		n := r.pending[len(r.pending)-1]
		r.pending = r.pending[:len(r.pending)-1]
		if n.Feature = int32(r.below(len(r.features)+1)) - 1; n.IsLeaf() {
			n.Support, n.Value = r.positive(), r.leading(r.leaf)
		} else {
			first, second := r.split(int(n.Feature))
			r.require(!first.IsEmpty() && !second.IsEmpty(), "a branch is empty")
			r.pending = append(r.pending, Node{Parent: int32(len(r.tree)), When: second}, Node{Parent: int32(len(r.tree)), When: first})
			n.Gain, n.Value = r.leading(r.gain), r.leading(r.inner)
			r.require(n.Gain >= 0, "a measure is negative")
		}
		r.require(math.Abs(n.Value) <= MostAddend, "a score is too large")
		r.tree = append(r.tree, n)
	}
	if r.err != nil {
		return
	}
	t := r.tree
	t.Link()
	for i := len(t) - 1; i >= 0; i-- {
		if t[i].IsLeaf() {
			continue
		}
		t[i].Support = t[i+1].Support + t[t[i+1].End].Support
		if r.inner == 0 {
			t[i].Value = t.meanOfBranches(i)
		}
	}
	r.require(!math.IsInf(t[0].Support, 0), "a number is not finite")
}

func (r *reader) leading(bytes int) float64 {
	var whole [8]byte
	copy(whole[:], r.take(bytes))
	x := math.Float64frombits(binary.BigEndian.Uint64(whole[:]))
	r.require(x-x == 0, "a number is not finite")
	return x
}

func (r *compactReader) split(feature int) (first, second Condition) {
	f, thresholds := &r.features[feature], r.thresholds[feature]
	if f.Kind == schema.Categorical {
		head := r.below(2 * (len(f.Categories) + 1))
		first.Codes, second.Codes = r.groups(len(f.Categories), head>>1)
		second.Null = true
		if head&1 == 1 {
			return second, first
		}
		return first, second
	}
	head := r.below(2 * (len(thresholds) + 1))
	first = Between(math.Inf(-1), math.Inf(1))
	if place := head>>1 - 1; place >= 0 {
		second = first
		first.High, first.Digits = thresholds[place].at, thresholds[place].digits
		second.Low, second.Digits = first.High, first.Digits
	}
	first.Null, second.Null = head&1 == 1, head&1 == 0
	return first, second
}

// groups reads that many listed codes or, for 0, a bit for each category. It also gives the codes that are left.
func (r *compactReader) groups(categories, listed int) (named, others []int32) {
	r.require(categories <= mostCompactCodes, "a split has too many categories")
	if r.err != nil {
		return nil, nil
	}
	var isNamed [mostCompactCodes / 8]byte
	if listed == 0 {
		copy(isNamed[:], r.take((categories+7)/8))
	}
	for next := 0; listed > 0 && r.err == nil; listed-- {
		if next += r.below(categories - next); r.err == nil {
			isNamed[next/8] |= 1 << (next % 8)
		}
		next++
	}
	all, front, back := make([]int32, categories), 0, categories
	for code := range int32(categories) {
		if isNamed[code/8]>>(code%8)&1 == 1 {
			all[front] = code
			front++
		} else {
			back--
			all[back] = code
		}
	}
	slices.Reverse(all[front:])
	return all[:front:front], all[front:]
}

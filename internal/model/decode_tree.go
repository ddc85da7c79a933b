package model

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// An ancestor is an inner node whose subtree is still being read.
type ancestor struct {
	node, feature   int
	branches, codes int   // where its own start, in the lists of all the ancestors'
	smoothed        *Node // a copy of it, if its children's shares depend on it
}

// readTree checks a tree's nodes, and passes them to a builder.
func readTree[T any](r *reader, h *Header, kind Kind, nodes int, builder Builder[T]) (tree T) {
	var (
		n         Node
		ancestors []ancestor
		branches  []Branch
		codes     []int32
	)
	_, isBoosted := AsBoosted(kind)
	// finishBelow ends the subtrees of the ancestors that lie below a node.
	finishBelow := func(node int) {
		for r.err == nil && len(ancestors) > 0 && ancestors[len(ancestors)-1].node > node {
			last := ancestors[len(ancestors)-1]
			r.checkBranches(branches[last.branches:], codes[last.codes:])
			if isBoosted && r.err == nil {
				r.checkTotal(&h.Features[last.feature], branches[last.branches:])
			}
			if r.err == nil {
				builder.Split(last.node, branches[last.branches:])
			}
			ancestors, branches, codes = ancestors[:len(ancestors)-1], branches[:last.branches], codes[:last.codes]
		}
	}
	r.require(nodes > 0, "a tree is empty")
	n.Parent = None
	for i := range nodes {
		if i > 0 {
			parent := i - r.below(i+1)
			finishBelow(parent)
			r.require(len(ancestors) > 0 && ancestors[len(ancestors)-1].node == parent, "a node is out of place")
			if r.err != nil {
				return tree
			}
			n.Parent = int32(parent)
			n.When, codes = r.condition(&h.Features[ancestors[len(ancestors)-1].feature], codes)
			branches = append(branches, Branch{i, n.When})
		}
		r.node(&n, h, isBoosted)
		if r.err != nil {
			return tree
		}
		var smoothed *Node
		if h.Smooth > 0 {
			smoothed = smoothNext(&n, ancestors, h)
		}
		builder.Node(&n)
		if !n.IsLeaf() {
			ancestors = append(ancestors, ancestor{i, int(n.Feature), len(branches), len(codes), smoothed})
		}
	}
	finishBelow(None)
	if r.err != nil {
		return tree
	}
	return builder.Tree()
}

// smoothNext gives a node its shares, and returns what its children will need of it.
func smoothNext(n *Node, ancestors []ancestor, h *Header) *Node {
	var parent *Node
	if len(ancestors) > 0 {
		parent = ancestors[len(ancestors)-1].smoothed
	}
	n.SmoothShares(parent, h.Smooth, len(h.Label.Categories))
	return &Node{Support: n.Support, Counts: slices.Clone(n.Counts), Shares: slices.Clone(n.Shares)}
}

// node reads into n, and reuses its Counts.
func (r *reader) node(n *Node, h *Header, isBoosted bool) {
	n.Feature, n.Gain = int32(r.below(len(h.Features)+1))-1, 0
	if !n.IsLeaf() {
		n.Gain = r.notNegative()
	}
	n.Impurity, n.Support = r.notNegative(), r.positive()
	if isBoosted {
		n.Value = r.addend()
		return
	} else if h.IsRegression() {
		n.Value = r.finite()
		return
	}
	classes, last := len(h.Label.Categories), int32(None)
	n.Class, n.Counts = int32(r.below(classes)), n.Counts[:0]
	for left := r.length(2); left > 0 && r.err == nil; left-- {
		count := Count{int32(r.below(classes)), r.positive()}
		r.require(count.Class > last && count.Support <= n.Support, "a node's counts are impossible")
		n.Counts, last = append(n.Counts, count), count.Class
	}
	r.require(len(n.Counts) > 0, "a node has no class")
}

// condition appends its categories to codes, and returns that too.
func (r *reader) condition(f *schema.Feature, codes []int32) (Condition, []int32) {
	var c Condition
	flags := r.below(2 * hasCodes)
	if flags&hasNumbers != 0 {
		c = Between(math.Inf(-1), math.Inf(1))
		if flags&hasLow != 0 {
			c.Low = r.finite()
		}
		if flags&hasHigh != 0 {
			c.High = r.finite()
		}
		c.Digits = uint8(r.below(18))
		r.require(f.Kind != schema.Categorical && c.HasNumbers(), "an interval is impossible")
	}
	if flags&hasCodes != 0 {
		start, last := len(codes), int32(None)
		for left := r.length(1); left > 0 && r.err == nil; left-- {
			code := int32(r.below(len(f.Categories)))
			r.require(code > last, "categories are out of order")
			codes, last = append(codes, code), code
		}
		c.Codes = codes[start:]
	}
	c.Null = flags&hasNull != 0
	r.require(!c.IsEmpty(), "a branch is empty")
	return c, codes
}

// checkBranches makes sure that a split has branches, and that no value has two.
func (r *reader) checkBranches(branches []Branch, codes []int32) {
	nulls, high := 0, math.Inf(-1)
	for i := range branches {
		when := &branches[i].When
		if when.Null {
			nulls++
		}
		if when.HasNumbers() {
			r.require(when.Low >= high, "intervals overlap")
			high = when.High
		}
	}
	r.require(len(branches) >= 2 && nulls <= 1, "a split has the wrong branches")
	r.sorted = append(r.sorted[:0], codes...)
	slices.Sort(r.sorted)
	r.require(len(slices.Compact(r.sorted)) == len(codes), "a category has two branches")
}

// checkTotal makes sure that a boosted split has two branches, which between
// them take every value.
func (r *reader) checkTotal(f *schema.Feature, branches []Branch) {
	first, second := &branches[0].When, &branches[1].When
	takesAll := len(first.Codes)+len(second.Codes) == len(f.Categories)
	if f.Kind != schema.Categorical {
		takesAll = IsCut(first, second) || first.HasNumbers() && !first.HasLow() && !first.HasHigh()
	}
	r.require(len(branches) == 2 && takesAll && first.Null != second.Null, "a boosted split leaves a value out")
}

package optimal

import (
	"iter"
	"math"
)

// limits are the most depth and the most leaves that a tree may have.
type limits struct{ depth, leaves int }

const unlimited = math.MaxInt32

// below is the limits of a branch that is given that many of the leaves.
func (l limits) below(leaves int) limits {
	if l.depth == unlimited {
		return limits{unlimited, leaves}
	}
	return limits{l.depth - 1, leaves}
}

// normal spells limits that allow the same trees in one way, so that the cache knows them.
func (p *problem) normal(l limits, rows int) limits {
	if l.leaves == unlimited {
		return l
	}
	if l.leaves < rows {
		l.depth = min(l.depth, l.leaves-1)
	}
	if l.leaves >= min(rows, p.mostLeaves(limits{l.depth, unlimited})) {
		l.leaves = unlimited
	}
	return l
}

func (p *problem) mostLeaves(l limits) int {
	leaves := int64(1)
	for depth := 0; depth < l.depth && leaves < int64(l.leaves); depth++ {
		leaves *= int64(p.widest)
	}
	return int(min(leaves, int64(l.leaves)))
}

// affordableLeaves is the most leaves that a tree can have, and cost less than toBeat.
func (p *problem) affordableLeaves(rows *subset, toBeat cost) cost {
	return (toBeat - 1 - rows.outvoted) / p.leafPrice
}

// shares yields the ways to share the leaves between two branches.
func (p *problem) shares(l limits) iter.Seq[[2]limits] {
	return func(yield func([2]limits) bool) {
		if l.leaves == unlimited {
			yield([2]limits{l.below(unlimited), l.below(unlimited)})
			return
		}
		most := p.mostLeaves(l.below(l.leaves - 1))
		for left := min(most, l.leaves-most); left <= most; left++ {
			if !yield([2]limits{l.below(left), l.below(l.leaves - left)}) {
				return
			}
		}
	}
}

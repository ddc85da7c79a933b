package optimal

import (
	"math/bits"
	"slices"
)

// A subset is the rows that reach a node.
type subset struct {
	rows   []int32
	parent *subset
	// lists has the rows in the order of each axis that can part them, and nil for
	// the others. It is only made once a split is sought.
	lists [][]int32

	hash     [2]uint64 // tells it from any other subset
	weight   cost
	classes  []cost // their weights, the heaviest first
	outvoted cost
	asLeaf   cost
}

// bytesPerCell is what a node under search holds for a row on one axis: its place in a list, and a cut.
const bytesPerCell = 4 + 16

func (s *searcher) newSubset(rows []int32, parent *subset) *subset {
	set, present := &subset{rows: rows, parent: parent}, s.present[:0]
	for _, at := range rows {
		r := &s.rows[at]
		if s.weights[r.class] == 0 {
			present = append(present, r.class)
		}
		s.weights[r.class] += r.weight
		set.hash[0], set.hash[1] = set.hash[0]+r.hash[0], set.hash[1]+r.hash[1]
		if r.isOutvoted {
			set.outvoted += r.weight
		}
	}
	set.classes, s.present = make([]cost, len(present)), present
	for i, class := range present {
		set.classes[i], s.weights[class] = s.weights[class], 0
		set.weight += set.classes[i]
	}
	slices.Sort(set.classes)
	slices.Reverse(set.classes)
	set.asLeaf = set.weight - set.classes[0] + s.leafPrice
	s.effort.spend(160 + len(rows))
	return set
}

// leastErrors bounds the errors of any tree with that many leaves, each of which gives one class.
func (set *subset) leastErrors(leaves int) cost {
	errors := set.weight
	for _, weight := range set.classes[:min(leaves, len(set.classes))] {
		errors -= weight
	}
	return max(errors, set.outvoted)
}

// floor is a lower bound on the cost of any tree for the rows, known without a search.
func (p *problem) floor(set *subset, within limits) cost {
	least, errors := set.asLeaf, set.weight
	if p.minLeaf > 0 && p.support(set.rows) < 2*p.minLeaf {
		return least
	}
	for i, weight := range set.classes[:min(p.mostLeaves(within), len(set.classes))] {
		errors -= weight
		least = min(least, max(errors, set.outvoted)+p.leavesCost(i+1))
	}
	return least
}

// sort gives a subset its lists, from those of the nearest ancestor that has them.
func (s *searcher) sort(set *subset) {
	sorted := set.parent
	for sorted.lists == nil {
		sorted = sorted.parent
	}
	n := len(set.rows)
	isFew := 4*n*bits.Len(uint(n)) < len(sorted.rows)
	for _, row := range set.rows {
		s.isMember[row] = 1
	}
	set.lists = make([][]int32, len(s.axes))
	space := make([]int32, n*len(s.axes)+1)
	for i, from := range sorted.lists {
		if from == nil {
			continue
		}
		a, list := &s.axes[i], space[:n:n]
		if isFew {
			copy(list, set.rows)
			slices.SortFunc(list, a.compare)
		} else {
			keepMembers(space, from, s.isMember)
		}
		s.effort.spend(10 + min(len(from), 4*n*bits.Len(uint(n)))/2)
		// Without a NULL, the axis that puts it first is the same as the one before.
		if first := a.ranks[list[0]]; first != a.ranks[list[n-1]] && (!a.isNullFirst || first == 0) {
			set.lists[i], space = list, space[n:]
		}
	}
	for _, row := range set.rows {
		s.isMember[row] = 0
	}
}

// keepMembers writes every row and advances only past members, as a jump here
// would be mispredicted half the time.
func keepMembers(kept, rows []int32, isMember []uint8) {
	n := 0
	for _, row := range rows {
		kept[n] = row
		n += int(isMember[row])
	}
}

package optimal

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
)

// tryCategories tries each split that is not a threshold.
func (n *node) tryCategories() {
	for i, list := range n.rows.lists {
		a := &n.axes[i]
		if list == nil || a.shape == split.Threshold {
			continue
		}
		values := slices.Collect(a.values(list))
		if a.shape == split.Multiway || len(values) == 2 {
			n.trySplit(plan{axis: i, rank: a.ranks[list[0]]}, values)
			continue
		}
		start := 0
		for _, value := range values {
			if n.isDone() {
				n.note(0)
				return
			}
			rest := slices.Concat(list[:start], list[start+len(value):])
			n.trySplit(plan{axis: i, rank: a.ranks[value[0]]}, [][]int32{value, rest})
			start += len(value)
		}
	}
}

// A branch is one part of a split under trial.
type branch struct {
	*subset
	number    int
	restFloor cost // of the branches that are solved after it
}

func (n *node) trySplit(top plan, parts [][]int32) {
	if len(parts) > n.within.leaves || !n.isSupported(parts) {
		return
	}
	if least := n.rows.outvoted + n.leavesCost(len(parts)); least >= n.target() || n.isDone() {
		n.note(least)
		return
	}
	// Small branches are quickly solved, and leave the large ones a closer cost to beat.
	branches := make([]branch, len(parts))
	for i, part := range parts {
		branches[i] = branch{subset: n.newSubset(part, n.rows), number: i}
	}
	slices.SortStableFunc(branches, func(a, b branch) int { return len(a.rows) - len(b.rows) })
	most := n.within.below(spare(n.within.leaves, len(parts)-1))
	for i := len(branches) - 1; i > 0; i-- {
		branches[i-1].restFloor = branches[i].restFloor + n.floor(branches[i].subset, most)
	}
	all, plans := n.solveBranches(branches, n.within.leaves, n.target())
	n.note(all.lower)
	if all.upper < n.best.upper {
		top.subtrees = make([]*plan, len(parts))
		for i, b := range branches {
			top.subtrees[b.number] = plans[len(plans)-1-i]
		}
		n.best.offer(all.upper, &top)
	}
}

// isSupported reports whether at least two branches have the support of min_leaf.
func (p *problem) isSupported(parts [][]int32) bool {
	supported := 0
	for i := 0; i < len(parts) && supported < 2; i++ {
		if p.minLeaf == 0 || p.support(parts[i]) >= p.minLeaf {
			supported++
		}
	}
	return supported == 2
}

func spare(leaves, taken int) int {
	if leaves == unlimited {
		return unlimited
	}
	return leaves - taken
}

// solveBranches shares leaves among branches in the best way. It gives the bounds
// on their cost together, and their plans, the last first.
func (n *node) solveBranches(branches []branch, leaves int, toBeat cost) (all result, plans []*plan) {
	first := branches[0]
	if len(branches) == 1 {
		all = n.solve(first.subset, n.within.below(leaves), toBeat)
		return all, []*plan{all.plan}
	}
	most, fewest := spare(leaves, len(branches)-1), 1
	if leaves == unlimited {
		fewest = unlimited
	}
	all = result{lower: never, upper: never}
	floor, withFewer := n.floor(first.subset, n.within.below(most)), never
	for taken := fewest; withFewer > floor; taken++ {
		n.effort.spend(20)
		if n.effort.isOver() {
			return result{lower: min(all.lower, floor+first.restFloor), upper: all.upper}, plans
		}
		target := min(toBeat, all.upper)
		own := n.solve(first.subset, n.within.below(taken), min(target-first.restFloor, withFewer))
		switch {
		case own.lower >= withFewer: // the added leaf is better spent on the rest
		case own.lower+first.restFloor >= target:
			all.lower = min(all.lower, own.lower+first.restFloor)
		default:
			rest, restPlans := n.solveBranches(branches[1:], spare(leaves, taken), target-own.lower)
			all.lower, withFewer = min(all.lower, own.lower+rest.lower), min(withFewer, own.upper)
			if own.upper+rest.upper < all.upper {
				all.upper, plans = own.upper+rest.upper, append(restPlans, own.plan)
			}
		}
		if taken == most {
			break
		}
	}
	return all, plans
}

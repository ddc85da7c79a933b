// Package optimal searches for the best tree of classes: the one with the fewest
// errors, and among those the fewest leaves.
//
// The best tree for some rows is a leaf, or a split whose branches each have the
// best tree for their rows. solve.go is that recursion. It is told the cost to
// beat, and gives up on whatever a lower bound shows to be no better. cuts.go has
// the bounds for the thresholds of a number, and stumps.go makes the last level
// quick. The ideas are those of ConTree (Brită, van der Linden and Demirović,
// AAAI 2025) and STreeD (van der Linden, de Weerdt and Demirović, NeurIPS 2023).
package optimal

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// settings say what the best tree is, and how long to look for it.
type settings struct {
	Grow    *grow.Settings // its limits, min_leaf, weights and way of splitting categories
	Alpha   float64        // the price of a leaf, as a share of all the rows
	Seconds float64        // if set, a clock ends the search in place of a fixed amount of work
	Bytes   int64          // the memory for the cache and the recursion
	Threads int
}

// search finds the best tree for rows of a table. It starts from a greedy tree,
// and so never gives a worse one.
func search(ctx context.Context, table *dataset.Table, rows []int32, greedy model.Tree, how settings) (model.Tree, model.Proof, error) {
	p, err := newProblem(ctx, table, rows, how)
	if err != nil {
		return nil, model.Proof{}, err
	}
	s := p.newSearcher(newEffort(ctx, how.Seconds))
	s.cache = map[question]result{}
	all := s.newSubset(slices.Clone(rows), nil)
	all.lists = p.lists
	best := s.improve(all, p.planOf(greedy, 0, slices.Clone(rows)), p.limits)
	if err := cmp.Or(ctx.Err(), s.err); err != nil {
		return nil, model.Proof{}, err
	}
	return p.treeOf(best.plan, slices.Clone(rows)), model.Proof{Proven: best.lower >= best.upper, LowerBound: s.leastErrors(all, best)}, nil
}

// improve searches for a better tree than a known one. It improves the subtrees
// first, so that a search too large to finish still spends its effort where it pays.
func (s *searcher) improve(rows *subset, known *plan, within limits) result {
	best := result{upper: rows.asLeaf}
	if known != nil && s.effort.ctx.Err() == nil {
		best.offer(s.improveBranches(rows, known, within))
	}
	found := s.solve(rows, s.binding(rows, within, best.upper), best.upper)
	best.offer(found.upper, found.plan)
	best.lower = min(found.lower, best.upper)
	return best
}

// improveBranches keeps a tree's first split. Each level of the tree has the same
// share of the effort, and what a branch leaves unspent goes to those that follow.
func (s *searcher) improveBranches(rows *subset, known *plan, within limits) (total cost, better *plan) {
	until := s.effort.until
	defer func() { s.effort.until = until }()
	forBranches, waiting := s.effort.part(until, 1-1/float64(known.height)), len(rows.rows)
	var subtrees []*plan
	for i, branch := range s.divide(rows.rows, known) {
		s.effort.until = s.effort.part(forBranches, float64(len(branch))/float64(waiting))
		waiting -= len(branch)
		subtree, leaves := known.subtrees[i], unlimited
		if within.leaves != unlimited {
			leaves = subtree.leaves()
		}
		found := s.improve(s.newSubset(branch, rows), subtree, within.below(leaves))
		total, subtrees = min(never, total+found.upper), append(subtrees, found.plan)
	}
	return total, &plan{axis: known.axis, rank: known.rank, subtrees: subtrees}
}

// binding drops a limit on leaves that every tree cheaper than toBeat keeps anyway.
func (s *searcher) binding(rows *subset, within limits, toBeat cost) limits {
	if s.affordableLeaves(rows, toBeat) <= cost(within.leaves) {
		within.leaves = unlimited
	}
	return within
}

// leastErrors is the weight of the errors that no tree within the limits avoids.
func (s *searcher) leastErrors(all *subset, best result) float64 {
	errors := all.leastErrors(s.mostLeaves(s.limits))
	if s.Alpha == 0 {
		errors = max(errors, best.lower-s.leavesCost(len(all.rows)))
	}
	weight := float64(errors) / s.scale
	if s.isWhole {
		return math.Ceil(weight)
	}
	return value.Round(weight, 7)
}

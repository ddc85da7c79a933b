package optimal

// A result is what is known of the best tree for some rows: it costs at least
// lower, and the plan costs upper. Where the two meet, the plan is the best.
type result struct {
	lower, upper cost
	plan         *plan
}

// offer takes a tree if it is cheaper than the best so far.
func (r *result) offer(price cost, tree *plan) {
	if price < r.upper {
		r.upper, r.plan = price, tree
	}
}

// isSettled reports whether the plan is the best, or no tree costs less than toBeat.
func (r *result) isSettled(toBeat cost) bool { return r.lower >= min(r.upper, toBeat) }

// A question is what the cache knows a result by.
type question struct {
	rows   [2]uint64
	within limits
}

// bytesPerAnswer is what the cache takes for a result and the top of its plan.
const bytesPerAnswer = 256

// A searcher is one thread's part in the search.
type searcher struct {
	*problem
	effort effort
	cache  map[question]result // nil in a helper
	held   int64               // bytes, by the nodes under search
	err    error               // of a helper

	helpers []*searcher

	// Scratch space.
	stumps   stumps
	isMember []uint8 // by row; all 0 between uses
	weights  []cost  // by class; likewise
	present  []int32
}

func (p *problem) newSearcher(e effort) *searcher {
	const cacheLine = 64 // spare room, so that two threads' small tables never share a line
	classes := len(p.table.Label.Categories)
	return &searcher{problem: p, effort: e, isMember: make([]uint8, len(p.rows), len(p.rows)+cacheLine), weights: make([]cost, classes, classes+cacheLine)}
}

// solve seeks the best tree for some rows. Unless effort or memory runs out,
// the result is settled.
func (s *searcher) solve(rows *subset, within limits, toBeat cost) result {
	within = s.normal(within, len(rows.rows))
	best := result{lower: s.floor(rows, within), upper: rows.asLeaf}
	if best.isSettled(toBeat) {
		return best
	}
	// A deeper tree has more leaves than toBeat pays for, and a known depth has quicker ways.
	if depth := s.affordableLeaves(rows, toBeat) - 1; depth < cost(within.depth) {
		best = s.solve(rows, limits{int(depth), within.leaves}, toBeat)
		best.lower = min(best.lower, rows.outvoted+(depth+2)*s.leafPrice)
		return best
	}
	asked := question{rows.hash, within}
	if known, isKnown := s.cache[asked]; isKnown {
		best = known
	}
	if best.isSettled(toBeat) || s.effort.isOver() {
		return best
	}
	if rows.lists == nil {
		// The root has been reserved apart, however large it is.
		bytes := 2000 + bytesPerCell*int64(len(rows.rows))*int64(len(s.axes))
		if s.held > s.Bytes/2 {
			return best
		}
		s.sort(rows)
		s.held += bytes
		defer func() { rows.lists, s.held = nil, s.held-bytes }()
	}

	if within.depth == 1 {
		s.stumps.load(s, rows)
		best = s.stumps.best([2]limits{{0, 1}, within})[1]
	} else {
		n := node{searcher: s, rows: rows, within: within, toBeat: toBeat, best: best, bound: never}
		n.tryCuts()
		n.tryCategories()
		best = n.best
		best.lower = max(best.lower, min(n.bound, best.upper))
	}
	s.remember(asked, best)
	return best
}

func (s *searcher) remember(asked question, answer result) {
	if s.cache == nil {
		return
	}
	if int64(len(s.cache)) >= s.Bytes/2/bytesPerAnswer {
		clear(s.cache)
	}
	s.cache[asked] = answer
	s.effort.spend(100)
}

// A node is the search for the first split of one subset's best tree.
type node struct {
	*searcher
	rows   *subset
	within limits
	toBeat cost
	best   result
	bound  cost // the least lower bound of the splits that have been tried or passed over
}

// target is the cost that a split must stay under to matter.
func (n *node) target() cost { return min(n.toBeat, n.best.upper) }

// isDone reports whether no more splits are to be tried.
func (n *node) isDone() bool { return n.best.isSettled(n.toBeat) || n.effort.isOver() }

// note counts a lower bound on some of the splits.
func (n *node) note(lower cost) { n.bound = min(n.bound, lower) }

package optimal

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
)

// A trial solves the two branches of the middle cut of an interval.
type trial struct {
	*interval
	middle   int
	branches [2]result
}

// batchSize is how many trials threads share. It does not depend on their number,
// and each trial knows only what was known before its batch, so neither does the tree.
const batchSize = 16

// trialsAtOnce is above 1 three levels from the bottom. There the trials are long
// enough to hand to another thread, and need no cache.
func (n *node) trialsAtOnce() int {
	const fewCells = 1 << 9
	if n.within.depth == 3 && len(n.rows.rows)*len(n.axes) >= fewCells {
		return batchSize
	}
	return 1
}

func (n *node) runTrials(batch []trial) {
	if n.trialsAtOnce() == 1 {
		for i := range batch {
			n.runTrial(n.searcher, &batch[i])
		}
		return
	}
	for len(n.helpers) < min(n.Threads, batchSize) {
		n.helpers = append(n.helpers, n.newSearcher(n.effort))
	}
	var steps atomic.Int64
	// Even after an interruption each trial runs, if only to give its leaves.
	n.err = cmp.Or(n.err, work.Each(context.Background(), len(n.helpers), len(batch), func(thread, i int) error {
		helper := n.helpers[thread]
		helper.effort = n.effort.shared(len(batch))
		n.runTrial(helper, &batch[i])
		steps.Add(helper.effort.steps - n.effort.steps)
		return nil
	}))
	n.effort.steps += steps.Load()
}

func (n *node) runTrial(s *searcher, t *trial) {
	list, c := n.rows.lists[t.axis], t.cuts[t.middle]
	if n.within.depth == 2 {
		s.stumps.divide(list, c.rows)
		t.branches = s.stumps.best(t.within)
		return
	}
	branches := [2]*subset{s.newSubset(list[:c.rows], n.rows), s.newSubset(list[c.rows:], n.rows)}
	var bounds [2]cost
	bounds[0], bounds[1] = n.bounds(t.interval, c)
	larger, smaller := 0, 1
	if 2*c.rows < len(list) {
		larger, smaller = 1, 0
	}
	toBeat := n.target() + n.slack(t)
	t.branches[larger] = s.solve(branches[larger], t.within[larger], toBeat-max(bounds[smaller], s.floor(branches[smaller], t.within[smaller])))
	t.branches[smaller] = s.solve(branches[smaller], t.within[smaller], toBeat-max(bounds[larger], t.branches[larger].lower))
}

// slack is how far above the target it is worth knowing a cut's cost. A cut that
// misses by more than the rows to the ends of its interval weigh rules out all of it.
func (n *node) slack(t *trial) cost {
	middle := t.cuts[t.middle].moved
	reach := max(middle-t.cuts[0].moved, t.cuts[len(t.cuts)-1].moved-middle)
	// Where few errors are left to avoid, a close target saves more than that would.
	return min(reach, n.target()-n.rows.outvoted)
}

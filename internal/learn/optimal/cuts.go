package optimal

import (
	"container/heap"
	"iter"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
)

// Most thresholds need never be solved. As the cut moves right, the left branch
// gains rows and the right one loses them. Gaining rows never lowers a branch's
// cost, and losing them lowers it by no more than they weigh. So two solved cuts
// bound every cut between them. The search takes the interval of cuts with the
// lowest bound, solves its middle, and goes on with the two halves.

// A cut is a threshold on an axis.
type cut struct {
	rows  int  // on its left
	moved cost // the most that those rows can add to the cost of a tree
}

// A landmark is a cut at which each branch has a known lower bound.
type landmark struct {
	moved cost
	lower [2]cost
}

// An interval is cuts that are yet to be solved, between two landmarks.
type interval struct {
	axis          int
	within        [2]limits // of the two branches
	cuts          []cut
	before, after landmark
	bound         cost // the least of its cuts'
}

func (n *node) tryCuts() {
	// At either end of an axis one branch has all the rows, and one level less.
	const deepestWorthIt = 4
	whole := cost(0)
	if n.within.depth <= deepestWorthIt {
		shallower := n.solve(n.rows, n.within.below(n.within.leaves), never)
		n.best.offer(shallower.upper, shallower.plan)
		whole = shallower.lower
	}
	if n.within.depth == 2 && n.stumps.rows != n.rows {
		n.stumps.load(n.searcher, n.rows)
	}
	var open frontier
	for i, list := range n.rows.lists {
		if list == nil || n.axes[i].shape != split.Threshold {
			continue
		}
		cuts, moved := n.listCuts(&n.axes[i], list)
		for within := range n.shares(n.within) {
			if n.isDone() {
				n.note(0)
				return
			}
			n.push(&open, interval{axis: i, within: within, cuts: cuts, before: landmark{0, [2]cost{0, whole}}, after: landmark{moved, [2]cost{whole, 0}}})
		}
		if n.within.depth == 2 {
			n.bisect(&open) // one axis at a time, which moves the fewest rows in the stumps
		}
	}
	n.bisect(&open)
}

// listCuts gives the thresholds that min_leaf allows, and what all the rows can add to a cost.
func (n *node) listCuts(a *axis, list []int32) (cuts []cut, moved cost) {
	n.effort.spend(len(list))
	cuts = make([]cut, 0, min(len(list)-1, int(a.ranks[list[len(list)-1]]-a.ranks[list[0]])))
	least := cost(0)
	if n.widest > 2 {
		least = n.leafPrice // a row may bring a new category, and so a new leaf
	}
	for i, row := range list {
		if i > 0 && a.ranks[row] != a.ranks[list[i-1]] {
			cuts = append(cuts, cut{i, moved})
		}
		moved = min(moved+max(least, n.problem.rows[row].weight), never)
	}
	if n.minLeaf > 0 {
		first, last := n.rowsForMinLeaf(slices.All(list)), len(list)-n.rowsForMinLeaf(slices.Backward(list))
		cuts = slices.DeleteFunc(cuts, func(c cut) bool { return c.rows < first || c.rows > last })
	}
	return cuts, moved
}

// rowsForMinLeaf counts the rows that it takes to have the support of min_leaf.
func (p *problem) rowsForMinLeaf(rows iter.Seq2[int, int32]) (count int) {
	support := 0.0
	for _, row := range rows {
		count++
		support += p.table.Weight(row)
		if support >= p.minLeaf {
			break
		}
	}
	return count
}

// bounds are the least that each branch of a cut in an interval can cost.
func (n *node) bounds(v *interval, c cut) (left, right cost) {
	left, right = n.leafPrice, n.leafPrice
	// Under min_leaf, more rows may allow a better split.
	if n.minLeaf == 0 {
		left, right = max(left, v.before.lower[0]), max(right, v.after.lower[1])
	}
	// Under max_leaves, a row's new category may cost another row its leaf.
	if (n.widest == 2 || n.within.leaves == unlimited) && v.after.moved < never {
		left, right = max(left, v.after.lower[0]-(v.after.moved-c.moved)), max(right, v.before.lower[1]-(c.moved-v.before.moved))
	}
	return left, right
}

func (n *node) boundOf(v *interval, i int) cost {
	left, right := n.bounds(v, v.cuts[i])
	return left + right
}

// narrow drops the cuts that cannot beat the target, and notes their bound. The
// bounds fall and then rise along an interval, so those cuts lie at its ends.
func (n *node) narrow(v *interval) {
	if len(v.cuts) == 0 {
		return
	}
	target, last := n.target(), len(v.cuts)-1
	lowest := sort.Search(last, func(i int) bool { return n.boundOf(v, i) <= n.boundOf(v, i+1) })
	v.bound = n.boundOf(v, lowest)
	if v.bound >= target {
		n.note(v.bound)
		v.cuts = nil
		return
	}
	start := sort.Search(lowest, func(i int) bool { return n.boundOf(v, i) < target })
	end := lowest + sort.Search(len(v.cuts)-lowest, func(i int) bool { return n.boundOf(v, lowest+i) >= target })
	if start > 0 {
		n.note(n.boundOf(v, start-1))
	}
	if end <= last {
		n.note(n.boundOf(v, end))
	}
	v.cuts = v.cuts[start:end]
}

func (n *node) push(open *frontier, v interval) {
	n.effort.spend(50)
	n.narrow(&v)
	if len(v.cuts) > 0 {
		heap.Push(open, &v)
	}
}

// bisect solves cuts until every interval has been ruled out.
func (n *node) bisect(open *frontier) {
	var batch []trial
	for len(*open) > 0 && !n.isDone() {
		for batch = batch[:0]; len(*open) > 0 && len(batch) < n.trialsAtOnce(); {
			v := heap.Pop(open).(*interval)
			n.narrow(v)
			if len(v.cuts) > 0 {
				batch = append(batch, trial{interval: v, middle: len(v.cuts) / 2})
			}
		}
		n.runTrials(batch)
		for _, t := range batch {
			n.learnFrom(open, t)
		}
	}
	if len(*open) > 0 {
		n.note((*open)[0].bound)
	}
}

// learnFrom takes a solved cut's tree if it is the best so far, and opens the intervals on its two sides.
func (n *node) learnFrom(open *frontier, t trial) {
	c, left, right := t.cuts[t.middle], t.branches[0], t.branches[1]
	if total := left.upper + right.upper; total < n.best.upper {
		rank := n.axes[t.axis].ranks[n.rows.lists[t.axis][c.rows-1]]
		n.best.offer(total, &plan{axis: t.axis, rank: rank, subtrees: []*plan{left.plan, right.plan}})
	}
	leftBound, rightBound := n.bounds(t.interval, c)
	solved := landmark{c.moved, [2]cost{max(left.lower, leftBound), max(right.lower, rightBound)}}
	n.note(solved.lower[0] + solved.lower[1])
	lower, upper := *t.interval, *t.interval
	lower.cuts, lower.after = t.cuts[:t.middle], solved
	upper.cuts, upper.before = t.cuts[t.middle+1:], solved
	n.push(open, lower)
	n.push(open, upper)
}

// A frontier is a heap of intervals with the lowest bound on top.
type frontier []*interval

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].bound < f[j].bound }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(v any)        { *f = append(*f, v.(*interval)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

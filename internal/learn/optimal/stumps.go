package optimal

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A stump is a tree of one split. Nearly all the search's time goes to finding the
// best stumps for the two branches of a cut, so that has a routine of its own.
//
// A node's rows are counted once into cells: for each axis, the weight of each
// class at each value, in each branch. Another cut moves only the rows that change
// branch, and one sweep over an axis's cells serves both branches.
type stumps struct {
	*searcher
	rows  *subset
	axes  []int    // those that can part the rows
	cells [][]cell // of each of those
	all   []cell   // the same, end to end

	placeOf  []int32 // of each row of the table, among the subset's
	cellsOf  []int32 // for each place, its cell on each axis
	branchOf []uint8 // of each place

	classOf    []int32   // the number among those present of each class of the table, plus 1
	totals     [][2]cost // of each class present, in each branch
	supportPer []float64 // for each class present, the support of a cost of 1

	// Scratch space.
	counts, before [][2]cost
	lastCell       []int32
}

// A cell is the rows of one class that have one value.
type cell struct {
	weight [2]cost // in each branch
	barred cost    // −never unless it is the last of its value, as no threshold can follow it
	class  int32
	rank   uint32
}

// bytesPerStumpCell is what stumps may hold for a row on one axis.
const bytesPerStumpCell = 32 + 4

// load counts rows into cells, with all of them in the second branch.
func (t *stumps) load(s *searcher, rows *subset) {
	if t.searcher == nil {
		t.searcher, t.placeOf, t.classOf = s, make([]int32, len(s.rows)), make([]int32, len(s.weights))
	}
	t.rows, t.axes, t.cells = rows, t.axes[:0], t.cells[:0]
	for i, list := range rows.lists {
		if list != nil {
			t.axes = append(t.axes, i)
		}
	}
	t.loadRows()
	cells := len(rows.rows) * len(t.axes)
	t.all, t.cellsOf, t.before = slices.Grow(t.all[:0], cells), resize(t.cellsOf, cells), resize(t.before, len(rows.rows))
	for i := range t.axes {
		t.loadAxis(i)
	}
	t.effort.spend(100 + 2*cells)
}

func (t *stumps) loadRows() {
	clear(t.classOf)
	t.totals, t.supportPer, t.branchOf = t.totals[:0], t.supportPer[:0], resize(t.branchOf, len(t.rows.rows))
	for place, at := range t.rows.rows {
		r := &t.problem.rows[at]
		if t.classOf[r.class] == 0 {
			t.totals, t.supportPer = append(t.totals, [2]cost{}), append(t.supportPer, t.Grow.SupportPer(r.class)/t.Grow.Unit/t.scale)
			t.classOf[r.class] = int32(len(t.totals))
		}
		t.totals[t.classOf[r.class]-1][1] += r.weight
		t.placeOf[at], t.branchOf[place] = int32(place), 1
	}
	t.counts, t.lastCell = resize(t.counts, len(t.totals)), resize(t.lastCell, len(t.totals))
}

func (t *stumps) loadAxis(i int) {
	a, list, rows, all := &t.problem.axes[t.axes[i]], t.rows.lists[t.axes[i]], t.problem.rows, t.all
	// The best threshold never lies within a stretch of one class, unless min_leaf puts it there.
	mayJoin := a.shape == split.Threshold && t.minLeaf == 0
	for class := range t.lastCell {
		t.lastCell[class] = -1
	}
	first, start := len(all), len(all) // of the axis's cells, and of the current value's
	for j, at := range list {
		rank, class := a.ranks[at], t.classOf[rows[at].class]-1
		if j > 0 && rank != all[start].rank {
			isAlone := j+1 == len(list) || a.ranks[list[j+1]] != rank
			if mayJoin && isAlone && start == len(all)-1 && all[start].class == class {
				all[start].rank = rank
			} else {
				all[len(all)-1].barred, start = 0, len(all)
			}
		}
		if int(t.lastCell[class]) < start {
			t.lastCell[class], all = int32(len(all)), append(all, cell{barred: -never, class: class, rank: rank})
		}
		all[t.lastCell[class]].weight[1] += rows[at].weight
		t.cellsOf[int(t.placeOf[at])*len(t.axes)+i] = t.lastCell[class]
	}
	all[len(all)-1].barred = 0
	t.all, t.cells = all, append(t.cells, all[first:])
}

func resize[T any](scratch []T, n int) []T { return slices.Grow(scratch[:0], n)[:n] }

// divide puts the first rows of a list in the first branch, and the others in the second.
func (t *stumps) divide(list []int32, first int) {
	t.moveTo(0, list[:first])
	t.moveTo(1, list[first:])
	t.effort.spend(len(list) / 2)
}

func (t *stumps) moveTo(branch uint8, rows []int32) {
	all, width := t.all, len(t.axes)
	for _, at := range rows {
		place := int(t.placeOf[at])
		if t.branchOf[place] == branch {
			continue
		}
		t.branchOf[place] = branch
		r := &t.problem.rows[at]
		toFirst := r.weight * (1 - 2*cost(branch))
		total := &t.totals[t.classOf[r.class]-1]
		total[0], total[1] = total[0]+toFirst, total[1]-toFirst
		for _, i := range t.cellsOf[place*width:][:width] {
			weight := &all[i].weight
			weight[0], weight[1] = weight[0]+toFirst, weight[1]-toFirst
		}
		t.effort.spend(2 + width/2)
	}
}

// A stump is a split, and the weight that it gets right less the price of its leaves.
type stump struct {
	worth cost
	rank  uint32
}

// best gives each branch's best tree of at most one split.
func (t *stumps) best(within [2]limits) (results [2]result) {
	var whole [2]cost
	var best [2]stump
	axes := [2]int{model.None, model.None}
	for _, total := range t.totals {
		for branch, weight := range total {
			whole[branch], best[branch].worth = whole[branch]+weight, max(best[branch].worth, weight)
		}
	}
	best[0].worth, best[1].worth = best[0].worth-t.leafPrice, best[1].worth-t.leafPrice
	for i, cells := range t.cells {
		var found [2]stump
		switch t.problem.axes[t.axes[i]].shape {
		case split.Threshold:
			found = t.bestThresholds(cells)
		case split.Grouping:
			found = [2]stump{t.bestOneAgainstRest(cells, 0), t.bestOneAgainstRest(cells, 1)}
		case split.Multiway:
			found = [2]stump{t.multiway(cells, 0, within[0].leaves), t.multiway(cells, 1, within[1].leaves)}
		}
		for branch := range found {
			if found[branch].worth > best[branch].worth && within[branch].leaves > 1 {
				best[branch], axes[branch] = found[branch], t.axes[i]
			}
		}
	}
	t.effort.spend(50 + 10*len(t.cells) + len(t.all))
	for branch, found := range best {
		results[branch] = result{lower: whole[branch] - found.worth, upper: whole[branch] - found.worth}
		if axes[branch] != model.None {
			results[branch].plan = &plan{axis: axes[branch], rank: found.rank}
		}
	}
	return results
}

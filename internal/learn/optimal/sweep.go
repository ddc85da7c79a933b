package optimal

import "iter"

// bestThresholds finds both branches' best thresholds on one axis. A leaf gets its
// heaviest class right, and that weight only grows as cells are added. So a pass
// forwards knows it for every left leaf, and a pass backwards for every right one.
func (t *stumps) bestThresholds(cells []cell) [2]stump {
	before := t.before[:len(cells)]
	clear(t.counts)
	sweepForwards(cells, t.counts, before)
	if t.minLeaf > 0 {
		t.barSmallLeaves(cells, 0)
		t.barSmallLeaves(cells, 1)
	}
	clear(t.counts)
	right := sweepBackwards(cells, t.counts, before)
	return [2]stump{{right[0].worth - 2*t.leafPrice, right[0].rank}, {right[1].worth - 2*t.leafPrice, right[1].rank}}
}

func sweepForwards(cells []cell, counts, before [][2]cost) {
	var first, second cost
	before = before[:len(cells)]
	for i := range cells {
		c := &cells[i]
		count := &counts[c.class]
		a, b := count[0]+c.weight[0], count[1]+c.weight[1]
		count[0], count[1] = a, b
		first, second = max(first, a), max(second, b)
		before[i][0], before[i][1] = first+c.barred, second+c.barred
	}
}

func sweepBackwards(cells []cell, counts, before [][2]cost) (best [2]stump) {
	var first, second cost
	before = before[:len(cells)]
	for i := len(cells) - 1; i > 0; i-- {
		c := &cells[i]
		count := &counts[c.class]
		a, b := count[0]+c.weight[0], count[1]+c.weight[1]
		count[0], count[1] = a, b
		first, second = max(first, a), max(second, b)
		if right := before[i-1][0] + first; right > best[0].worth {
			best[0] = stump{right, cells[i-1].rank}
		}
		if right := before[i-1][1] + second; right > best[1].worth {
			best[1] = stump{right, cells[i-1].rank}
		}
	}
	return best
}

func (t *stumps) supportOf(cells []cell, branch int) (support float64) {
	for i := range cells {
		support += float64(cells[i].weight[branch]) * t.supportPer[cells[i].class]
	}
	return support
}

// barSmallLeaves rules out the thresholds that leave less than min_leaf on a side.
func (t *stumps) barSmallLeaves(cells []cell, branch int) {
	for i, support := 0, 0.0; i < len(cells); i++ {
		support += t.supportOf(cells[i:i+1], branch)
		if support >= t.minLeaf {
			break
		}
		t.before[i][branch] = -never
	}
	for i, support := len(cells)-1, 0.0; i > 0; i-- {
		support += t.supportOf(cells[i:i+1], branch)
		if support >= t.minLeaf {
			break
		}
		t.before[i-1][branch] = -never
	}
}

// values yields the cells of each value that a branch has, and the weight of its heaviest class.
func values(cells []cell, branch int) iter.Seq2[[]cell, cost] {
	return func(yield func([]cell, cost) bool) {
		start, heaviest := 0, cost(0)
		for i := range cells {
			heaviest = max(heaviest, cells[i].weight[branch])
			if cells[i].barred != 0 {
				continue
			}
			if heaviest > 0 && !yield(cells[start:i+1], heaviest) {
				return
			}
			start, heaviest = i+1, 0
		}
	}
}

func (t *stumps) multiway(cells []cell, branch, mostLeaves int) stump {
	right, leaves, supported := cost(0), 0, 0
	for value, heaviest := range values(cells, branch) {
		right, leaves = right+heaviest, leaves+1
		if t.minLeaf == 0 || t.supportOf(value, branch) >= t.minLeaf {
			supported++
		}
	}
	if supported < 2 || leaves > mostLeaves {
		return stump{worth: -never}
	}
	return stump{worth: right - t.leavesCost(leaves)}
}

func (t *stumps) bestOneAgainstRest(cells []cell, branch int) stump {
	best, whole := stump{worth: -never}, t.supportOf(cells, branch)
	for value, heaviest := range values(cells, branch) {
		if support := t.supportOf(value, branch); t.minLeaf > 0 && min(support, whole-support) < t.minLeaf {
			continue
		}
		copy(t.counts, t.totals)
		for _, c := range value {
			t.counts[c.class][branch] -= c.weight[branch]
		}
		for _, rest := range t.counts {
			if worth := heaviest + rest[branch] - 2*t.leafPrice; worth > best.worth {
				best = stump{worth, value[0].rank}
			}
		}
		t.effort.spend(len(value) + len(t.counts))
	}
	return best
}

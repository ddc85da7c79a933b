package split

import "github.com/sqlite-dtree/sqlite-dtree/internal/base/info"

// Scoring a cut takes a step for each class, so with thousands of them the
// searches in the other files would take rows × classes. These find the same
// splits in time that follows the rows: as a row moves across the cut, only its
// own class's term of the cost changes.

// ManyClasses is the number of classes at a node past which that is quicker.
const ManyClasses = 64

// A movingCut has some of a node's rows on its left.
type movingCut struct {
	*Finder
	criterion             classCriterion
	left                  Stats
	weight, leftSupport   info.Sum
	leftTerms, rightTerms info.Sum
}

// restart puts all the rows on the right.
func (c *movingCut) restart() {
	*c = movingCut{Finder: c.Finder, criterion: c.criterion, left: c.left}
	clear(c.left)
	for _, total := range c.node.Stats {
		c.rightTerms.Add(c.criterion.term(total))
	}
}

// move takes rows to the left.
func (c *movingCut) move(entries []Entry) {
	for _, e := range entries {
		slot, amount := c.targets.Slot[e.Row], c.targets.amount(e.Row)
		before, after, total := c.left[slot], c.left[slot]+amount, c.node.Stats[slot]
		c.leftTerms.Add(-c.criterion.term(before))
		c.leftTerms.Add(c.criterion.term(after))
		c.rightTerms.Add(-c.criterion.term(total - before))
		c.rightTerms.Add(c.criterion.term(total - after))
		c.left[slot] = after
		c.weight.Add(amount)
		if c.node.SupportPer != nil {
			amount *= c.node.SupportPer[slot]
		}
		c.leftSupport.Add(amount)
	}
}

func (c *movingCut) leftCost() float64 {
	return c.criterion.costOf(c.weight.Value(), c.leftTerms.Value())
}

// improves makes the cut the best split if it is allowed, and gains more or wins a tie.
func (c *movingCut) improves(best *Split, penalty float64, winsTie bool) bool {
	gain := c.cost - c.leftCost() - c.criterion.costOf(c.node.Weight-c.weight.Value(), c.rightTerms.Value())
	isBetter := c.beats(gain, penalty, best) || winsTie && gain >= best.Gain-c.tie
	if support := c.leftSupport.Value(); !isBetter || support < c.minLeaf || c.support-support < c.minLeaf {
		return false
	}
	best.Gain, best.Penalty, best.Information = gain, penalty, c.information(c.weight.Value())
	return true
}

func (f *Finder) bestOfManyClasses(shape Shape, entries []Entry) Split {
	c := &movingCut{Finder: f, criterion: f.rule.Criterion.(classCriterion), left: f.stats(1)}
	f.listValues(entries)
	values := make([][]Entry, len(f.ends))
	for i, start := 0, 0; i < len(values); i, start = i+1, f.ends[i] {
		values[i] = entries[start:f.ends[i]]
	}
	switch shape {
	case Threshold:
		return c.threshold(entries, values)
	case Grouping:
		return c.grouping(values)
	}
	return c.branchForEach(values)
}

func (c *movingCut) threshold(entries []Entry, values [][]Entry) Split {
	best, penalty := noSplit, c.rule.thresholdPenalty(c.node, entries)
	sweep := func(values [][]Entry, nullLeft bool) {
		for i, value := range values[:len(values)-1] {
			c.move(value)
			if c.improves(&best, penalty, c.ends[i] <= best.Cut) {
				best.Cut, best.NullLeft = c.ends[i], nullLeft
			}
		}
	}
	c.restart()
	sweep(values, false)
	if last := len(values) - 1; c.ranks[last] == NullRank {
		c.restart()
		c.move(values[last])
		sweep(values[:last], true)
	}
	return best
}

func (c *movingCut) grouping(values [][]Entry) Split {
	best, penalties := noSplit, c.groupingPenalties()
	for _, class := range c.orderingClasses() {
		order := c.orderBy(func(value int) float64 {
			part, whole := 0.0, 0.0
			for _, e := range values[value] {
				whole += c.targets.amount(e.Row)
				if int(c.targets.Slot[e.Row]) == class {
					part += c.targets.amount(e.Row)
				}
			}
			return part / whole
		})
		size := 0
		c.restart()
		for i, next := range order[:len(order)-1] {
			c.move(values[next.value])
			if c.improves(&best, penalties[i+1], false) {
				size = i + 1
			}
		}
		c.setGroup(&best, order[:size])
	}
	return best
}

func (c *movingCut) branchForEach(values [][]Entry) Split {
	split, supported := Split{Gain: c.cost, Information: info.NLogN(c.node.Weight)}, 0
	for _, value := range values {
		c.move(value)
		split.Gain -= c.leftCost()
		split.Information -= info.NLogN(c.weight.Value())
		if c.leftSupport.Value() >= c.minLeaf {
			supported++
		}
		for _, e := range value {
			c.left[c.targets.Slot[e.Row]] = 0
		}
		c.weight, c.leftSupport, c.leftTerms = info.Sum{}, info.Sum{}, info.Sum{}
	}
	return c.finishMultiway(split, len(values), supported)
}

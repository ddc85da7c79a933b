package optimal

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A cost is the weight of a tree's errors plus a price for each leaf. It is an
// integer, so that sums are exact in any order.
type cost = int64

const (
	costBits      = 58      // all the rows together weigh just under 2 to this power
	never    cost = 1 << 60 // more than any tree that is worth having
)

// A problem is what the search knows of the table. All threads share it.
type problem struct {
	settings
	table  *dataset.Table
	limits limits
	axes   []axis
	lists  [][]int32 // for each axis, all the rows in its order
	rows   []row     // by their number in the table

	scale     float64 // the cost of an error of weight 1
	isWhole   bool    // every weight is a whole number
	leafPrice cost
	minLeaf   float64 // 0 if any row is support enough
	widest    int     // the most branches that a split can have
}

// A row is one row of the table, but for its features.
type row struct {
	weight cost
	class  int32
	// isOutvoted means that rows with the same features have another, heavier
	// class. No tree gets more of them right than those.
	isOutvoted bool
	hash       [2]uint64
}

// An axis is a way to order the rows and split them. A number with NULLs has two,
// as NULL may go to either side of a threshold.
type axis struct {
	feature     int
	shape       split.Shape // a Grouping is one value against the rest
	isNullFirst bool
	ranks       []uint32 // of each row: ascending with the value, and 0 for NULL if that is first
}

func newProblem(ctx context.Context, table *dataset.Table, rows []int32, how settings) (*problem, error) {
	p := &problem{settings: how, table: table, limits: limits{unlimited, unlimited}, widest: 2}
	if depth := p.Grow.MaxDepth; depth != model.None {
		p.limits.depth = min(depth, unlimited)
	}
	if leaves := p.Grow.MaxLeaves; leaves > 0 {
		p.limits.leaves = min(leaves, unlimited)
	}
	p.weigh(rows)
	for feature := range table.Features {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.addAxes(feature, rows)
	}
	p.findOutvoted(rows)
	return p, nil
}

func (p *problem) weigh(rows []int32) {
	weightOf := func(row int32) float64 {
		if p.Grow.ClassWeights == nil {
			return p.table.Weight(row)
		}
		return p.table.Weight(row) * p.Grow.ClassWeights[p.table.Classes[row]]
	}
	total, support, lightest := 0.0, 0.0, math.Inf(1)
	for _, row := range rows {
		total, support, lightest = total+weightOf(row), support+p.table.Weight(row), min(lightest, p.table.Weight(row))
	}
	if least := p.Grow.Rule.MinLeaf; least > lightest {
		p.minLeaf = least - 1e-12*support // support that falls short only by rounding is enough
	}
	_, exponent := math.Frexp(total)
	p.scale, p.isWhole, p.rows = math.Ldexp(1, min(costBits-exponent, 1023)), true, make([]row, p.table.Labels.Len())
	for i, at := range rows {
		weight := weightOf(at)
		p.isWhole = p.isWhole && weight == math.Trunc(weight)
		p.rows[at] = row{
			weight: max(1, cost(math.Round(weight*p.scale))), class: int32(p.table.Classes[at]),
			hash: [2]uint64{ints.Mix(1, uint64(i)), ints.Mix(2, uint64(i))},
		}
	}
	// Without alpha a leaf costs just more than rounding can add up to, and so only decides ties.
	p.leafPrice = cost(min(p.Alpha, 1)*total*p.scale) + 1<<(costBits-48) + cost(len(rows))
}

func (p *problem) addAxes(feature int, rows []int32) {
	column := p.table.Columns[feature]
	entries := exact.SortColumn(column, rows)
	a, list, values := axis{feature: feature, shape: p.Grow.Shape(&column.Feature), ranks: make([]uint32, len(p.rows))}, make([]int32, len(rows)), 0
	for i, e := range entries {
		if i == 0 || e.Rank != entries[i-1].Rank {
			values++
		}
		list[i], a.ranks[rows[e.Row]] = rows[e.Row], uint32(values)
	}
	if values < 2 {
		return
	}
	p.axes, p.lists = append(p.axes, a), append(p.lists, list)
	if a.shape == split.Multiway {
		p.widest = max(p.widest, values)
	}
	if nulls := split.NullStart(entries); a.shape == split.Threshold && nulls < len(list) {
		a.isNullFirst, a.ranks = true, slices.Clone(a.ranks)
		for _, row := range list[nulls:] {
			a.ranks[row] = 0
		}
		p.axes, p.lists = append(p.axes, a), append(p.lists, slices.Concat(list[nulls:], list[:nulls]))
	}
}

// findOutvoted compares the classes among each set of rows that no split can part.
func (p *problem) findOutvoted(rows []int32) {
	byFeatures := func(a, b int32) int {
		for i := range p.axes {
			if ranks := p.axes[i].ranks; ranks[a] != ranks[b] {
				return cmp.Compare(ranks[a], ranks[b])
			}
		}
		return 0
	}
	weights := make([]cost, len(p.table.Label.Categories))
	for alike := range runs(slices.SortedStableFunc(slices.Values(rows), byFeatures), func(a, b int32) bool { return byFeatures(a, b) == 0 }) {
		heaviest := p.rows[alike[0]].class
		for _, row := range alike {
			r := &p.rows[row]
			weights[r.class] += r.weight
			if weights[r.class] > weights[heaviest] {
				heaviest = r.class
			}
		}
		for _, row := range alike {
			r := &p.rows[row]
			r.isOutvoted, weights[r.class] = r.class != heaviest, 0
		}
	}
}

// runs yields the stretches of rows that are alike.
func runs(rows []int32, isAlike func(a, b int32) bool) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for start, end := 0, 1; start < len(rows); end++ {
			if end == len(rows) || !isAlike(rows[end-1], rows[end]) {
				if !yield(rows[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// values yields the rows that have each value, from a list in the axis's order.
func (a *axis) values(list []int32) iter.Seq[[]int32] {
	return runs(list, func(first, second int32) bool { return a.ranks[first] == a.ranks[second] })
}

func (a *axis) compare(first, second int32) int { return cmp.Compare(a.ranks[first], a.ranks[second]) }

func (p *problem) support(rows []int32) (support float64) {
	for _, row := range rows {
		support += p.table.Weight(row)
	}
	return support
}

func (p *problem) leavesCost(leaves int) cost {
	if cost(leaves) > never/p.leafPrice {
		return never
	}
	return cost(leaves) * p.leafPrice
}

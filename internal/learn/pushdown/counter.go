package pushdown

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A counter implements binned.LabelCounter with queries.
type counter struct {
	*RemoteRows
	settings *grow.Settings
	room     binned.Room
	worker   *partition.Worker
	paths    map[*grow.Open]*path
	pairs    pairs
}

func (c *counter) Root(ctx context.Context) (*grow.Open, error) {
	root := grow.NewRoot(c.settings, c.Len(), len(c.bins))
	c.paths[root] = &path{}
	if !c.isPart && !binned.IsWeighted(c.Schema, c.settings) {
		for class, support := range c.Support {
			root.Counts = append(root.Counts, model.Count{Class: int32(class), Support: support})
		}
	}
	return root, c.summarise(ctx, []*grow.Open{root}, []float64{c.origin / c.settings.Scale})
}

func (c *counter) Divide(ctx context.Context, nodes []*grow.Open, routes []binned.Route) error {
	var branches []*grow.Open
	var origins []float64
	for i, o := range nodes {
		p := c.paths[o]
		p.feature, p.route = o.Split.Feature, routes[i]
		for number, branch := range o.Branches {
			c.paths[branch] = &path{parent: p, branch: uint32(number)}
			branches, origins = append(branches, branch), append(origins, o.Totals.Mean)
		}
		delete(c.paths, o)
	}
	if branches == nil {
		return nil
	}
	if err := c.summarise(ctx, branches, origins); err != nil {
		return err
	}
	for _, o := range nodes {
		partition.Bound(o, c.settings)
	}
	return nil
}

func (c *counter) summarise(ctx context.Context, nodes []*grow.Open, origins []float64) (err error) {
	// Plain counts are known from the parent's histogram, a bin and a class at a time.
	var groups []group
	for i, o := range nodes {
		for _, count := range o.Counts {
			groups = append(groups, group{node: i, rows: int(count.Support), Outcome: schema.Outcome{Actual: float64(count.Class), Weight: count.Support}})
		}
	}
	if groups == nil {
		groups, err = c.groups(ctx, c.rowsOf(nodes), c.settings.Scale, origins)
	}
	for i := 0; err == nil && i < len(nodes); i++ {
		n := 0
		for n < len(groups) && groups[n].node == i {
			n++
		}
		err, groups = c.sumUp(nodes[i], groups[:n]), groups[n:]
	}
	return err
}

// sumUp gives a node the statistics of its groups, each of which counts as one heavy row.
func (c *counter) sumUp(o *grow.Open, groups []group) error {
	s, rows := c.worker.Start(o, c.settings, binned.IsWeighted(c.Schema, c.settings)), 0
	for _, g := range groups {
		rows += g.rows
		if !c.IsRegression() {
			s.Add(split.Targets{Slot: []uint16{uint16(g.Actual)}, Amount: []float64{g.Weight}})
		} else {
			s.Add(split.Targets{Amount: []float64{g.Actual}, Weight: []float64{g.Weight}})
		}
	}
	if o.Depth == 0 && c.isPart {
		o.Rows.End = rows
	}
	if rows == 0 || rows != o.Rows.Len() {
		return remote.ErrDrift
	}
	s.Centre()
	if c.IsRegression() {
		o.Totals.Impurity = groups[0].spread / c.settings.Unit
	}
	s.Finish()
	return nil
}

// slots is how many values a row's slot can have: a class, or the side of its node's mean.
func (c *counter) slots() int { return max(2, len(c.Label.Categories)+2) }

// A cell is the rows that share a key: a node, a place among its cells, and a slot.
type cell struct {
	node, place, slot, rows int
	amount, weight          float64
}

// cells counts some nodes' rows by each of some expressions, which give a place below that many.
func (c *counter) cells(ctx context.Context, nodes []*grow.Open, relation string, places []string, size int) (cells []cell, err error) {
	slot, aggregates := "y", []string{"count(*)"}
	if c.IsWeighted || c.IsRegression() {
		aggregates = append(aggregates, c.support())
	}
	if c.IsRegression() {
		means := make([]float64, len(nodes))
		for i, o := range nodes {
			means[i] = o.Totals.Mean
		}
		relation = c.withDeviation(relation, c.settings.Scale, means)
		slot, aggregates = "CASE WHEN d < 0 THEN 1 ELSE 0 END", append(aggregates, c.weighted("abs(d)"))
	}
	slots, keys := c.slots(), make([]string, len(places))
	relation = fmt.Sprintf("(SELECT *, %s * %d + %s AS base FROM %s AS r)", c.source.AsInteger("node"), size*slots, slot, relation)
	for i, place := range places {
		keys[i] = fmt.Sprintf("base + %d * %s", slots, c.source.AsInteger(place))
	}
	err = c.tally(ctx, relation, keys, aggregates, func(key int, sums []value.Value) error {
		found := cell{node: key / slots / size, place: key / slots % size, slot: key % slots, rows: int(sums[0].Int())}
		support := sums[min(1, len(sums)-1)].Float()
		if c.IsRegression() {
			found.slot += split.MomentAbove
			found.amount, found.weight = sums[2].Float()*(c.weightScale()/c.settings.Unit), support/c.settings.Unit
		} else {
			class := int32(found.slot)
			var isPresent bool
			found.slot, isPresent = slices.BinarySearchFunc(nodes[found.node].Counts, class, func(count model.Count, class int32) int { return int(count.Class - class) })
			if !isPresent {
				return remote.ErrDrift
			}
			found.amount = support / c.settings.SupportPer(class)
		}
		cells = append(cells, found)
		return nil
	})
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(a.node-b.node, a.place-b.place, a.slot-b.slot) })
	return cells, err
}

func (c *counter) Count(ctx context.Context, nodes []*grow.Open) ([]*binned.Histogram, error) {
	work.Phase(ctx, fmt.Sprintf("the engine is counting depth %d", nodes[0].Depth))
	var places []string
	starts := []int{0}
	for feature := range c.bins {
		places = append(places, fmt.Sprintf("%d + b%d", starts[feature], feature))
		starts = append(starts, starts[feature]+c.bins[feature].Count+2)
	}
	cells, err := c.cells(ctx, nodes, c.rowsOf(nodes), places, starts[len(c.bins)])
	histograms := make([]*binned.Histogram, len(nodes))
	for i := 0; err == nil && i < len(nodes); i++ {
		n := sort.Search(len(cells), func(j int) bool { return cells[j].node > i })
		histograms[i], err = c.histogram(nodes[i], cells[:n], starts)
		cells = cells[n:]
	}
	return histograms, err
}

func (c *counter) histogram(o *grow.Open, cells []cell, starts []int) (*binned.Histogram, error) {
	h, isExact := binned.NewHistogram(o, len(cells)), !binned.IsWeighted(c.Schema, c.settings)
	for feature := range c.bins {
		rows, stats := 0, make(split.Stats, len(o.Totals.Stats))
		for ; len(cells) > 0 && cells[0].place < starts[feature+1]; cells = cells[1:] {
			found := binned.Cell{Bin: uint32(cells[0].place - starts[feature]), Slot: uint16(cells[0].slot), Rows: uint32(cells[0].rows), Amount: cells[0].amount, Weight: cells[0].weight}
			if null := uint32(c.bins[feature].Count); found.Bin > null {
				return nil, remote.ErrDrift
			} else if found.Bin == null {
				found.Bin = split.NullRank
			}
			h.Add(found)
			rows += cells[0].rows
			stats[found.Slot] += found.Amount
		}
		h.EndFeature()
		if rows != o.Rows.Len() || isExact && !slices.Equal(stats, o.Totals.Stats) {
			return nil, remote.ErrDrift
		}
		if c.IsRegression() { // which only now is known, as it takes the node's mean
			copy(o.Totals.Stats[split.MomentAbove:], stats[split.MomentAbove:])
		}
	}
	return h, nil
}

// Package grow is the one loop that grows trees.
//
// It is the textbook's recursion, unrolled: find each open node's best split,
// divide its rows among the branches, and go on with the branches that are
// still mixed. The loop never sees a row. A [Splitter] does that part: package
// exact from sorted rows, package binned from histograms, and package fractional
// from parts of rows.
package grow

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Splitter has the rows that one tree is grown on.
type Splitter interface {
	// Root returns the node of all the rows, summed up: with its Support, Impurity,
	// Counts and Class or Value, Totals and IsMixed.
	Root(ctx context.Context) (*Open, error)
	// Find gives each node its best split and that split's branches, or leaves
	// it without any.
	Find(ctx context.Context, nodes []*Open) error
	// Apply divides each node's rows among its branches, and sums up each branch.
	Apply(ctx context.Context, nodes []*Open) error
}

// Rows are ready for one kind of Splitter.
type Rows interface {
	// Splitter starts a tree, which may use the rows up.
	Splitter(ctx context.Context, settings *Settings) (Splitter, error)
}

// A Forker is a Splitter that is quicker when a small subtree is left to one thread.
type Forker interface {
	IsSmall(o *Open) bool
	// Forks are a Splitter for each thread. They may work at once, on different nodes.
	Forks() []Splitter
}

// Settings say how a tree is grown.
type Settings struct {
	Rule      split.Rule
	Binary    bool  // categories are split in two groups
	MaxDepth  int   // model.None for no limit
	MaxLeaves int   // if set, the tree grows best first up to this size
	Order     []int // if set, the features to split on in turn, whatever they gain

	MaxFeatures int // if set, how many random features each node tries
	Seed        uint64

	model.Weighing
	Scale float64 // what labels are divided by in a regression

	Space *spill.Space // which has the memory of the Splitter
}

// Shape is how a column is split.
func (s *Settings) Shape(column *schema.Feature) split.Shape {
	switch {
	case column.Cuts != nil || column.Kind == schema.Categorical && !s.Binary:
		return split.Multiway
	case column.Kind == schema.Categorical:
		return split.Grouping
	}
	return split.Threshold
}

// GroupingBytes is the memory for counting each category's classes, on all threads.
func (s *Settings) GroupingBytes(of *schema.Schema) int64 {
	const countBytes = 16
	most := 0
	for i := 0; s.Binary && i < len(of.Features); i++ {
		most = max(most, len(of.Features[i].Categories))
	}
	return countBytes * int64(most) * int64(min(len(of.Label.Categories), split.ManyClasses)) * int64(s.Space.Threads)
}

// IsLeaf reports whether a node must not be split.
func (s *Settings) IsLeaf(o *Open) bool {
	switch {
	case o.Depth == s.MaxDepth:
		return true
	case s.Order != nil:
		return len(o.order) == 0
	}
	return !o.IsMixed
}

// Tree grows a tree. The caller reserves its memory.
func Tree(ctx context.Context, splitter Splitter, settings *Settings) (model.Tree, error) {
	root, err := splitter.Root(ctx)
	if err != nil {
		return nil, err
	}
	g := grower{Settings: settings, memory: settings.Space.Memory.Sub()}
	defer g.memory.Close()
	g.nodes.Store(1)
	top := root.growing
	forker, forks := splitter.(Forker)
	switch {
	case settings.MaxLeaves > 0:
		err = g.bestFirst(ctx, splitter, root)
	case forks:
		err = g.bySubtree(ctx, splitter, forker, root)
	default:
		_, err = g.byLevel(ctx, splitter, []*Open{root}, nil)
	}
	if err != nil {
		return nil, err
	}
	return top.flatten(int(g.nodes.Load())), nil
}

type grower struct {
	*Settings
	nodes  atomic.Int64
	memory *budget.Account
}

// byLevel grows subtrees, except for the nodes that it is told to put aside.
func (g *grower) byLevel(ctx context.Context, splitter Splitter, tops []*Open, putAside func(*Open) bool) (aside []*Open, err error) {
	for branches := tops; len(branches) > 0; {
		var level []*Open
		for _, o := range branches {
			switch {
			case g.IsLeaf(o):
			case putAside != nil && putAside(o):
				aside = append(aside, o)
			default:
				level = append(level, o)
			}
		}
		if level, err = find(ctx, splitter, level); err != nil {
			return nil, err
		}
		if branches, err = g.apply(ctx, splitter, level); err != nil {
			return nil, err
		}
	}
	return aside, nil
}

// bySubtree lets the threads share each level while its nodes are large, and
// then gives each small node's whole subtree to one of them.
func (g *grower) bySubtree(ctx context.Context, splitter Splitter, forker Forker, root *Open) error {
	small, err := g.byLevel(ctx, splitter, []*Open{root}, forker.IsSmall)
	if err != nil {
		return err
	}
	forks := forker.Forks()
	return work.Each(ctx, len(forks), len(small), func(thread, i int) error {
		_, err := g.byLevel(ctx, forks[thread], small[i:i+1], nil)
		return err
	})
}

// bestFirst always divides the leaf whose split gains most; the older wins a tie.
func (g *grower) bestFirst(ctx context.Context, splitter Splitter, root *Open) (err error) {
	var waiting []*Open // the best last
	for branches, leaves := []*Open{root}, 1; leaves < g.MaxLeaves; {
		if branches, err = find(ctx, splitter, slices.DeleteFunc(branches, g.IsLeaf)); err != nil {
			return err
		}
		for _, o := range branches {
			at := sort.Search(len(waiting), func(i int) bool { return waiting[i].Split.Gain >= o.Split.Gain })
			waiting = slices.Insert(waiting, at, o)
		}
		if len(waiting) == 0 {
			break
		}
		best := waiting[len(waiting)-1]
		waiting, branches = waiting[:len(waiting)-1], nil
		if added := len(best.Branches) - 1; leaves+added <= g.MaxLeaves {
			if branches, err = g.apply(ctx, splitter, []*Open{best}); err != nil {
				return err
			}
			leaves += added
		}
	}
	return nil
}

// find returns those of the nodes that have a split, in their order.
func find(ctx context.Context, splitter Splitter, nodes []*Open) ([]*Open, error) {
	err := splitter.Find(ctx, nodes)
	return slices.DeleteFunc(nodes, func(o *Open) bool { return o.Branches == nil }), err
}

// apply makes inner nodes of the nodes, and returns all their branches.
func (g *grower) apply(ctx context.Context, splitter Splitter, nodes []*Open) (branches []*Open, err error) {
	if err := splitter.Apply(ctx, nodes); err != nil {
		return nil, err
	}
	var bytes int64
	for _, o := range nodes {
		o.Feature, o.Gain = int32(o.Split.Feature), o.gainPerRow()
		for _, branch := range o.Branches {
			o.children = append(o.children, branch.growing)
			bytes += openBytes + branch.Bytes()
		}
		branches, o.Branches = append(branches, o.Branches...), nil
	}
	const worthTelling = 1 << 10
	if grown, added := g.nodes.Add(int64(len(branches))), int64(len(branches)); grown/worthTelling > (grown-added)/worthTelling {
		work.Phase(ctx, fmt.Sprintf("growing: %d nodes", grown))
	}
	return branches, g.memory.Grow(bytes)
}

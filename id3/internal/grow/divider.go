package grow

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A divider gives open nodes their tests. It is the only part of growing that
// touches rows.
//
// Each node owns one span of every list, and of the slices below. Dividing a
// node reorders its span so that each branch owns a part, and numbers each
// branch's rows from 0 again. Nodes never share memory, and a small node's
// work stays within the processor's cache.
type divider struct {
	*Sample
	*Settings

	targets split.Targets
	branch  []uint32 // that each row takes
	place   []uint32 // of each row in its branch
	workers []*worker
}

// A span is a node's part of the sample, and what is known about it.
type span struct {
	start, end int
	view       split.Node
	features   []int // the others are constant here, and their lists are left behind
}

// A worker is one goroutine's scratch space.
type worker struct {
	finder  *split.Finder
	tests   []split.Test
	toBeat  float64
	entries []split.Entry
	rows    []int32
	support []float64 // by class; all 0 between uses
	slots   []uint16  // by class
	present []int32
}

// cacheLine is spare room that keeps two workers' small tables out of one line.
const cacheLine = 64

func newDivider(sample *Sample, settings *Settings) *divider {
	n := len(sample.rows)
	d := &divider{Sample: sample, Settings: settings, branch: make([]uint32, n), place: make([]uint32, n)}
	d.targets.Slot = make([]uint16, n)
	weighted := sample.table.Weights != nil || sample.times != nil || settings.ClassWeights != nil
	if weighted || d.isRegression() {
		d.targets.Amount = make([]float64, n)
	}
	if d.isRegression() {
		d.targets.Weight = make([]float64, n)
	}
	classes := len(sample.table.Label.Categories)
	for range threadsFor(n*len(sample.lists), settings.Limits.Threads) {
		d.workers = append(d.workers, &worker{
			finder: split.NewFinder(&settings.Rule), support: make([]float64, classes, classes+cacheLine), slots: make([]uint16, classes, classes+cacheLine),
		})
	}
	return d
}

func (d *divider) isRegression() bool { return d.table.Label.Kind != data.Categorical }

func (d *divider) root() *open {
	root := &open{draft: &draft{}, order: d.Order, seed: d.Seed, span: span{end: len(d.rows)}}
	for feature := range d.lists {
		root.features = append(root.features, feature)
	}
	d.summarise(d.workers[0], root)
	return root
}

func (d *divider) entries(o *open, feature int) []split.Entry { return d.lists[feature][o.start:o.end] }

// isSmall reports whether a node fits a core's cache, and is a small part of the work.
func (d *divider) isSmall(o *open) bool {
	const cachedCells = 1 << 17
	rows := o.end - o.start
	return rows*len(o.features) <= cachedCells && (len(d.workers) == 1 || rows <= len(d.rows)/(2*len(d.workers)))
}

// divide gives each node its test, if it has one, and returns all their branches.
func (d *divider) divide(ctx context.Context, team []*worker, level []*open) ([]*open, error) {
	rows := 0
	for _, o := range level {
		rows += o.end - o.start
	}
	// A node that one worker would be left alone with is shared by feature;
	// the rest are shared by node, largest first.
	slices.SortFunc(level, func(a, b *open) int { return (b.end - b.start) - (a.end - a.start) })
	branches, shared := make([][]*open, len(level)), 0
	for ; len(team) > 1 && shared < len(level); shared++ {
		o := level[shared]
		if size := o.end - o.start; size*len(o.features) < 4*fewCells || 2*size*len(team) < rows {
			break
		}
		var err error
		if branches[shared], err = d.divideNode(ctx, team, o); err != nil {
			return nil, err
		}
		rows -= o.end - o.start
	}
	err := work.Each(ctx, threadsFor(rows*len(d.lists), len(team)), len(level)-shared, func(w, i int) (err error) {
		branches[shared+i], err = d.divideNode(ctx, team[w:w+1], level[shared+i])
		return err
	})
	return slices.Concat(branches...), err
}

func (d *divider) divideNode(ctx context.Context, team []*worker, o *open) ([]*open, error) {
	d.dropConstantFeatures(o)
	test, found, err := d.chooseTest(ctx, team, o)
	if !found {
		return nil, err
	}
	o.Feature, o.Gain = int32(test.Feature), test.Gain/o.view.Weight

	branches := d.branchOut(o, &test)
	d.partitionRows(team[0], o, branches)
	for i, branch := range branches {
		branch.depth, branch.order, branch.features = o.depth+1, o.order, o.features
		branch.seed = data.Mix(o.seed, uint64(i))
		d.summarise(team[0], branch)
		o.children = append(o.children, branch.draft)
	}
	if !slices.ContainsFunc(branches, func(branch *open) bool { return !d.isLeaf(branch) }) {
		return branches, nil // nobody will read the lists again
	}
	return branches, work.Each(ctx, len(team), len(o.features), func(w, i int) error {
		d.partitionList(team[w], o, branches, d.entries(o, o.features[i]))
		return nil
	})
}

func (d *divider) dropConstantFeatures(o *open) {
	isConstant := func(feature int) bool {
		entries := d.entries(o, feature)
		return entries[0].Rank == entries[len(entries)-1].Rank
	}
	if slices.ContainsFunc(o.features, isConstant) {
		o.features = slices.DeleteFunc(slices.Clone(o.features), isConstant)
	}
}

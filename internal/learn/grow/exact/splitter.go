// Package exact is the Splitter that tries every cut, on presorted rows in memory.
//
// Each feature has a list of the rows in the order of its values, and each node
// owns one range of every list. Dividing a node keeps each branch's part of a
// list in order, so the rows are sorted only once.
package exact

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
)

// A splitter implements grow.Splitter and grow.Forker.
type splitter struct {
	*partition.Partition
	settings *grow.Settings
	lists    [][]split.Entry
	places   []uint32 // of each row in its branch, while its node is divided

	workers []*worker
	team    *grow.Chooser // which uses as many threads as there are workers
}

// A worker is one goroutine's scratch space.
type worker struct {
	*partition.Worker
	chooser *grow.Chooser
	view    view
	entries []split.Entry
}

// SplitterRowBytes is what growing a tree takes for each row, beyond the lists.
const SplitterRowBytes = 56

// Splitter implements grow.Rows.
func (sample *Sorted) Splitter(_ context.Context, settings *grow.Settings) (grow.Splitter, error) {
	if err := settings.Space.Memory.Reserve(SplitterRowBytes*int64(sample.Len()) + settings.GroupingBytes(sample.Schema)); err != nil {
		return nil, err
	}
	return sample.newSplitter(settings), nil
}

func (sample *Sorted) newSplitter(settings *grow.Settings) *splitter {
	rows, columns := len(sample.Rows), sample.Table.Features
	threads := grow.ThreadsFor(rows*len(columns), settings.Space.Threads)
	s := &splitter{
		Partition: partition.New(*sample.Sample, settings), settings: settings, lists: sample.lists,
		places: make([]uint32, rows), team: grow.NewChooser(settings, columns, threads),
	}
	for range threads {
		s.workers = append(s.workers, &worker{Worker: partition.NewWorker(sample.Schema), chooser: grow.NewChooser(settings, columns, 1)})
	}
	return s
}

func (s *splitter) Root(context.Context) (*grow.Open, error) {
	return s.Partition.Root(s.workers[0].Worker), nil
}

func (s *splitter) Find(ctx context.Context, nodes []*grow.Open) error {
	return grow.Share(ctx, len(s.workers), nodes,
		func(o *grow.Open) error { return s.team.Choose(ctx, o, s.view(s.workers[0], o)) },
		func(thread int, o *grow.Open) error {
			w := s.workers[thread]
			return w.chooser.Choose(ctx, o, s.view(w, o))
		})
}

func (s *splitter) Apply(ctx context.Context, nodes []*grow.Open) error {
	return grow.Share(ctx, len(s.workers), nodes,
		func(o *grow.Open) error { return s.divide(ctx, s.workers, o) },
		func(thread int, o *grow.Open) error { return s.divide(ctx, s.workers[thread:thread+1], o) })
}

// IsSmall reports whether a node fits a core's cache, and is a small part of the work.
func (s *splitter) IsSmall(o *grow.Open) bool {
	const cachedCells = 1 << 17
	rows := o.Rows.Len()
	return rows*len(o.Features) <= cachedCells && (len(s.workers) == 1 || rows <= len(s.Rows)/(2*len(s.workers)))
}

func (s *splitter) Forks() (forks []grow.Splitter) {
	for i := range s.workers {
		fork := *s
		fork.workers = s.workers[i : i+1]
		forks = append(forks, &fork)
	}
	return forks
}

// A view implements grow.View.
type view struct {
	*splitter
	worker  *worker
	node    *grow.Open
	targets split.Targets
}

func (s *splitter) view(w *worker, o *grow.Open) *view {
	w.view = view{s, w, o, s.TargetsOf(o)}
	return &w.view
}

func (v *view) List(feature int) split.List {
	return split.List{Entries: v.entries(v.node, feature), Targets: &v.targets}
}

func (v *view) Values(feature int, e split.Entry) (low, high float64) {
	x := v.Value(v.RowsOf(v.node)[e.Row], feature)
	return x, x
}

func (v *view) Pairs(candidates []split.Candidate) split.PairCounter {
	return v.Partition.Pairs(v.worker.Worker, v.node, candidates)
}

// Trials gives each feature's best split of the sample.
func (sample *Sorted) Trials(ctx context.Context, settings *grow.Settings) ([]grow.Trial, error) {
	s, trials := sample.newSplitter(settings), make([]grow.Trial, len(sample.lists))
	root := s.Partition.Root(s.workers[0].Worker)
	return trials, work.Each(ctx, len(s.workers), len(trials), func(thread, feature int) error {
		w := s.workers[thread]
		trials[feature] = w.chooser.Try(root, s.view(w, root), feature)
		return nil
	})
}

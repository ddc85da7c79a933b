package fractional

import (
	"cmp"
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// bytesPerRow is what a node takes for each of its rows while it waits.
const bytesPerRow = 2 * (4 + 8)

// scratchRowBytes is for sorting and summing up the rows of one node.
const scratchRowBytes = 100

type splitter struct {
	settings *grow.Settings
	all      Sample
	chooser  *grow.Chooser
	scratch  *partition.Worker

	rows   map[*grow.Open]Sample // of the nodes that may still be split
	memory *budget.Account
	held   int64 // the number of those rows
}

// Splitter implements grow.Rows.
func (s Sample) Splitter(_ context.Context, settings *grow.Settings) (grow.Splitter, error) {
	return s.newSplitter(settings), settings.Space.Memory.Reserve(scratchRowBytes * int64(len(s.Rows)))
}

func (s Sample) newSplitter(settings *grow.Settings) *splitter {
	return &splitter{
		settings: settings, all: s, chooser: grow.NewChooser(settings, s.Table.Features, 1),
		scratch: partition.NewWorker(s.Schema), rows: map[*grow.Open]Sample{}, memory: settings.Space.Memory.Sub(),
	}
}

func (s *splitter) Root(context.Context) (*grow.Open, error) {
	root := grow.NewRoot(s.settings, 0, len(s.all.Table.Features))
	s.open(root, s.all)
	return root, nil
}

// open sums up a node's rows, and keeps them if it may be split.
func (s *splitter) open(o *grow.Open, rows Sample) {
	o.Rows = dataset.Range{End: len(rows.Rows)}
	partition.New(rows.Sample, s.settings).Summarise(s.scratch, o)
	if !s.settings.IsLeaf(o) {
		s.rows[o], s.held = rows, s.held+int64(len(rows.Rows))
	}
}

func (s *splitter) close(o *grow.Open) {
	s.held -= int64(o.Rows.Len())
	delete(s.rows, o)
}

func (s *splitter) Find(ctx context.Context, nodes []*grow.Open) error {
	for _, o := range nodes {
		if err := cmp.Or(ctx.Err(), s.chooser.Choose(ctx, o, s.newView(s.rows[o]))); err != nil {
			return err
		}
		if o.Branches == nil {
			s.close(o)
		}
	}
	return nil
}

func (s *splitter) Apply(ctx context.Context, nodes []*grow.Open) error {
	for _, o := range nodes {
		var conditions []model.Condition
		for _, branch := range o.Branches {
			conditions = append(conditions, branch.When)
		}
		rows := s.rows[o]
		s.close(o)
		unknown := len(rows.Rows) - len(rows.Known(o.Split.Feature).Rows)
		after := s.held + int64(len(rows.Rows)) + int64(unknown)*int64(len(conditions)-1)
		if err := cmp.Or(ctx.Err(), s.memory.GrowTo(bytesPerRow*after)); err != nil {
			return err
		}
		for i, part := range rows.Divide(o.Split.Feature, conditions) {
			s.open(o.Branches[i], part)
		}
	}
	return nil
}

// Trials gives each feature's best split of the sample.
func (s Sample) Trials(ctx context.Context, settings *grow.Settings) (trials []grow.Trial, err error) {
	splitter := s.newSplitter(settings)
	rows := splitter.newView(s)
	for feature := 0; feature < len(s.Table.Features) && ctx.Err() == nil; feature++ {
		trials = append(trials, splitter.chooser.Try(rows.node, rows, feature))
	}
	return trials, ctx.Err()
}

// A view implements grow.View. It holds the list of one feature at a time.
type view struct {
	*splitter
	sample Sample
	whole  *partition.Partition
	node   *grow.Open

	feature int
	known   Sample
	list    split.List
}

func (s *splitter) newView(rows Sample) *view {
	whole := partition.New(rows.Sample, s.settings)
	return &view{splitter: s, sample: rows, whole: whole, node: whole.Root(s.scratch), feature: model.None}
}

func (v *view) List(feature int) split.List {
	if feature == v.feature {
		return v.list
	}
	v.feature, v.known, v.list = feature, v.sample.Known(feature), split.List{}
	if len(v.known.Rows) == 0 {
		return v.list
	}
	rows, node := v.whole, v.node
	if len(v.known.Rows) < len(v.sample.Rows) {
		rows = partition.New(v.known.Sample, v.settings)
		node = rows.Root(v.scratch)
		v.list.Known = &node.Totals
	}
	v.list.Entries, v.list.Targets = exact.SortColumn(v.sample.Columns[feature], v.known.Rows), new(rows.TargetsOf(node))
	return v.list
}

func (v *view) Values(feature int, e split.Entry) (low, high float64) {
	v.List(feature)
	x := v.known.value(feature, int(e.Row))
	return x, x
}

func (v *view) Pairs(candidates []split.Candidate) split.PairCounter {
	return v.whole.Pairs(v.scratch, v.node, candidates)
}

package id3

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Train learns to predict the column label from the source's other columns.
func Train(ctx context.Context, source Source, label string, options Options) (*Model, error) {
	l, err := newLearner(ctx, source, label, options)
	if err != nil {
		return nil, err
	}
	return work.Supervise(ctx, l.train)
}

func (l *learner) train(ctx context.Context) (*Model, error) {
	if l.needsContentOrder() {
		l.orderByContent()
	}
	work.Phase(ctx, "sorting")
	sample, err := grow.Sort(ctx, l.table, l.summingOrder(l.rows), l.limits.Threads)
	if err != nil {
		return nil, err
	}
	warnings := append(l.table.Warnings, l.leakWarnings(sample)...)
	m, err := l.fit(ctx, sample, l.rows)
	if err != nil {
		return nil, err
	}

	m.Report.Algorithm, m.Report.Rows, m.Report.SkippedRows = l.options.Algorithm, int64(l.table.Len()), int64(l.table.Skipped)
	var predicted []bool
	if m.Forest {
		predicted, err = l.judgeForest(ctx, m)
	} else {
		m.Report.TrainingScore, predicted = score.OfLeaves(m), leafClasses(m)
	}
	if err != nil {
		return nil, err
	}
	if !m.IsRegression() {
		m.Report.Commonest = slices.Index(l.support, slices.Max(l.support))
	}
	m.Report.Warnings = append(warnings, unpredictedWarnings(m, predicted)...)
	work.Warn(ctx, m.Report.Warnings)
	return &Model{m}, nil
}

// A learner is a table, and options that are complete and fit it.
type learner struct {
	table   *data.Table
	rows    []int32
	options Options
	limits  data.Limits
	bytes   int64 // the memory that is spoken for
	order   []int
	bags    []bag // of the last forest

	weighing   grow.Weighing
	evidence   float64   // how many rows the table is worth
	lightest   float64   // the least weight of a row
	support    []float64 // of each class
	labelScale float64
}

func newLearner(ctx context.Context, source Source, label string, o Options) (*learner, error) {
	if err := o.checkValues(); err != nil {
		return nil, err
	}
	l := &learner{options: o, limits: data.MachineLimits()}
	l.limits.Memory.MaxMB = o.MaxMemoryMB
	if o.Threads > 0 {
		l.limits.Threads = min(o.Threads, 4*runtime.NumCPU())
	}
	var err error
	l.table, err = data.Read(ctx, source, data.Choices{
		Label: label, Weight: o.Weight, Task: o.Task, Features: o.Features, Exclude: o.Exclude,
		Categorical: o.Categorical, Numeric: o.Numeric, Order: o.Order, Missing: o.Missing, Cuts: o.Cuts,
	}, l.limits)
	if err != nil {
		return nil, err
	}
	if len(l.table.Features) == 0 {
		return nil, errors.New("no column is left to learn from; the source needs a feature beside the label")
	}
	if l.rows = l.table.Rows(); l.table.Weights != nil {
		l.rows = l.table.RowsByContent()
	}
	l.bytes, l.labelScale = l.table.Bytes, l.scale()
	l.weighRows()
	for _, step := range []func() error{l.fillDefaults, l.weighClasses, l.findOrder} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return l, l.reserve(l.groupingBytes())
}

// countsAreWhole reports whether every sum is exact, and so the same in any order.
func (l *learner) countsAreWhole() bool {
	return l.table.Classes != nil && l.table.Weights == nil && l.weighing.ClassWeights == nil
}

// needsContentOrder reports whether the order of the rows could show in the model.
func (l *learner) needsContentOrder() bool {
	isRandom := l.options.Algorithm == forest || l.options.needsTuning()
	return isRandom || !l.countsAreWhole()
}

// orderByContent puts the rows in an order that their content alone decides.
// Weighted rows are so already, as their weights had to be summed.
func (l *learner) orderByContent() {
	if l.table.Weights == nil {
		l.rows = l.table.RowsByContent()
	}
}

// summingOrder is a copy of all rows, in the table's own order if any will do,
// as that reads its columns quickest.
func (l *learner) summingOrder(rows []int32) []int32 {
	if l.countsAreWhole() {
		return l.table.Rows()
	}
	return slices.Clone(rows)
}

func (l *learner) findOrder() error {
	for _, name := range l.options.Order {
		feature := slices.IndexFunc(l.table.Features, func(c *data.Column) bool { return data.Fold(c.Name) == data.Fold(name) })
		if slices.Contains(l.order, feature) {
			return fmt.Errorf(`option "order" names %s twice`, suggest.Quote(name))
		}
		l.order = append(l.order, feature)
	}
	return nil
}

// reserve counts more memory against the budget.
func (l *learner) reserve(bytes int64) error {
	l.bytes += bytes
	return l.limits.Memory.Check(l.bytes)
}

// sampleBytes is the memory of one more copy of the sorted lists.
func (l *learner) sampleBytes() int64 {
	return int64(l.table.Len()) * int64(8*len(l.table.Features)+48)
}

// groupingBytes is the memory for counting each category's classes.
func (l *learner) groupingBytes() int64 {
	most := 0
	for _, column := range l.table.Features {
		most = max(most, len(column.Categories))
	}
	if l.options.Split != binary {
		return 0
	}
	return 16 * int64(most) * int64(len(l.support)) * int64(l.limits.Threads)
}

// fit learns a model from a sample of those rows, which it uses up.
func (l *learner) fit(ctx context.Context, sample *grow.Sample, rows []int32) (*tree.Model, error) {
	m := &tree.Model{Label: l.table.Label.Feature, Forest: l.options.Algorithm == forest, ClassWeights: l.weighing.ClassWeights, Scale: l.labelScale}
	for _, column := range l.table.Features {
		m.Features = append(m.Features, column.Feature)
	}
	r, err := l.newRecipe(ctx, sample, rows)
	if err != nil {
		return nil, err
	}
	if m.Report.Options, err = r.chosen().MarshalJSON(); err != nil {
		return nil, err
	}
	if m.Forest {
		m.Trees, err = l.growForest(ctx, r, sample, rows)
		return m, err
	}
	t, err := r.tree(ctx, sample)
	m.Trees = []tree.Tree{t}
	return m, err
}

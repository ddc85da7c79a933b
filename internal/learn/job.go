// Package learn turns rows and options into a model.
//
// [Load] reads the table and completes the options. [Train] then follows the file
// of the algorithm: tree.go grows and prunes one tree, tune.go chooses what the
// options leave open, optimal.go searches for the best, forest.go grows many,
// and boost.go adds one to another. memory.go and remote.go decide where the rows are counted.
package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/pushdown"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Job is a table, and options that are complete and fit it.
type Job struct {
	Table   *data.Table
	Rows    []int32 // of a table in memory; sorted by content if their order could change the model
	Options Options
	Limits  data.Limits

	bytes     int64        // the memory that is spoken for
	order     []int        // the features of the option "order"
	monotone  []int8       // the direction of each feature, if any has one
	hashes    *data.Hashes // of the rows' content, once needed
	isOrdered bool         // Rows, or the file, follow the hashes

	file *binned.File    // of a table on file, once needed
	away *pushdown.Table // of a table that stays with its engine

	weighing   model.Weighing
	evidence   float64   // how many rows the table is worth
	lightest   float64   // the least weight of a row
	support    []float64 // of each class
	labelScale float64
}

// Load reads a source to learn from.
func Load(ctx context.Context, source data.Source, label string, o Options) (*Job, error) {
	return load(ctx, source, label, o, Folding{})
}

func load(ctx context.Context, source data.Source, label string, o Options, folding Folding) (*Job, error) {
	j, err := newJob(o)
	if err != nil {
		return nil, err
	}
	choices := j.choices(label)
	choices.Group, choices.Time, choices.KeepsPlaces = folding.Group, folding.Time, folding.KeepsPlaces
	if err := j.read(ctx, source, choices); err != nil {
		return nil, err
	}
	return work.Supervise(ctx, j.complete)
}

// newJob checks the options, before any row is read.
func newJob(o Options) (*Job, error) {
	if o.Loss != "" && o.Task == "" {
		o.Task = data.Regression
	}
	j := &Job{Options: o, Limits: data.MachineLimits()}
	j.Limits.Memory.MaxMB = o.MaxMemoryMB
	if o.Threads > 0 {
		j.Limits.Threads = min(o.Threads, 4*runtime.NumCPU())
	}
	return j, o.checkValues()
}

func (j *Job) choices(label string) data.Choices {
	o := &j.Options
	return data.Choices{
		Label: label, Weight: o.Weight, Task: o.Task, Features: o.Features, Exclude: o.Exclude,
		Categorical: o.Categorical, Numeric: o.Numeric, Order: o.Order, Missing: o.Missing, Cuts: o.Cuts,
		Monotone: slices.Sorted(maps.Keys(o.Monotone)), IsBinned: o.Bins != nil || o.Algorithm == boosted,
	}
}

func (j *Job) read(ctx context.Context, source data.Source, choices data.Choices) (err error) {
	if j.Table, err = data.Read(ctx, source, choices, j.Limits); err != nil {
		return err
	}
	if len(j.Table.Features) == 0 {
		return errNoFeatures
	}
	if j.Options.Algorithm == boosted {
		return work.Do(ctx, func(context.Context) error { return j.fitForBoosting() })
	}
	return nil
}

var errNoFeatures = errors.New("no column is left to learn from; the source needs a feature beside the label")

func (j *Job) isInMemory() bool { return j.Table.Space == nil && j.away == nil }

func (j *Job) complete(ctx context.Context) (*Job, error) {
	if j.bytes += j.Table.Bytes; j.isInMemory() {
		j.Rows = j.Table.Rows()
	}
	j.labelScale = j.scale()
	if j.Table.Weights != nil || j.Table.Classes == nil {
		if err := j.orderByContent(ctx); err != nil {
			return nil, err
		}
	}
	j.weighRows(ctx)
	for _, step := range []func() error{j.fillDefaults, j.weighClasses, j.findOrder, j.findMonotone, j.checkMaxFeatures} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if j.Options.holdsOut() || j.Options.subsamples() || j.Options.Algorithm == optimalTree || !j.countsAreWhole() {
		if err := j.orderByContent(ctx); err != nil {
			return nil, err
		}
	}
	return j, j.Reserve(j.groupingBytes())
}

// Header describes the table's columns, for a model of it.
func (j *Job) Header() *model.Header {
	h := &model.Header{Label: j.Table.Label.Feature, ClassWeights: j.weighing.ClassWeights, Scale: j.labelScale}
	for _, column := range j.Table.Features {
		h.Features = append(h.Features, column.Feature)
	}
	return h
}

// featureNamed finds a feature that reading the table has made sure of.
func (j *Job) featureNamed(name string) int {
	return slices.IndexFunc(j.Table.Features, func(c *data.Column) bool { return data.Fold(c.Name) == data.Fold(name) })
}

func (j *Job) checkMaxFeatures() error {
	if most, features := valueOr(j.Options.MaxFeatures, 0), len(j.Table.Features); most > features {
		return fmt.Errorf(`option "max_features" is %d, but there are only %d features`, most, features)
	}
	return nil
}

func (j *Job) findOrder() error {
	for _, name := range j.Options.Order {
		feature := j.featureNamed(name)
		if slices.Contains(j.order, feature) {
			return fmt.Errorf(`option "order" names %s twice`, suggest.Quote(name))
		}
		j.order = append(j.order, feature)
	}
	return nil
}

// Reserve counts more memory against the budget.
func (j *Job) Reserve(bytes int64) error {
	j.bytes += bytes
	return j.Limits.Memory.Check(j.bytes)
}

// groupingBytes is the memory for counting each category's classes.
func (j *Job) groupingBytes() int64 {
	if j.Options.Split != binary {
		return 0
	}
	most := 0
	for _, column := range j.Table.Features {
		most = max(most, len(column.Categories))
	}
	return 16 * int64(most) * int64(min(len(j.support), split.ManyClasses)) * int64(j.Limits.Threads)
}

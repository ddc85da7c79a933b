// Package explain shows why a model is as it is: the gain of each feature, and
// the worked calculation at each node.
package explain

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
)

// A worksheet works out splits of a table as a textbook does.
type worksheet struct {
	*learn.Job
	header   *model.Header
	settings grow.Settings
}

// newWorksheet seeks each feature's best split by the job's criterion, with no
// penalty and no limit but min_leaf.
func newWorksheet(job *learn.Job) *worksheet {
	settings := job.GrowSettings()
	settings.Rule = split.Rule{Criterion: settings.Rule.Criterion, MinLeaf: settings.Rule.MinLeaf}
	return &worksheet{job, job.Header(), settings}
}

func (w *worksheet) bestSplits(ctx context.Context, rows []int32) ([][]model.Condition, error) {
	sample, err := exact.Sort(ctx, w.Table, rows, w.Limits.Threads)
	if err != nil {
		return nil, err
	}
	return sample.BestSplits(ctx, &w.settings)
}

// A part is some rows, summed up. Its impurity is entropy in bits, or scaled
// variance for a regression.
type part struct {
	rows              []int32
	support, impurity float64
}

// A working is one split worked out.
type working struct {
	whole       part
	branches    []part
	after, gain float64
}

// workOut divides rows by conditions on a feature. Rows that meet none stay
// together, as one more branch that is not listed.
func (w *worksheet) workOut(rows []int32, feature int, branches []model.Condition) working {
	byBranch, branchOf := make([][]int32, 1+len(branches)), predict.BranchFinder(branches)
	for _, row := range rows {
		i := 1 + branchOf(w.Table.Features[feature].Values.At(int(row)))
		byBranch[i] = append(byBranch[i], row)
	}
	scratch := partition.NewWorker(w.Table)
	worked := working{whole: w.sumUp(scratch, rows)}
	var after info.Sum
	for _, rows := range byBranch {
		p := w.sumUp(scratch, rows)
		after.Add(p.support / worked.whole.support * p.impurity)
		worked.branches = append(worked.branches, p)
	}
	worked.branches, worked.after = worked.branches[1:], after.Value()
	worked.gain = w.header.Unscaled(info.Gain(worked.whole.impurity, worked.after))
	return worked
}

func (w *worksheet) sumUp(scratch *partition.Worker, rows []int32) part {
	if len(rows) == 0 {
		return part{}
	}
	n := partition.Summary(scratch, partition.Sample{Table: w.Table, Rows: rows}, &w.settings)
	if w.header.IsRegression() {
		return part{rows, n.Support, n.Impurity}
	}
	// The working is in bits and without class weights, whatever the criterion.
	counts := make([]float64, len(n.Counts))
	for i, count := range n.Counts {
		counts[i] = count.Support
	}
	return part{rows, n.Support, info.Entropy(counts)}
}

// splitInformation is the entropy of the branches' sizes.
func (w working) splitInformation() float64 {
	supports := make([]float64, len(w.branches))
	for i := range w.branches {
		supports[i] = w.branches[i].support
	}
	return info.Entropy(supports)
}

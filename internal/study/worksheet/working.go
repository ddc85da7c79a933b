// Package worksheet works out splits as a textbook does: the gain of each feature, and
// the calculation at each node of a tree.
package worksheet

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/fractional"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A worksheet works out splits of a table as a textbook does.
type worksheet struct {
	*dataset.Sample
	*spill.Space
	options  *options.Complete
	header   *model.Header
	rule     split.Rule // as training had it
	settings grow.Settings
	shares   bool // rows that do not know a feature go down every branch
}

// newWorksheet seeks each feature's best split by the options' criterion, with no limit but min_leaf.
func newWorksheet(rows *dataset.Sample, space *spill.Space, o *options.Complete) *worksheet {
	w := &worksheet{Sample: rows, Space: space, options: o, header: o.Header(), settings: o.Growing(), shares: learn.SharesNulls(&o.Options, rows.Table)}
	w.rule, w.settings.Space = w.settings.Rule, space
	for i := range rows.Features {
		if rows.Features[i].IsWithheld {
			w.rule.Features--
		}
	}
	rule := &w.settings.Rule
	rule.Features = w.rule.Features
	rule.MinGain, rule.MaxBranches, rule.Monotone = 0, 0, nil
	rule.ShowsLosers = true
	return w
}

func (w *worksheet) allRows() fractional.Sample { return fractional.Sample{Sample: *w.Sample} }

func (w *worksheet) trials(ctx context.Context, rows fractional.Sample) ([]grow.Trial, error) {
	scratch := w.Sub(w.Threads)
	defer scratch.Close()
	if err := scratch.Memory.Reserve(exact.SplitterRowBytes*int64(rows.Len()) + w.settings.GroupingBytes(w.Schema)); err != nil {
		return nil, err
	}
	if w.shares {
		return rows.Trials(ctx, &w.settings)
	}
	sorted, err := exact.Sort(ctx, scratch, &rows.Sample)
	if err != nil {
		return nil, err
	}
	return sorted.Trials(ctx, &w.settings)
}

// divide gives the rows that go down each branch.
func (w *worksheet) divide(rows fractional.Sample, feature int, conditions []model.Condition) []fractional.Sample {
	if w.shares {
		return rows.Divide(feature, conditions)
	}
	branches, _ := rows.Sort(feature, conditions)
	return branches
}

// A part is some rows, summed up.
type part struct {
	support float64
	counts  []model.Count
	// The textbook's measures, without class weights. For a regression the first is scaled variance.
	entropy, gini float64
	// What the criterion sees; cost is its impurity times the weight.
	weight, cost float64
}

func (w *worksheet) sumUp(scratch *partition.Worker, rows fractional.Sample) part {
	if len(rows.Rows) == 0 {
		return part{}
	}
	n := partition.Summary(scratch, rows.Sample, &w.settings)
	p := part{support: n.Support, counts: n.Counts, entropy: n.Impurity, weight: w.settings.Weight(n)}
	p.cost = n.Impurity * p.weight
	if !w.header.IsRegression() {
		counts := make([]float64, len(n.Counts))
		for i, count := range n.Counts {
			counts[i] = count.Support
		}
		p.entropy, p.gini = info.Entropy(counts), info.Gini(counts)
	}
	return p
}

// A working is one split worked out.
type working struct {
	feature  int
	whole    part
	branches []part

	after, gini            float64 // the branches' mean entropy and Gini impurity
	gain, splitInformation float64
	seen                   split.Split // as the criterion sees it
}

// workOut divides rows by a trial's conditions. Rows that meet none stay together,
// as one more branch that is not listed. If NULLs are shared, the gain is that of
// the rows that know the feature, times their share.
func (w *worksheet) workOut(rows fractional.Sample, trial grow.Trial) working {
	scratch := partition.NewWorker(w.Schema)
	worked := working{feature: trial.Feature, whole: w.sumUp(scratch, rows), seen: trial.Split}
	known := worked.whole
	if w.shares {
		rows = rows.Known(trial.Feature)
		known = w.sumUp(scratch, rows)
	}
	branches, rest := rows.Sort(trial.Feature, trial.Branches)
	supports := []float64{max(0, worked.whole.support-known.support)}
	weights := []float64{max(0, worked.whole.weight-known.weight)}
	var after info.Sum
	cost := 0.0
	for _, branch := range append(branches, rest) {
		p := w.sumUp(scratch, branch)
		if p.support > 0 {
			after.Add(p.support / known.support * p.entropy)
			worked.gini += p.support / known.support * p.gini
		}
		worked.branches, supports, weights, cost = append(worked.branches, p), append(supports, p.support), append(weights, p.weight), cost+p.cost
	}
	worked.branches, worked.after, worked.splitInformation = worked.branches[:len(branches)], after.Value(), info.Entropy(supports)
	worked.gain = w.header.Unscaled(known.support / worked.whole.support * info.Gain(known.entropy, worked.after))
	worked.seen.Gain, worked.seen.Information = info.Gain(known.cost, cost), worked.whole.weight*info.Entropy(weights)
	return worked
}

// forClasses is x, or NaN in a regression.
func (w *worksheet) forClasses(x float64) float64 {
	if w.header.IsRegression() {
		return math.NaN()
	}
	return x
}

func (w *worksheet) gainRatio(worked *working) float64 {
	if worked.splitInformation == 0 {
		return w.forClasses(0)
	}
	return w.forClasses(min(1, worked.gain/worked.splitInformation))
}

// threshold is the t of a split x ≤ t, or NULL.
func (w *worksheet) threshold(trial *grow.Trial) value.Value {
	if b := trial.Branches; len(b) == 2 && model.IsCut(&b[0], &b[1]) && w.Features[trial.Feature].NegatedName == "" {
		return w.Table.Features[trial.Feature].Decode(b[0].High)
	}
	return value.Value{}
}

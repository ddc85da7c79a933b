package learn

import (
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/boost"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/forest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/optimal"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/scorecard"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A method is the learner of an options.Algorithm, and what it needs of the rows and of memory.
type method interface {
	learner(o *options.Complete, treesAtOnce int) learner.Learner
	checkRows(rows int) error
	cutting(o *options.Options) dataset.Cutting
	// order is the least that the rows must be sorted for the model not to depend on how they were read.
	order(o *options.Options, isRegression bool) dataset.Order

	// draws counts the datasets that it draws from its rows at once.
	draws(n needs, treesAtOnce int) int
	// rowBytes is what it keeps for each row besides, given the bytes of a row's bins.
	rowBytes(n needs, binBytes int64) int64
	histogramBytes(memory *budget.Account) int64
	// modelNodes guesses those of its model, given those of a tree that has no limit on its leaves.
	modelNodes(n needs, ofATree float64) float64
}

var methods = map[string]method{
	options.Auto: growing{}, options.ID3: growing{}, options.C45: growing{}, options.CART: growing{},
	options.Optimal: searching{}, options.Forest: bagging{}, options.Boost: boosting{}, options.Scorecard: scoring{},
}

func methodOf(o *options.Options) method { return methods[o.Kind().Name] }

// growing makes one greedy tree. The other methods embed it, and say where they differ.
type growing struct{}

func (growing) learner(o *options.Complete, _ int) learner.Learner { return tree.Learner{Complete: o} }
func (growing) checkRows(int) error                                { return nil }
func (growing) cutting(o *options.Options) dataset.Cutting         { return dataset.Cutting{Most: *o.Bins} }
func (growing) order(*options.Options, bool) dataset.Order         { return dataset.AsRead }
func (growing) rowBytes(needs, int64) int64                        { return 0 }
func (growing) histogramBytes(memory *budget.Account) int64        { return binned.MostHistogramBytes(memory) }
func (growing) modelNodes(_ needs, ofATree float64) float64        { return ofATree }

func (growing) draws(n needs, _ int) int {
	if n.ChoosesAlpha() || n.isRegression() && n.Kind().TunesItself && n.Prune == "" && n.Alpha == nil {
		return 1
	}
	return 0
}

type searching struct{ growing }

func (searching) learner(o *options.Complete, _ int) learner.Learner {
	return optimal.Learner{Complete: o}
}
func (searching) order(*options.Options, bool) dataset.Order { return dataset.ByContent }

type bagging struct{ growing }

func (bagging) learner(o *options.Complete, treesAtOnce int) learner.Learner {
	return forest.Learner{Complete: o, AtOnce: treesAtOnce}
}

func (bagging) draws(_ needs, treesAtOnce int) int { return treesAtOnce }

// rowBytes are for noting which trees drew the row.
func (bagging) rowBytes(n needs, _ int64) int64 {
	return int64(options.Or(n.Trees, options.UsualTrees))
}

func (bagging) modelNodes(n needs, ofATree float64) float64 {
	return min(ofATree, 2*float64(options.Or(n.MaxLeaves, math.MaxInt32))) * float64(options.Or(n.Trees, options.UsualTrees))
}

type boosting struct{ growing }

func (boosting) learner(o *options.Complete, _ int) learner.Learner {
	return boost.Learner{Complete: o}
}

func (boosting) checkRows(rows int) error {
	if rows > boost.MostRows {
		return fmt.Errorf("boosting takes up to %d rows, and the source has %d; train on a sample, or grow a single tree", boost.MostRows, rows)
	}
	return nil
}

func (boosting) cutting(o *options.Options) dataset.Cutting {
	return dataset.Cutting{Most: *o.Bins, FineEnds: !o.IsTextbookBoosting()}
}

func (boosting) order(o *options.Options, isRegression bool) dataset.Order {
	if isRegression {
		return dataset.ByFeatures
	} else if subsamples := !o.IsTextbookBoosting() || options.Or(o.Subsample, 1) < 1; subsamples {
		return dataset.ByContent
	}
	return dataset.AsRead
}

func (boosting) rowBytes(n needs, binBytes int64) int64 {
	return binBytes + boost.RowBytes(n.Options, int(n.rows), len(n.table.Label.Categories))
}

func (boosting) histogramBytes(memory *budget.Account) int64 {
	return max(binned.MostHistogramBytes(memory), boost.MostHistogramBytes(memory))
}

func (boosting) modelNodes(n needs, ofATree float64) float64 {
	const usualRounds, mostLeaves = 300, 63
	trees := options.Or(n.Trees, usualRounds) * max(1, len(n.table.Label.Categories)-1)
	return min(ofATree, 2*float64(options.Or(n.MaxLeaves, mostLeaves))) / 2 * float64(trees)
}

type scoring struct{ growing }

func (scoring) learner(o *options.Complete, _ int) learner.Learner {
	return scorecard.Learner{Complete: o}
}
func (scoring) order(*options.Options, bool) dataset.Order { return dataset.ByContent }
func (scoring) modelNodes(needs, float64) float64          { return 2 * options.UsualLines }
func (scoring) histogramBytes(*budget.Account) int64       { return scorecard.UsualBytes }

func (scoring) cutting(o *options.Options) dataset.Cutting {
	return dataset.Cutting{Most: *o.Bins, FineEnds: true}
}

package options

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// The values of "criterion", "split", "prune", "nulls" and "loss".
const (
	Entropy, GainRatio, Gini, NetGain, Variance = "entropy", "gain_ratio", "gini", "net_gain", "variance"
	Multiway, Binary                            = "multiway", "binary"
	Unpruned, Pessimistic, CostComplexity       = "none", "pessimistic", "cost_complexity"
	BranchNulls, ShareNulls                     = "branch", "share"
	Squared, Absolute, Poisson, Quantile        = "squared", "absolute", "poisson", "quantile"
	Tweedie                                     = "tweedie"
)

// treeDefaults are those of an algorithm that grows its trees by a criterion.
type treeDefaults struct {
	criterion, split, prune string
	minLeaf, confidence     float64
	merge                   bool
}

// fillDefaults completes the options from their algorithm and the table. It
// leaves unset what cross-validation is to choose.
func (o *Options) fillDefaults(rows *dataset.Facts) error {
	a := o.runsAs(rows)
	o.Task, o.Algorithm = rows.Task(), a.Name
	return a.fillDefaults(o, rows)
}

func (o *Options) fillTreeDefaults(rows *dataset.Facts) error {
	defaults, isTunedRegression := o.Kind().tree, rows.IsRegression() && o.Kind().TunesItself
	if rows.IsRegression() {
		defaults.criterion, defaults.merge = Variance, false
	}
	if isTunedRegression {
		defaults.criterion, defaults.prune = NetGain, CostComplexity
	}

	o.Criterion = cmp.Or(o.Criterion, defaults.criterion)
	o.Split = cmp.Or(o.Split, defaults.split)
	o.Prune = cmp.Or(o.Prune, defaults.prune)
	o.Merge = cmp.Or(o.Merge, &defaults.merge)
	if o.Prune == Pessimistic {
		o.Confidence = cmp.Or(o.Confidence, &defaults.confidence)
	}
	if !isTunedRegression || !o.ChoosesAlpha() {
		o.MinLeaf = cmp.Or(o.MinLeaf, new(rows.SupportOf(defaults.minLeaf)))
	}
	return o.checkFit()
}

// UsualTrees is the size of a forest.
const UsualTrees = 100

func (o *Options) fillForestDefaults(rows *dataset.Facts) error {
	tried := int(math.Sqrt(float64(len(rows.Features))))
	if rows.IsRegression() {
		tried = max(1, len(rows.Features)/3)
	}
	o.Trees, o.MaxFeatures = cmp.Or(o.Trees, new(UsualTrees)), cmp.Or(o.MaxFeatures, &tried)
	if err := o.fillTreeDefaults(rows); err != nil || !o.ChoosesAlpha() {
		return err
	}
	return errors.New(`a forest cannot choose "alpha" by cross-validation; give "alpha", or leave out "prune"`)
}

// rule is how the options choose a split.
func (o *Options) rule() split.Rule {
	rule := split.Rule{Criterion: split.Entropy{}, Choice: split.MostGain}
	switch {
	case o.Task == schema.Regression:
		rule.Criterion = split.Variance{}
	case o.Criterion == Gini:
		rule.Criterion = split.Gini{}
	}
	switch {
	case o.Order != nil:
	case o.Criterion == GainRatio:
		rule.Choice = split.GainRatio
	case o.Criterion == NetGain && (o.Task == schema.Regression || o.MaxDepth != nil || o.MaxLeaves != nil):
		// The ratio favours splitting off a few rows at a time, which wastes a limit on size.
		rule.Choice = split.MostNetGain
	case o.Criterion == NetGain:
		rule.Choice = split.NetGainRatio
	}
	return rule
}

// UsualBins is as many as a byte can number, beside NULL.
const UsualBins = 255

// fillBoostDefaults fills only what is the same for any table, so that the
// summary's options train the same model again.
func (o *Options) fillBoostDefaults(rows *dataset.Facts) error {
	o.Bins = cmp.Or(o.Bins, new(UsualBins))
	if o.IsTextbookBoosting() {
		o.MinLeaf, o.L2 = cmp.Or(o.MinLeaf, new(rows.SupportOf(20))), cmp.Or(o.L2, new(0.0))
		if o.MaxDepth == nil {
			o.MaxLeaves = cmp.Or(o.MaxLeaves, new(31))
		}
	}
	return o.fillLoss(rows)
}

// UsualLines is the most that a scorecard has, unless "max_leaves" says.
const UsualLines = 50

func (o *Options) fillCardDefaults(rows *dataset.Facts) error {
	const mostLines = 300
	o.Bins, o.MaxLeaves = cmp.Or(o.Bins, new(UsualBins)), cmp.Or(o.MaxLeaves, new(UsualLines))
	switch classes := len(rows.Label.Categories); {
	case classes > 2:
		return fmt.Errorf("a scorecard is for two classes or a number, and %s has %d classes: %s. Join any that mean the same; or make a card for each, from a source such as SELECT …, %s = %s AS y",
			suggest.Quote(rows.Label.Name), classes, suggest.List(rows.Label.CategoryNames()), sqltext.Name(rows.Label.Name), sqltext.String(rows.Label.CategoryNames()[0]))
	case classes == 1:
		return fmt.Errorf("a scorecard is for two classes or a number, and %s has only one class; train on rows of both", suggest.Quote(rows.Label.Name))
	case o.Loss == Absolute || o.Loss == Quantile:
		return errors.New(`a scorecard takes the losses "squared", "poisson" and "tweedie"; for a median or another quantile, ask tree_quantile`)
	case *o.MaxLeaves > mostLines:
		return fmt.Errorf(`a scorecard has at most %d lines; lower "max_leaves", or use "algorithm": "boost"`, mostLines)
	}
	return o.fillLoss(rows)
}

// fillLoss gives a number its loss, and checks that the labels suit it.
func (o *Options) fillLoss(rows *dataset.Facts) error {
	if !rows.IsRegression() {
		return nil
	}
	o.Loss = cmp.Or(o.Loss, Squared)
	if o.WeighsClasses() {
		return errors.New(`option "class_weight" is for classes, and this is a regression; use "weight", or set "task" to "classification"`)
	}
	least, most, name := rows.LeastLabel, rows.MostLabel, suggest.Quote(rows.Label.Name)
	if o.Loss == Tweedie {
		o.Power = cmp.Or(o.Power, new(1.5))
	}
	switch isLogarithmic := o.Loss == Poisson || o.Loss == Tweedie; {
	case isLogarithmic && least < 0:
		return fmt.Errorf(`the loss %q is for counts and amounts, and %s holds the negative number %v; use another loss`, o.Loss, name, least)
	case isLogarithmic && most == 0:
		return fmt.Errorf(`the loss %q needs a label above 0, and %s is always 0`, o.Loss, name)
	case Or(o.Power, 0) == 2 && least == 0:
		return fmt.Errorf(`"power": 2 is for amounts above 0, and %s holds 0; use a lower power, such as 1.5`, name)
	case isLogarithmic && most > 1e50 || max(-least, most) > 1e280:
		return fmt.Errorf("%s holds numbers too large to boost; divide it by a constant", name)
	}
	return nil
}

// IsTextbookBoosting reports whether boosting is to do exactly as it is told, and no more.
func (o *Options) IsTextbookBoosting() bool { return o.Trees != nil && o.LearningRate != nil }

// WeighsClasses reports whether "class_weight" is given.
func (o *Options) WeighsClasses() bool { return o.BalanceClasses || o.ClassWeight != nil }

// ChoosesAlpha reports whether cost-complexity pruning is to find its price by cross-validation.
// Before the options are complete, it does not know of the default tree for a number.
func (o *Options) ChoosesAlpha() bool {
	return cmp.Or(o.Prune, o.Kind().tree.prune) == CostComplexity && o.Alpha == nil
}

// AllowsNoSplit reports whether a limit keeps every tree to one leaf.
func (o *Options) AllowsNoSplit() bool { return Or(o.MaxDepth, 1) == 0 || Or(o.MaxLeaves, 2) == 1 }

package learn

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

const (
	maxTrees = 10_000
	maxCuts  = 10_000
)

// checkValues checks each option by itself, before any row is read.
func (o *Options) checkValues() error {
	const huge = math.MaxFloat64
	return cmp.Or(
		option.OneOf("algorithm", o.Algorithm, auto, ID3, c45, cart, optimalTree, forest, boosted),
		option.OneOf("nulls", o.Nulls, branchNulls, shareNulls),
		option.OneOf("loss", o.Loss, squared, absolute, poisson, quantile),
		option.OneOf("criterion", o.Criterion, entropy, gainRatio, gini, netGain, variance),
		option.OneOf("split", o.Split, multiway, binary),
		option.OneOf("prune", o.Prune, none, pessimistic, costComplexity),
		option.OneOf("task", o.Task, data.Classification, data.Regression),
		within("max_depth", o.MaxDepth, 0, math.MaxInt, "0 or more"),
		within("max_leaves", o.MaxLeaves, 1, math.MaxInt, "1 or more"),
		within("min_leaf", o.MinLeaf, math.SmallestNonzeroFloat64, huge, "above 0"),
		within("min_gain", o.MinGain, 0, huge, "0 or more"),
		within("confidence", o.Confidence, math.SmallestNonzeroFloat64, 0.5, "above 0 and at most 0.5"),
		within("alpha", o.Alpha, 0, huge, "0 or more"),
		within("smooth", o.Smooth, 0, huge, "0 or more"),
		within("max_seconds", o.MaxSeconds, math.SmallestNonzeroFloat64, huge, "above 0"),
		within("trees", o.Trees, 1, maxTrees, fmt.Sprint("from 1 to ", maxTrees)),
		within("max_features", o.MaxFeatures, 1, math.MaxInt, "1 or more"),
		within("bins", o.Bins, 2, math.MaxUint16, "from 2 to 65535"),
		within("learning_rate", o.LearningRate, math.SmallestNonzeroFloat64, 1, "above 0 and at most 1"),
		within("l2", o.L2, 0, 1e100, "from 0 to 1e100"),
		within("subsample", o.Subsample, math.SmallestNonzeroFloat64, 1, "above 0 and at most 1"),
		within("quantile", o.Quantile, math.SmallestNonzeroFloat64, math.Nextafter(1, 0), "between 0 and 1, such as 0.9"),
		within("threads", &o.Threads, 0, math.MaxInt, "1 or more, or 0 for all cores"),
		within("max_memory_mb", &o.MaxMemoryMB, 0, math.MaxInt, "1 or more, or 0 for what the machine can spare"),
		o.checkLists(),
		o.checkBoosting(),
		o.checkSearch(),
	)
}

func within[T int | float64](key string, value *T, low, high T, wanted string) error {
	if value != nil && !(low <= *value && *value <= high) {
		return fmt.Errorf("option %q must be %s, not %v", key, wanted, *value)
	}
	return nil
}

func (o *Options) checkLists() error {
	if o.Features != nil && len(o.Features) == 0 || o.Order != nil && len(o.Order) == 0 {
		return errors.New(`the options "features" and "order" must name at least one column, or be left out`)
	}
	if o.BalanceClasses && o.ClassWeight != nil {
		return errors.New("set ClassWeight or BalanceClasses, not both")
	}
	for _, class := range slices.Sorted(maps.Keys(o.ClassWeight)) {
		if weight := o.ClassWeight[class]; !(1e-12 <= weight && weight <= 1e12) {
			return fmt.Errorf(`option "class_weight" gives %s the weight %v; it must be positive, from 1e-12 to 1e12`, suggest.Quote(class), weight)
		}
	}
	for _, column := range slices.Sorted(maps.Keys(o.Cuts)) {
		cuts := o.Cuts[column]
		ascending := 0 < len(cuts) && len(cuts) <= maxCuts
		for i, cut := range cuts {
			ascending = ascending && math.Abs(cut) < math.MaxFloat64 && (i == 0 || cuts[i-1] < cut)
		}
		if !ascending {
			return fmt.Errorf(`option "cuts" must give %s from 1 to %d numbers in ascending order`, suggest.Quote(column), maxCuts)
		}
	}
	return nil
}

// checkBoosting keeps the options of boosting and of the other algorithms apart.
func (o *Options) checkBoosting() error {
	set, err := o.Set()
	if err != nil {
		return err
	}
	for _, key := range []string{"learning_rate", "l2", "subsample", "loss", "quantile"} {
		if set[key] != nil && o.Algorithm != boosted {
			return fmt.Errorf(`option %q is for boosting; add "algorithm": "boost"`, key)
		}
	}
	for _, key := range []string{"criterion", "split", "prune", "confidence", "alpha", "merge", "order", "min_gain", "smooth"} {
		if set[key] != nil && o.Algorithm == boosted {
			return fmt.Errorf(`option %q is not for boosting, whose trees follow the loss; limit them with "max_leaves", "max_depth", "min_leaf" or "l2"`, key)
		}
	}
	switch {
	case o.Loss != "" && o.Task == data.Classification:
		return errors.New(`option "loss" is for a number, and "task" is "classification"; leave one out`)
	case (o.Loss == quantile) != (o.Quantile != nil):
		return errors.New(`the options "loss": "quantile" and "quantile", such as 0.9, go together; give both`)
	}
	return nil
}

// checkSearch keeps apart what is for the optimal tree and what is for greedy ones.
func (o *Options) checkSearch() error {
	set, err := o.Set()
	if err != nil {
		return err
	}
	// The summary of an optimal tree shows entropy and no pruning, and must train it again.
	if o.Criterion == entropy {
		delete(set, "criterion")
	}
	if o.Prune == none {
		delete(set, "prune")
	}
	for _, key := range []string{"criterion", "prune", "confidence", "min_gain", "order", "bins", "monotone"} {
		if set[key] != nil && o.Algorithm == optimalTree {
			return fmt.Errorf(`option %q is not for the optimal tree, which has the fewest errors of all; limit it with "max_depth", "max_leaves", "min_leaf" or "alpha"`, key)
		}
	}
	switch sharesNulls := o.Nulls == shareNulls; {
	case o.MaxSeconds != nil && o.Algorithm != optimalTree:
		return errors.New(`option "max_seconds" is for the search for the best tree; add "algorithm": "optimal"`)
	case sharesNulls && (o.Algorithm == optimalTree || o.Algorithm == forest || o.Algorithm == boosted):
		return fmt.Errorf(`option "nulls": "share" is for single greedy trees, not %q; leave one out`, o.Algorithm)
	case sharesNulls && (o.Bins != nil || o.Monotone != nil):
		return errors.New(`option "nulls": "share" cannot go with "bins" or "monotone"; leave one out`)
	}
	return nil
}

// checkFit checks the options against each other and the task, once the
// algorithm's defaults are in.
func (o *Options) checkFit() error {
	regression, isForest := o.Task == data.Regression, o.Algorithm == forest
	const forClasses = ` is for classes, and this is a regression; `
	const orClasses = `, or set "task" to "classification"`
	for _, rule := range []struct {
		broken bool
		why    string
	}{
		{regression && o.Algorithm == c45, `algorithm "c45"` + forClasses + `use "auto" or "cart"` + orClasses},
		{regression && o.Prune == pessimistic, `pessimistic pruning` + forClasses + `use "cost_complexity"` + orClasses},
		{regression && o.Criterion != variance && o.Criterion != netGain, `criterion "` + o.Criterion + `"` + forClasses + `use "variance" or "net_gain"` + orClasses},
		{regression && (o.BalanceClasses || o.ClassWeight != nil), `option "class_weight"` + forClasses + `use "weight"` + orClasses},
		{regression && *o.Merge, `option "merge"` + forClasses + `leave it out` + orClasses},
		{!regression && o.Criterion == variance, `criterion "variance" is for regression, and the label has classes; use "entropy" or "gini", or set "task" to "regression"`},
		{regression && o.Algorithm == optimalTree, `algorithm "optimal"` + forClasses + `use "auto" or "cart"` + orClasses},
		{o.Alpha != nil && o.Prune != costComplexity && o.Algorithm != optimalTree, `option "alpha" is for cost-complexity pruning, and "prune" is "` + o.Prune + `"; add "prune": "cost_complexity"`},
		{o.Confidence != nil && o.Prune != pessimistic, `option "confidence" is for pessimistic pruning, and "prune" is "` + o.Prune + `"; add "prune": "pessimistic"`},
		{o.Trees != nil && !isForest, `option "trees" is for ensembles; add "algorithm": "forest" or "boost"`},
		{o.MaxFeatures != nil && !isForest, `option "max_features" is for ensembles; add "algorithm": "forest" or "boost"`},
		{o.Order != nil && o.Monotone != nil, `option "order" splits on features whatever that does to the answer, so it cannot go with "monotone"; leave one out`},
		{o.Order != nil && isForest, `option "order" is for single trees, as a forest tries features at random; leave it out`},
		{o.Order != nil && o.Criterion == netGain, `option "order" tests features whatever they gain, so it cannot go with criterion "net_gain"; leave one out`},
		{isForest && o.Prune == costComplexity && o.Alpha == nil, `a forest cannot choose "alpha" by cross-validation; give "alpha", or leave out "prune"`},
	} {
		if rule.broken {
			return errors.New(rule.why)
		}
	}
	return nil
}

package options

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

const maxCuts = 10_000

// Check checks each option by itself and against the algorithm, before any row is read.
func (o *Options) Check() error {
	set, err := o.Given()
	if err != nil {
		return err
	}
	// The summary of an optimal tree shows entropy and no pruning, and must train it again.
	if o.Kind().Searches && o.Criterion == Entropy {
		delete(set, "criterion")
	}
	if o.Kind().Searches && o.Prune == Unpruned {
		delete(set, "prune")
	}
	table := o.table()
	for _, entry := range table {
		if entry.allowed != nil {
			err = cmp.Or(err, entry.allowed(entry.Key, entry.field))
		}
	}
	err = cmp.Or(err, o.checkLists())
	for _, entry := range table {
		if set[entry.Key] != nil && entry.fits&o.Kind().takes == 0 {
			err = cmp.Or(err, entry.misfit(o.Kind().takes))
		}
	}
	return cmp.Or(err, o.checkPairs())
}

// CheckReading refuses the options that mean nothing without a tree.
func (o *Options) CheckReading() error {
	set, err := o.Given()
	var keys []string
	for _, entry := range o.table() {
		if entry.fits&reading != 0 {
			keys = append(keys, entry.Key)
			delete(set, entry.Key)
		}
	}
	if err != nil || len(set) == 0 {
		return err
	}
	slices.Sort(keys)
	return fmt.Errorf("option %q is for training a tree; the options here are %q", slices.Min(slices.Collect(maps.Keys(set))), keys)
}

func (o *Options) checkLists() error {
	if o.Related != nil && o.Series != nil {
		return errors.New(`the options "related" and "series" cannot go together; join what is known ahead in the source's query`)
	}
	if o.Features != nil && len(o.Features) == 0 || o.Order != nil && len(o.Order) == 0 {
		return errors.New(`the options "features" and "order" must name at least one column, or be left out`)
	}
	for _, kind := range o.Derive {
		if err := option.OneOf("derive", cmp.Or(kind, " "), derivable...); err != nil {
			return err
		}
	}
	if o.AllText && o.Text != nil || o.NoText && (o.AllText || o.Text != nil) {
		return errors.New("set only one of Text, AllText and NoText")
	}
	if o.NoGroup && o.Group != "" {
		return errors.New("set Group or NoGroup, not both")
	}
	if o.NoSeries && o.Series != nil {
		return errors.New("set Series or NoSeries, not both")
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

// A conflict is options that cannot go together, and why.
type conflict struct {
	holds bool
	why   string
}

func firstConflict(conflicts []conflict) error {
	for _, c := range conflicts {
		if c.holds {
			return errors.New(c.why)
		}
	}
	return nil
}

func (o *Options) checkPairs() error {
	sharesNulls, hasSeries := o.Nulls == ShareNulls, o.Series != nil
	return firstConflict([]conflict{
		{o.Group != "" && stream.Fold(o.Group) == stream.Fold(o.Time), `the options "group" and "time" name one column; leave one out`},
		{o.Loss != "" && o.Task == schema.Classification, `option "loss" is for a number, and "task" is "classification"; leave one out`},
		{(o.Loss == Quantile) != (o.Quantile != nil), `the options "loss": "quantile" and "quantile", such as 0.9, go together; give both`},
		{hasSeries && o.Time == "", `option "series" needs "time", the column that has each row's date; add that`},
		{hasSeries && !o.Kind().Forecasts, `option "series" is for boosting, not "` + o.Algorithm + `"; leave one out`},
		{hasSeries && o.Task == schema.Classification, `option "series" is for a number, and "task" is "classification"; leave one out`},
		{hasSeries && o.Group != "", `option "series" cannot go with "group", as a forecast holds out the latest rows of every series; leave "group" out`},
		{hasSeries && o.Loss == Quantile, `option "series" cannot go with "loss": "quantile"; leave the loss out, and ask tree_quantile for any quantile`},
		{o.Power != nil && o.Loss != Tweedie, `option "power" is for "loss": "tweedie"; add that, or leave it out`},
		{sharesNulls && !o.IsGreedyTree(), `option "nulls": "share" is for single greedy trees, not "` + o.Algorithm + `"; leave one out`},
		{sharesNulls && (o.Bins != nil || o.Monotone != nil), `option "nulls": "share" cannot go with "bins" or "monotone"; leave one out`},
	})
}

// checkFit checks the options against each other and the task, once the
// algorithm's defaults are in.
func (o *Options) checkFit() error {
	regression := o.Task == schema.Regression
	const forClasses = ` is for classes, and this is a regression; `
	const orClasses = `, or set "task" to "classification"`
	return firstConflict([]conflict{
		{regression && o.Kind().isForClasses, `algorithm "` + o.Algorithm + `"` + forClasses + `use "auto" or "cart"` + orClasses},
		{regression && o.Prune == Pessimistic, `pessimistic pruning` + forClasses + `use "cost_complexity"` + orClasses},
		{regression && o.Criterion != Variance && o.Criterion != NetGain, `criterion "` + o.Criterion + `"` + forClasses + `use "variance" or "net_gain"` + orClasses},
		{regression && o.WeighsClasses(), `option "class_weight"` + forClasses + `use "weight"` + orClasses},
		{regression && *o.Merge, `option "merge"` + forClasses + `leave it out` + orClasses},
		{!regression && o.Criterion == Variance, `criterion "variance" is for regression, and the label has classes; use "entropy" or "gini", or set "task" to "regression"`},
		{o.Alpha != nil && o.Prune != CostComplexity && !o.Kind().Searches, `option "alpha" is for cost-complexity pruning, and "prune" is "` + o.Prune + `"; add "prune": "cost_complexity"`},
		{o.Confidence != nil && o.Prune != Pessimistic, `option "confidence" is for pessimistic pruning, and "prune" is "` + o.Prune + `"; add "prune": "pessimistic"`},
		{o.Order != nil && o.Monotone != nil, `option "order" splits on features whatever that does to the answer, so it cannot go with "monotone"; leave one out`},
		{o.Order != nil && o.Criterion == NetGain, `option "order" tests features whatever they gain, so it cannot go with criterion "net_gain"; leave one out`},
	})
}

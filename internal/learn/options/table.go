package options

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// An Option is one row of the table of options.
type Option struct {
	Key     string
	field   any                               // a pointer into an Options
	allowed func(key string, field any) error // nil where its type says all, or checkLists does
	fits    family
	Help    string
}

// Table lists the options, in the order in which they are best read.
func Table() []Option { return new(Options).table() }

func (o *Options) table() []Option {
	const tiny, huge, mostTrees = math.SmallestNonzeroFloat64, math.MaxFloat64, 10_000
	atLeastOne, notNegative, positive := within(1, math.MaxInt, "1 or more"), within(0, huge, "0 or more"), within(tiny, huge, "above 0")
	share := within(tiny, 1, "above 0 and at most 1")
	return []Option{
		{"algorithm", &o.Algorithm, oneOf(AlgorithmNames()...), all, strings.Join(AlgorithmNames(), ", ") + ": defaults for the other options"},
		{"task", &o.Task, oneOf(schema.Classification, schema.Regression), all | reading, "classification or regression, in place of the guess"},
		{"features", &o.Features, nil, all | reading, "a list of the columns to learn from"},
		{"exclude", &o.Exclude, nil, all | reading, "a list of columns to leave out"},
		{"categorical", &o.Categorical, nil, all | reading, "a list of columns to read as categories"},
		{"numeric", &o.Numeric, nil, all | reading, "a list of columns to read as numbers"},
		{"missing", &o.Missing, nil, all | reading, `texts or numbers that mean NULL, such as ["NA", -999]`},
		{"cuts", &o.Cuts, nil, all | reading, `intervals to split a number into, such as {"wait": [10, 30]}`},
		{"weight", &o.Weight, nil, all | reading, "a column of row weights"},
		{"derive", &o.Derive, nil, all | reading, `true, false, or a list of "dates" and "categories": what features are derived from`},
		{"text", &o.Text, nil, all | reading, "a list of columns whose words are learnt, true for all columns of phrases, or false for none"},
		{"group", &o.Group, nil, all, "a column whose equal values are held out together, such as a customer; false for each row alone"},
		{"time", &o.Time, nil, all | reading, "a column of times: the latest rows are those held out"},
		{"related", &o.Related, nil, all | reading, "true, or a list of tables, to learn from those that the source's keys lead to, as of each row's time"},
		{"series", &o.Series, nil, all, "the columns that name a time series, to forecast with boosting; [] for one series, or false for none"},
		{"positive", &o.Positive, nil, all, "the class of interest, which probabilities, reasons and cut-offs are for"},
		{"class_weight", &o.ClassWeight, nil, all, `"balanced", or weights such as {"fraud": 20}`},
		{"criterion", &o.Criterion, oneOf(Entropy, GainRatio, Gini, NetGain, Variance), greedy | forest, "entropy, gain_ratio, gini, net_gain or variance"},
		{"split", &o.Split, oneOf(Multiway, Binary), all &^ (boosted | card), "of a category: multiway, or binary for two groups"},
		{"nulls", &o.Nulls, oneOf(BranchNulls, ShareNulls), all | reading, "branch, or share to send a row that lacks a value down every branch, as C4.5 does"},
		{"min_leaf", &o.MinLeaf, positive, all, "the rows that at least two branches of a split must each have"},
		{"min_gain", &o.MinGain, notNegative, greedy | forest, "the least gain that a split must have"},
		{"max_depth", &o.MaxDepth, notNegative, all, "the most splits on the way to a leaf"},
		{"max_leaves", &o.MaxLeaves, atLeastOne, all, "the most leaves; the most useful splits are kept"},
		{"bins", &o.Bins, within(2, math.MaxUint16, "from 2 to 65535"), all &^ optimal, "the most intervals that a number is cut into before training"},
		{"order", &o.Order, nil, greedy, "features to split on in this order, whatever they gain"},
		{"prune", &o.Prune, oneOf(Unpruned, Pessimistic, CostComplexity), greedy | forest, "none, pessimistic or cost_complexity"},
		{"confidence", &o.Confidence, within(tiny, 0.5, "above 0 and at most 0.5"), greedy | forest, "of pessimistic pruning, up to 0.5; lower prunes more"},
		{"alpha", &o.Alpha, notNegative, all &^ (boosted | card), "the price of a leaf in cost-complexity pruning, or in the optimal tree"},
		{"smooth", &o.Smooth, notNegative, all &^ (boosted | card), "how far each node's answer is shrunk towards its parent's; 0 for raw shares"},
		{"max_seconds", &o.MaxSeconds, positive, optimal, "how long to search for the optimal tree"},
		{"merge", &o.Merge, nil, all &^ (boosted | card), "whether a subtree that gives one class becomes a leaf"},
		{"trees", &o.Trees, within(1, mostTrees, fmt.Sprint("from 1 to ", mostTrees)), forest | boosted, "the trees of a forest, or the rounds of boosting"},
		{"learning_rate", &o.LearningRate, share, boosted, "the part of each boosted tree that is added"},
		{"l2", &o.L2, within(0, 1e100, "from 0 to 1e100"), boosted, "holds back a boosted leaf that has few rows"},
		{"subsample", &o.Subsample, share, boosted, "the share of the rows that each round of boosting sees"},
		{"loss", &o.Loss, oneOf(Squared, Absolute, Poisson, Tweedie, Quantile), boosted | card, "for boosting or a scorecard of a number: squared, absolute, poisson, tweedie or quantile"},
		{"quantile", &o.Quantile, within(tiny, math.Nextafter(1, 0), "between 0 and 1, such as 0.9"), boosted, "for the loss quantile, between 0 and 1"},
		{"power", &o.Power, within(math.Nextafter(1, 2), 2, `above 1 and at most 2; for 1 use the loss "poisson"`), boosted | card, "for the loss tweedie: above 1, and up to 2 for gamma"},
		{"monotone", &o.Monotone, nil, all &^ optimal, `features that the answer only rises or falls with, such as {"income": 1, "debt": -1}`},
		{"max_features", &o.MaxFeatures, atLeastOne, forest | boosted, "the random features that each node tries"},
		{"seed", &o.Seed, nil, all, "for all that is random"},
		{"threads", &o.Threads, within(0, math.MaxInt, "1 or more, or 0 for all cores"), all | reading, "all cores unless given; never changes the model"},
		{"max_memory_mb", &o.MaxMemoryMB, within(0, math.MaxInt, "1 or more, or 0 for what the machine can spare"), all | reading,
			"past it a table is binned and read from a temporary file, or else refused"},
	}
}

func oneOf(choices ...string) func(string, any) error {
	return func(key string, field any) error { return option.OneOf(key, *field.(*string), choices...) }
}

func within(low, high float64, wanted string) func(string, any) error {
	return func(key string, field any) error {
		var given any
		x := low
		switch f := field.(type) {
		case *int:
			given, x = *f, float64(*f)
		case **int:
			if *f != nil {
				given, x = **f, float64(**f)
			}
		case **float64:
			if *f != nil {
				given, x = **f, **f
			}
		}
		if !(low <= x && x <= high) {
			return fmt.Errorf("option %q must be %s, not %v", key, wanted, given)
		}
		return nil
	}
}

// A family is a set of algorithms that take the same options.
type family uint8

const (
	greedy family = 1 << iota
	optimal
	forest
	boosted
	card
	reading // feature_gains, which grows no tree

	all = greedy | optimal | forest | boosted | card
)

// misfit says which algorithms an option is for if they are few, and else why it is not for this one.
func (e *Option) misfit(f family) error {
	isFor := map[family]string{
		boosted:          `is for boosting; add "algorithm": "boost"`,
		boosted | card:   `is for boosting and scorecards; add "algorithm": "boost"`,
		optimal:          `is for the search for the best tree; add "algorithm": "optimal"`,
		forest | boosted: `is for ensembles; add "algorithm": "forest" or "boost"`,
	}
	isNotFor := map[family]string{
		boosted: `is not for boosting, whose trees follow the loss; limit them with "max_leaves", "max_depth", "min_leaf" or "l2"`,
		optimal: `is not for the optimal tree, which has the fewest errors of all; limit it with "max_depth", "max_leaves", "min_leaf" or "alpha"`,
		card:    `is not for a scorecard; limit it with "max_leaves" or "min_leaf"`,
		forest:  `is for single trees, as a forest tries features at random; leave it out`,
	}
	return fmt.Errorf("option %q %s", e.Key, cmp.Or(isFor[e.fits], isNotFor[f]))
}

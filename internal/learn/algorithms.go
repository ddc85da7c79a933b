package learn

import (
	"cmp"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
)

// The values of the options Algorithm, Criterion, Split, Prune and Nulls.
const (
	auto, ID3, c45, cart, forest, boosted       = "auto", "id3", "c45", "cart", "forest", "boost"
	optimalTree                                 = "optimal"
	branchNulls, shareNulls                     = "branch", "share"
	entropy, gainRatio, gini, netGain, variance = "entropy", "gain_ratio", "gini", "net_gain", "variance"
	multiway, binary                            = "multiway", "binary"
	squared, absolute, poisson, quantile        = "squared", "absolute", "poisson", "quantile"
	none, pessimistic, costComplexity           = "none", "pessimistic", "cost_complexity"
)

// An algorithm is a set of defaults.
type algorithm struct {
	criterion, split, prune string
	minLeaf, confidence     float64
	merge                   bool
}

var algorithms = map[string]algorithm{
	ID3:         {entropy, multiway, none, 1, 0.25, true},
	c45:         {gainRatio, multiway, pessimistic, 2, 0.25, true},
	cart:        {gini, binary, costComplexity, 1, 0.25, false},
	forest:      {gini, binary, none, 1, 0.25, false},
	auto:        {netGain, binary, pessimistic, 1, 0.02, false},
	optimalTree: {entropy, multiway, none, 1, 0, true},
}

// textbookRows is the size under which auto is plain ID3: so few rows cannot
// pay for any split, and are mostly a teaching table.
const textbookRows = 50

// fillDefaults completes the options from their algorithm and the table. It
// leaves unset what cross-validation is to choose.
func (j *Job) fillDefaults() error {
	o, regression := &j.Options, j.Table.Label.Kind != data.Categorical
	o.Task = data.Classification
	if regression {
		o.Task = data.Regression
	}
	if o.Algorithm == boosted {
		return j.fillBoostDefaults()
	}
	tunesAuto := o.Prune == "" && (o.Confidence != nil || o.Alpha != nil)
	o.Algorithm = cmp.Or(o.Algorithm, auto)
	if o.Algorithm == auto && (j.evidence < textbookRows && !tunesAuto || o.Order != nil) {
		o.Algorithm = ID3
	}
	defaults := algorithms[o.Algorithm]
	if regression {
		defaults.criterion, defaults.merge = variance, false
	}
	if regression && o.Algorithm == auto {
		defaults.criterion, defaults.prune = netGain, costComplexity
	}

	o.Criterion = cmp.Or(o.Criterion, defaults.criterion)
	o.Split = cmp.Or(o.Split, defaults.split)
	o.Prune = cmp.Or(o.Prune, defaults.prune)
	o.Merge = cmp.Or(o.Merge, &defaults.merge)
	if o.Prune == pessimistic {
		o.Confidence = cmp.Or(o.Confidence, &defaults.confidence)
	}
	if tuned := regression && o.Algorithm == auto && o.Prune == costComplexity && o.Alpha == nil; !tuned {
		o.MinLeaf = cmp.Or(o.MinLeaf, new(j.supportOf(defaults.minLeaf)))
	}
	if features := len(j.Table.Features); o.Algorithm == forest {
		tried := int(math.Sqrt(float64(features)))
		if regression {
			tried = max(1, features/3)
		}
		o.Trees, o.MaxFeatures = cmp.Or(o.Trees, new(100)), cmp.Or(o.MaxFeatures, &tried)
	}
	return o.checkFit()
}

// IsOptimal reports whether the tree is searched for as a whole.
func (o *Options) IsOptimal() bool { return o.Algorithm == optimalTree }

// rule is how the options choose a split.
func (o *Options) rule() split.Rule {
	rule := split.Rule{Criterion: split.Entropy{}, Choice: split.MostGain}
	switch {
	case o.Task == data.Regression:
		rule.Criterion = split.Variance{}
	case o.Criterion == gini:
		rule.Criterion = split.Gini{}
	}
	switch {
	case o.Order != nil:
	case o.Criterion == gainRatio:
		rule.Choice = split.GainRatio
	case o.Criterion == netGain && (o.Task == data.Regression || o.MaxDepth != nil || o.MaxLeaves != nil):
		// The ratio favours splitting off a few rows at a time, which wastes a limit on size.
		rule.Choice = split.MostNetGain
	case o.Criterion == netGain:
		rule.Choice = split.NetGainRatio
	}
	return rule
}

// holdsOut reports whether training judges by rows that it holds out at random.
func (o *Options) holdsOut() bool {
	return o.Algorithm == forest || o.needsTuning() || o.Algorithm == boosted && o.validates()
}

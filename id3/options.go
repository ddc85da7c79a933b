package id3

import (
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
)

// Options steer training. The zero Options ask for the defaults. A pointer
// tells unset from zero: write MaxDepth: new(3). An option that does not fit
// the others or the task is an error. In JSON they are the options of the SQL
// functions, which docs/options.md describes.
type Options struct {
	Algorithm string // "auto", "id3", "c45", "cart", "optimal", "forest", "boost" or "scorecard": defaults for the rest
	Criterion string // "entropy", "gain_ratio", "gini", "net_gain" or "variance"
	Split     string // of categories: "multiway" or "binary"
	Prune     string // "none", "pessimistic" or "cost_complexity"
	Task      string // "classification" or "regression"

	Features    []string             // the columns to use
	Exclude     []string             // the columns to leave out
	Categorical []string             // columns to read as categories
	Numeric     []string             // columns to read as numbers
	Missing     []string             // texts that mean NULL
	Cuts        map[string][]float64 // columns to split into these intervals
	Order       []string             // features to split on in this order, whatever they gain

	MaxDepth   *int
	MaxLeaves  *int
	MinLeaf    *float64 // the support that two branches of a split must each have
	MinGain    *float64 // per row
	Confidence *float64 // of pessimistic pruning; lower prunes more
	Alpha      *float64 // cost-complexity pruning's price for each leaf
	Merge      *bool    // make one leaf of a subtree that gives one class

	Weight         string             // a column of row weights
	ClassWeight    map[string]float64 // class → weight; others weigh 1
	BalanceClasses bool               // give every class the same total weight

	Trees       *int // in a forest, or rounds of boosting
	MaxFeatures *int // tried at each node of a forest or a boosted tree

	Seed        int64
	Threads     int // 0 for all cores
	MaxMemoryMB int // 0 for what the machine can spare

	Bins *int // grow from histograms, with a number cut into at most this many intervals

	LearningRate *float64       // the part of each boosted tree that is added
	L2           *float64       // added to the second derivatives in a boosted leaf
	Subsample    *float64       // the share of the rows that each round sees
	Loss         string         // of a boosted number: "squared", "absolute", "poisson", "tweedie" or "quantile"
	Quantile     *float64       // for the loss "quantile"
	Monotone     map[string]int // feature → 1 if the answer may only rise with it, or −1

	Nulls      string   // "branch", or "share" to send a row that lacks a value down every branch
	Smooth     *float64 // how far each node's answer is shrunk towards its parent's
	MaxSeconds *float64 // of the search for the optimal tree

	Derive  []string // "dates" and "categories": what features are derived from; empty, and not nil, for nothing
	Text    []string // columns whose words are learnt
	AllText bool     // learn the words of every column of phrases
	Group   string   // a column whose equal values are held out together
	Time    string   // a column of times; the latest rows are held out

	Power *float64 // for the loss "tweedie"

	NoText   bool  // learn no words, where they would be learnt unasked
	NoGroup  bool  // hold out each row alone, even where rows are copies or seem to come in groups
	Positive Value // the class of interest, which then comes last among the classes

	Series   []string // the columns that name a time series; empty, and not nil, if the table is one
	NoSeries bool     // take the rows for independent ones, even where they form series

	// Related is the option of that name in SQL, which needs the database. Train refuses it.
	Related json.RawMessage
}

// UnmarshalJSON sets the options that an object holds. An unknown key is an
// error that suggests the nearest.
func (o *Options) UnmarshalJSON(text []byte) error { return (*options.Options)(o).UnmarshalJSON(text) }

// MarshalJSON writes the options that are set.
func (o Options) MarshalJSON() ([]byte, error) { return options.Options(o).MarshalJSON() }

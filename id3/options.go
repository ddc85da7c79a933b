package id3

import "github.com/sqlite-dtree/sqlite-dtree/internal/learn"

// Options steer training. The zero Options ask for the defaults. A pointer
// tells unset from zero: write MaxDepth: new(3). An option that does not fit
// the others or the task is an error. In JSON they are the options of the SQL
// functions, which docs/options.md describes.
type Options struct {
	Algorithm string // "auto", "id3", "c45", "cart" or "forest": defaults for the rest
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

	Trees       *int // in a forest
	MaxFeatures *int // tried at each node of a forest

	Seed        int64
	Threads     int // 0 for all cores
	MaxMemoryMB int // 0 for what the machine can spare

	Bins *int // grow from histograms, with a number cut into at most this many intervals
}

// UnmarshalJSON sets the options that an object holds. An unknown key is an
// error that suggests the nearest.
func (o *Options) UnmarshalJSON(text []byte) error { return (*learn.Options)(o).UnmarshalJSON(text) }

// MarshalJSON writes the options that are set.
func (o Options) MarshalJSON() ([]byte, error) { return learn.Options(o).MarshalJSON() }

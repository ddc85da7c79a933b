package id3

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
)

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
	Cuts        map[string][]float64 // columns to test as these intervals
	Order       []string             // features to test in this order, whatever they gain

	MaxDepth   *int
	MaxLeaves  *int
	MinLeaf    *float64 // the support that two branches of a test must each have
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
}

// fields is each option under its JSON key. Two options share class_weight,
// which is therefore given apart.
func (o *Options) fields(classWeight *json.RawMessage) option.Fields {
	return option.Fields{
		"algorithm": &o.Algorithm, "criterion": &o.Criterion, "split": &o.Split, "prune": &o.Prune, "task": &o.Task,
		"features": &o.Features, "exclude": &o.Exclude, "categorical": &o.Categorical, "numeric": &o.Numeric,
		"missing": &o.Missing, "cuts": &o.Cuts, "order": &o.Order,
		"max_depth": &o.MaxDepth, "max_leaves": &o.MaxLeaves, "min_leaf": &o.MinLeaf, "min_gain": &o.MinGain,
		"confidence": &o.Confidence, "alpha": &o.Alpha, "merge": &o.Merge,
		"weight": &o.Weight, "class_weight": classWeight,
		"trees": &o.Trees, "max_features": &o.MaxFeatures,
		"seed": &o.Seed, "threads": &o.Threads, "max_memory_mb": &o.MaxMemoryMB,
	}
}

const balanced = `"balanced"`

// UnmarshalJSON sets the options that an object holds. An unknown key is an
// error that suggests the nearest.
func (o *Options) UnmarshalJSON(text []byte) error {
	var classWeight json.RawMessage
	if err := option.Parse(text, o.fields(&classWeight)); err != nil || classWeight == nil {
		return err
	}
	if o.BalanceClasses = string(classWeight) == balanced; !o.BalanceClasses && json.Unmarshal(classWeight, &o.ClassWeight) != nil {
		return errors.New(`option "class_weight" must be "balanced", or an object of class → weight such as {"yes": 5}`)
	}
	return nil
}

// MarshalJSON writes the options that are set.
func (o Options) MarshalJSON() ([]byte, error) {
	set, err := o.set()
	if err != nil {
		return nil, err
	}
	return data.Marshal(set)
}

// set is the fields that are set.
func (o Options) set() (fields option.Fields, err error) {
	var classWeight json.RawMessage
	if o.BalanceClasses {
		classWeight = json.RawMessage(balanced)
	} else if o.ClassWeight != nil {
		classWeight, err = data.Marshal(o.ClassWeight)
	}
	fields = o.fields(&classWeight)
	for key, field := range fields {
		if reflect.ValueOf(field).Elem().IsZero() {
			delete(fields, key)
		}
	}
	return fields, err
}

package learn

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
)

// Options are id3.Options, which says what each means. The two are converted,
// so the compiler keeps their fields the same.
type Options struct {
	Algorithm, Criterion, Split, Prune, Task string

	Features, Exclude, Categorical, Numeric, Missing []string
	Cuts                                             map[string][]float64
	Order                                            []string

	MaxDepth, MaxLeaves                 *int
	MinLeaf, MinGain, Confidence, Alpha *float64
	Merge                               *bool

	Weight         string
	ClassWeight    map[string]float64
	BalanceClasses bool

	Trees, MaxFeatures *int

	Seed                 int64
	Threads, MaxMemoryMB int

	Bins *int

	LearningRate, L2, Subsample *float64
	Loss                        string
	Quantile                    *float64
	Monotone                    map[string]int

	Nulls              string
	Smooth, MaxSeconds *float64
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
		"trees": &o.Trees, "max_features": &o.MaxFeatures, "bins": &o.Bins,
		"learning_rate": &o.LearningRate, "l2": &o.L2, "subsample": &o.Subsample, "loss": &o.Loss, "quantile": &o.Quantile, "monotone": &o.Monotone,
		"nulls": &o.Nulls, "smooth": &o.Smooth, "max_seconds": &o.MaxSeconds,
		"seed": &o.Seed, "threads": &o.Threads, "max_memory_mb": &o.MaxMemoryMB,
	}
}

const balanced = `"balanced"`

// UnmarshalJSON sets the options that an object holds. An unknown key is an
// error that suggests the nearest.
func (o *Options) UnmarshalJSON(text []byte) error { return o.Parse(text, nil) }

// Parse is UnmarshalJSON for an object that may also hold a function's own options.
func (o *Options) Parse(text []byte, extra option.Fields) error {
	var classWeight json.RawMessage
	fields := o.fields(&classWeight)
	maps.Copy(fields, extra)
	if err := option.Parse(text, fields); err != nil || classWeight == nil {
		return err
	}
	o.BalanceClasses = string(classWeight) == balanced
	if !o.BalanceClasses && json.Unmarshal(classWeight, &o.ClassWeight) != nil {
		return errors.New(`option "class_weight" must be "balanced", or an object of class → weight such as {"yes": 5}`)
	}
	return nil
}

// MarshalJSON writes the options that are set.
func (o Options) MarshalJSON() ([]byte, error) {
	set, err := o.Set()
	if err != nil {
		return nil, err
	}
	return data.Marshal(set)
}

// Set is the fields that are set.
func (o Options) Set() (fields option.Fields, err error) {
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

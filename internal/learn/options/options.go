// Package options is the training options: one table of them, their checks, and the
// defaults that make them [Complete] for some rows.
package options

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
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

	Derive, Text []string
	AllText      bool
	Group, Time  string

	Power *float64

	NoText, NoGroup bool
	Positive        value.Value

	Series   []string
	NoSeries bool

	Related json.RawMessage
}

// unions are the options that JSON can give in more than one form, as they are written there.
type unions struct{ classWeight, derive, text, group, series json.RawMessage }

// fields is each option under its JSON key.
func (o *Options) fields(u *unions) option.Fields {
	fields := option.Fields{}
	for _, entry := range o.table() {
		fields[entry.Key] = entry.field
	}
	fields["class_weight"], fields["derive"], fields["text"], fields["group"] = &u.classWeight, &u.derive, &u.text, &u.group
	fields["series"] = &u.series
	return fields
}

const balanced = `"balanced"`

// UnmarshalJSON sets the options that an object holds. An unknown key is an
// error that suggests the nearest.
func (o *Options) UnmarshalJSON(text []byte) error { return o.Parse(text, nil) }

// Parse is UnmarshalJSON for an object that may also hold a function's own options.
func (o *Options) Parse(text []byte, extra option.Fields) error {
	var u unions
	fields := o.fields(&u)
	maps.Copy(fields, extra)
	if err := option.Parse(text, fields); err != nil {
		return err
	}
	if isTrue, isBool := readBool(o.Related); isBool && !isTrue {
		o.Related = nil
	}
	if u.classWeight != nil {
		o.BalanceClasses = string(u.classWeight) == balanced
		if !o.BalanceClasses && json.Unmarshal(u.classWeight, &o.ClassWeight) != nil {
			return errors.New(`option "class_weight" must be "balanced", or an object of class → weight such as {"yes": 5}`)
		}
	}
	if isTrue, isBool := readBool(u.derive); isBool {
		o.Derive = slices.Clone(derivable)
		if !isTrue {
			o.Derive = []string{}
		}
	} else if u.derive != nil && json.Unmarshal(u.derive, &o.Derive) != nil {
		return errors.New(`option "derive" must be true, false, or a list such as ["dates"]`)
	}
	if isTrue, isBool := readBool(u.text); isBool {
		o.AllText, o.NoText = isTrue, !isTrue
	} else if u.text != nil && json.Unmarshal(u.text, &o.Text) != nil {
		return errors.New(`option "text" must be true, false, or a list of columns such as ["title"]`)
	}
	if isTrue, isBool := readBool(u.group); isBool && !isTrue {
		o.NoGroup = true
	} else if u.group != nil && json.Unmarshal(u.group, &o.Group) != nil {
		return errors.New(`option "group" must be the name of a column, or false`)
	}
	if isTrue, isBool := readBool(u.series); isBool && !isTrue {
		o.NoSeries = true
	} else if u.series != nil && json.Unmarshal(u.series, &o.Series) != nil {
		return errors.New(`option "series" must be a list of columns such as ["store"], [] for one series, or false`)
	}
	return nil
}

// readBool also takes the 1 and 0 that json_object makes of SQL's true and false.
func readBool(text json.RawMessage) (isTrue, isBool bool) {
	isTrue = string(text) == "true" || string(text) == "1"
	return isTrue, isTrue || string(text) == "false" || string(text) == "0"
}

// MarshalJSON writes the options that are set.
func (o Options) MarshalJSON() ([]byte, error) {
	set, err := o.Given()
	if err != nil {
		return nil, err
	}
	return value.Marshal(set)
}

// Given is the fields that are set.
func (o Options) Given() (fields option.Fields, err error) {
	var u unions
	if o.BalanceClasses {
		u.classWeight = json.RawMessage(balanced)
	} else if o.ClassWeight != nil {
		u.classWeight, err = value.Marshal(o.ClassWeight)
	}
	// Booleans and texts always marshal.
	if all := o.DerivesDates() && o.DerivesCategories(); all || o.Derive != nil && len(o.Derive) == 0 {
		u.derive, _ = value.Marshal(all)
	} else if o.Derive != nil {
		u.derive, _ = value.Marshal(o.Derive)
	}
	if o.AllText {
		u.text = json.RawMessage("true")
	} else if o.NoText {
		u.text = json.RawMessage("false")
	} else if o.Text != nil {
		u.text, _ = value.Marshal(o.Text)
	}
	if o.NoGroup {
		u.group = json.RawMessage("false")
	} else if o.Group != "" {
		u.group, _ = value.Marshal(o.Group)
	}
	if o.NoSeries {
		u.series = json.RawMessage("false")
	} else if o.Series != nil {
		u.series, _ = value.Marshal(o.Series)
	}
	fields = o.fields(&u)
	for key, field := range fields {
		if reflect.ValueOf(field).Elem().IsZero() {
			delete(fields, key)
		}
	}
	return fields, err
}

// Of returns the options that would train a model again, on just its features, whatever other columns a source has.
func Of(h *model.Header) (o Options, err error) {
	if err := o.UnmarshalJSON(h.Report.Options); err != nil {
		return o, fmt.Errorf("the model's own options cannot be read: %w", err)
	}
	o.Features, o.Exclude, o.Task = h.ColumnNames(), nil, h.Task()
	o.NoSeries = o.NoSeries || h.Forecast == nil && o.SeeksSeries()
	features := stream.NewNames("", o.Features)
	isLeftOut := func(name string) bool { return features.Index(name) < 0 }
	o.Text = slices.DeleteFunc(o.Text, isLeftOut)
	o.Categorical, o.Numeric = slices.DeleteFunc(o.Categorical, isLeftOut), slices.DeleteFunc(o.Numeric, isLeftOut)
	return o, nil
}

// Stored is the JSON that a model keeps. It leaves out what cannot change the model.
func (o Options) Stored() ([]byte, error) {
	o.Threads, o.MaxMemoryMB = 0, 0
	return o.MarshalJSON()
}

// Or is the value of an option, or another if it is not set.
func Or[T any](option *T, unset T) T {
	if option == nil {
		return unset
	}
	return *option
}

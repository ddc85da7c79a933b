package data

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// MaxFeatures is the most features that a model may have.
const MaxFeatures = 10_000

// Choices are what the user said about a source's columns.
type Choices struct {
	Label, Weight, Task      string
	Features, Exclude        []string
	Categorical, Numeric     []string
	Order, Monotone, Missing []string
	Cuts                     map[string][]float64
	IsBinned                 bool // so no sorted lists will be made
}

// roles are Choices checked against a source. Columns are indexes into it.
type roles struct {
	label, weight int // weight is −1 if there is none
	features      []featureRole
	repeated      []string // names of columns that an earlier one hides
}

type featureRole struct {
	column      int
	listed      bool // asked for by name, so never left out
	categorical bool
	numeric     bool
	cuts        []float64
}

// columns lists the label, the features and then any weight.
func (r roles) columns() []int {
	columns := []int{r.label}
	for _, feature := range r.features {
		columns = append(columns, feature.column)
	}
	if r.weight >= 0 {
		columns = append(columns, r.weight)
	}
	return columns
}

func (c Choices) resolve(names Names) (roles, error) {
	r := roles{weight: -1}
	var err error
	if r.label, err = names.Find(c.Label); err != nil {
		return r, err
	}
	if c.Weight != "" {
		if r.weight, err = names.Find(c.Weight); err != nil {
			return r, fmt.Errorf(`option "weight": %w`, err)
		}
		if r.weight == r.label {
			return r, fmt.Errorf(`option "weight" names the label, %s; name another column`, suggest.Quote(c.Label))
		}
	}

	all := make([]featureRole, len(names.names))
	used := make([]bool, len(all))
	for i := range all {
		all[i].column = i
		used[i] = c.Features == nil && i != r.label && i != r.weight
	}
	// each applies an option to the columns it names, until there is an error.
	each := func(key string, listed []string, apply func(i int, name string) (problem string)) {
		for _, name := range listed {
			if err != nil {
				return
			}
			i, missing := names.Find(name)
			if missing != nil {
				err = fmt.Errorf("option %q: %w", key, missing)
			} else if problem := apply(i, name); problem != "" {
				err = fmt.Errorf("option %q names %s, which %s", key, suggest.Quote(name), problem)
			}
		}
	}
	// ofFeature is for the options that only make sense for a feature.
	ofFeature := func(apply func(f *featureRole, name string)) func(int, string) string {
		return func(i int, name string) string {
			if i == r.label {
				return `is the label; use "task" to say how that is read`
			} else if !used[i] {
				return `is not a feature; see "features", "exclude" and "weight"`
			}
			if apply(&all[i], name); all[i].categorical && all[i].numeric {
				return "cannot be both categorical and numeric"
			}
			return ""
		}
	}
	each("features", c.Features, func(i int, _ string) string {
		if i == r.label || i == r.weight {
			return "is the label or the weight; take it off the list"
		}
		used[i], all[i].listed = true, true
		return ""
	})
	each("exclude", c.Exclude, func(i int, _ string) string {
		used[i] = false
		return ""
	})
	each("categorical", c.Categorical, ofFeature(func(f *featureRole, _ string) { f.categorical = true }))
	each("numeric", c.Numeric, ofFeature(func(f *featureRole, _ string) { f.numeric = true }))
	each("order", c.Order, ofFeature(func(f *featureRole, _ string) { f.listed = true }))
	each("monotone", c.Monotone, ofFeature(func(f *featureRole, _ string) { f.listed = true }))
	each("cuts", slices.Sorted(maps.Keys(c.Cuts)), ofFeature(func(f *featureRole, name string) {
		f.numeric, f.listed, f.cuts = true, true, c.Cuts[name]
	}))
	if err != nil {
		return r, err
	}

	for i, name := range names.names {
		if first, _ := names.Find(name); used[i] && first != i {
			r.repeated = append(r.repeated, name)
		} else if used[i] {
			r.features = append(r.features, all[i])
		}
	}
	if len(r.features) > MaxFeatures {
		return r, fmt.Errorf(`there are %d features, and the limit is %d; list fewer in "features"`, len(r.features), MaxFeatures)
	}
	return r, nil
}

package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/cluster"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Choices are what the user said about a source's columns.
type Choices struct {
	Label, Weight, Task      string
	Features, Exclude        []string
	Categorical, Numeric     []string
	Order, Monotone, Missing []string
	Cuts                     map[string][]float64

	Text    []string
	AllText bool
	// TriesWords, if set, says whether columns of phrases are tried unasked in a table of that many rows.
	TriesWords func(rows int) bool
	Positive   value.Value // a class, to come last

	Group, Time  string   // columns that are no features. The time decides the folds, or else the group.
	Series       []string // columns that name a time series, and so are categories
	SeeksSeries  bool     // asks for Result.Time, unless an option leaves that column out
	SeeksGroups  bool     // asks for the columns that may name groups, even those that are no features
	KeepsOrigins bool     // asks for the tag dataset.Origin
	MaySpill     bool     // lets a table that outgrows its memory go to a file
}

// roles are Choices checked against a source. Columns are indexes into it.
type roles struct {
	label         int
	folds, weight int // −1 if there is none
	features      []featureRole
	time          *featureRole // of the column "time", if its parts may be features
	keepsTime     bool         // as Result.Time
	repeated      []string     // names of columns that an earlier one hides
}

type featureRole struct {
	column       int
	listed       bool // asked for by name, so never left out
	categorical  bool
	numeric      bool
	cuts         []float64
	text         bool // its words are learnt
	mayBeText    bool // they are if it holds phrases
	isUnasked    bool // and then only if they beat luck
	isFixed      bool // an option says how to split it, so nothing is derived from it
	isAside      bool // it is no feature, and is read only to see whether it names groups
	keepsNumbers bool // even if they spell dates
}

// columns lists the label, the features, any that decides the folds, and any weight.
func (r roles) columns() []int {
	columns := []int{r.label}
	for _, feature := range r.features {
		columns = append(columns, feature.column)
	}
	return slices.DeleteFunc(slices.Concat(columns, []int{r.folds, r.weight}), func(column int) bool { return column < 0 })
}

// findAside is the column that an option sets aside from the features, or −1.
func findAside(names stream.Names, key, name string, label int) (int, error) {
	if name == "" {
		return -1, nil
	}
	column, err := names.Find(name)
	if err != nil {
		return -1, fmt.Errorf("option %q: %w", key, err)
	} else if column == label {
		return -1, fmt.Errorf(`option %q names the label, %s; name another column`, key, suggest.Quote(name))
	}
	return column, nil
}

func (c Choices) resolve(source stream.Source) (roles, error) {
	names, roleOf := stream.NamesOf(source), stream.RolesOf(source)
	var r roles
	var err error
	if r.label, err = names.Find(c.Label); err != nil {
		return r, err
	}
	if r.weight, err = findAside(names, "weight", c.Weight, r.label); err != nil {
		return r, err
	}
	group, groupErr := findAside(names, "group", c.Group, r.label)
	time, timeErr := findAside(names, "time", c.Time, r.label)
	if err = cmp.Or(groupErr, timeErr); err != nil {
		return r, err
	}
	if r.folds = time; time < 0 {
		r.folds = group
	}

	all := make([]featureRole, len(names.All()))
	used := make([]bool, len(all))
	for i := range all {
		all[i].column = i
		used[i] = c.Features == nil && i != r.label && i != r.weight && i != group && roleOf(i) != stream.Link
		all[i].numeric, all[i].keepsNumbers = roleOf(i) == stream.Quantity, roleOf(i) == stream.Quantity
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
			} else if i == group {
				return `is the "group", and so no feature`
			} else if i == time {
				return `is the "time", which no other option may name`
			} else if !used[i] {
				return `is not a feature; see "features", "exclude" and "weight"`
			}
			apply(&all[i], name)
			if all[i].categorical && all[i].numeric {
				return "cannot be both categorical and numeric"
			}
			return ""
		}
	}
	each("features", c.Features, func(i int, _ string) string {
		if i == r.label || i == r.weight {
			return "is the label or the weight; take it off the list"
		} else if i == group {
			return `is the "group", and so no feature; take it off the list`
		}
		used[i], all[i].listed = true, true
		return ""
	})
	each("exclude", c.Exclude, func(i int, _ string) string {
		used[i] = false
		return ""
	})
	each("series", c.Series, func(i int, name string) string {
		if all[i].isFixed {
			return "is on that list twice"
		} else if c.Features != nil && i != r.weight {
			used[i] = true
		}
		return ofFeature(func(f *featureRole, _ string) { f.listed, f.categorical, f.isFixed = true, true, true })(i, name)
	})
	each("categorical", c.Categorical, ofFeature(func(f *featureRole, _ string) { f.categorical = true }))
	each("numeric", c.Numeric, ofFeature(func(f *featureRole, _ string) { f.numeric = true }))
	each("order", c.Order, ofFeature(func(f *featureRole, _ string) { f.listed, f.isFixed = true, true }))
	each("monotone", c.Monotone, ofFeature(func(f *featureRole, _ string) { f.listed, f.isFixed = true, true }))
	each("cuts", slices.Sorted(maps.Keys(c.Cuts)), ofFeature(func(f *featureRole, name string) {
		f.numeric, f.listed, f.isFixed, f.cuts = true, true, true, c.Cuts[name]
	}))
	each("monotone", c.Monotone, func(_ int, name string) string {
		if stream.NewNames("", c.Series).Index(name) >= 0 {
			return `is in "series"; take it off one list`
		}
		return ""
	})
	each("text", c.Text, func(i int, name string) string {
		if all[i].isFixed || all[i].numeric {
			return `is in "numeric", "cuts", "order" or "monotone"; take it off one list`
		}
		return ofFeature(func(f *featureRole, _ string) { f.text, f.categorical = true, true })(i, name)
	})
	if err != nil {
		return r, err
	}

	r.keepsTime = c.Series != nil || c.SeeksSeries && used[time]
	var aside []featureRole
	for i, name := range names.All() {
		const mostAside = 3
		all[i].mayBeText = c.AllText && !all[i].isFixed
		switch first, _ := names.Find(name); {
		case used[i] && first != i:
			r.repeated = append(r.repeated, name)
		case used[i] && i == r.folds:
			r.time = &all[i]
		case used[i]:
			r.features = append(r.features, all[i])
		case c.SeeksGroups && i != r.label && i != r.weight && len(aside) < mostAside && (cluster.IsSubjectName(name) || private.IsPersonal(name)):
			aside = append(aside, featureRole{column: i, isAside: true})
		}
	}
	if len(r.features) > schema.MaxFeatures {
		return r, fmt.Errorf(`there are %d features, and the limit is %d; list fewer in "features"`, len(r.features), schema.MaxFeatures)
	}
	r.features = append(r.features, aside...)
	return r, nil
}

// tryWords has the words of a column of phrases tried, unless an option says how to read it.
func (f *featureRole) tryWords() {
	if !f.isFixed && !f.categorical && !f.isAside {
		f.mayBeText, f.isUnasked = true, true
	}
}

// isText reports whether the words are learnt of a column with those categories.
func (f featureRole) isText(categories []value.Value) bool {
	return f.text || f.mayBeText && derive.ArePhrases(categories)
}

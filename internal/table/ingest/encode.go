package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// encode types the columns, and turns their cells into numbers. The categories outlast
// the columns, so they are reserved in another account.
func (t *rawTable) encode(ctx context.Context, categories *budget.Account, r roles, choices Choices) (*Result, error) {
	result := &Result{Columns: &dataset.Columns{Space: t.space}}
	for _, raw := range t.columns {
		raw.memory = categories
	}
	labelStrays := t.columns[0].straysInLabel(choices)
	labelMissing := labelStrays.addedTo(choices.Missing)
	isKept, isNumeric := t.columns[0].labelled(labelMissing)
	dates, err := t.encodeAside(result, isKept, r, choices)
	if err != nil {
		return nil, err
	}
	if (len(r.features) == 0 || r.features[0].isAside) && dates == nil && result.Time == nil {
		return nil, ErrNoFeatures
	}
	rows := t.rows() + t.skipped - result.Skipped
	columns := make([]candidate, 1+len(r.features)) // the label is the first
	problems := make([]error, len(columns))
	threads := t.space.Threads
	if rows*len(columns) < 1<<14 {
		threads = 1
	}
	fits := func(more int) error { return categories.Check(schema.CategoryBytes * int64(more)) }
	if choices.SeeksGroups {
		result.LikelyGroup = likelyGroup(t.columns[1:len(columns)])
	}
	for i := 0; choices.TriesWords != nil && choices.TriesWords(rows) && i < len(r.features); i++ {
		r.features[i].tryWords()
	}
	err = work.Each(ctx, threads, len(columns), func(_, i int) error {
		raw, c := t.columns[i], &columns[i]
		if raw.cells.Len() > rows {
			raw.keep(isKept)
		}
		if i == 0 {
			c.typed, result.Warnings, problems[i] = raw.asLabel(choices, isNumeric, labelMissing)
		} else {
			c.role, c.numbersRows = r.features[i-1], raw.numbersRows(ctx, result.Skipped, t.space)
			c.typed, problems[i] = raw.asFeature(c.role, choices.Missing, fits)
		}
		t.columns[i] = nil
		if problems[i] != nil {
			return nil // reported below, the leftmost first
		}
		c.areAllNames = c.namesRows()
		return categories.Reserve(int64(c.Bytes()))
	})
	if err := cmp.Or(append(problems, err)...); err != nil {
		return nil, err
	}
	labelStrays.markIn(columns[0].typed)
	chosen, err := result.choose(columns[0].typed, columns[1:], r.repeated, dates != nil || result.Time != nil)
	if err != nil {
		return nil, err
	}
	for _, i := range chosen {
		if c := columns[1+i]; c.unread != nil { // nothing else is left to learn from
			if err := categories.Reserve(schema.CategoryBytes * int64(rows)); err != nil {
				return nil, err
			}
			*c.Column = *c.unread.asCategories(choices.Missing).Column
		}
	}
	if dates != nil {
		at := sort.Search(len(chosen), func(i int) bool { return r.features[chosen[i]].column > r.folds })
		result.Features, result.Uses = slices.Insert(result.Features, at, dates), slices.Insert(result.Uses, at, Use{HasParts: true, IsListed: true})
	}
	if choices.SeeksGroups {
		result.setAside(columns[1:], chosen)
	}
	return result, t.space.Memory.GrowTo(result.Bytes())
}

// encodeAside encodes the columns that are neither the label nor features. It unmarks the rows that weigh nothing.
// If the column "time" has dates whose parts may be features, it gives a copy of it.
func (t *rawTable) encodeAside(result *Result, isKept *spill.Numbers, r roles, choices Choices) (dates *dataset.Column, err error) {
	if r.weight >= 0 {
		if result.Weights, err = t.columns[len(r.columns())-1].asWeights(isKept); err != nil {
			return nil, err
		}
	}
	rows := 0
	for _, flags := range isKept.All() {
		rows += int(info.Total(flags))
	}
	result.Skipped = t.skipped + t.rows() - rows
	if err := CheckRows(rows, result.Skipped); err != nil {
		return nil, err
	}
	if choices.KeepsOrigins {
		origins := t.columns[len(t.columns)-1]
		origins.keep(isKept)
		result.Tags[dataset.Origin] = &origins.cells
	}
	if r.folds < 0 {
		return nil, nil
	}
	raw := t.columns[1+len(r.features)]
	raw.keep(isKept)
	if r.keepsTime {
		result.TimeExample = raw.greatest()
	}
	groups, err := raw.asFolds(choices, r.keepsTime)
	if err != nil {
		return nil, err
	}
	if result.Tags[dataset.Group] = &groups.Values; r.keepsTime {
		result.Time = groups.Column
	}
	switch {
	case r.time != nil && groups.Kind == schema.Date:
		return &dataset.Column{Feature: groups.Feature, Values: *groups.Values.Map(groups.Values.NewSibling(), func(x float64) float64 { return x }), Local: groups.Local}, nil
	case r.time != nil && r.time.listed && choices.Series == nil:
		return nil, fmt.Errorf(`option "features" names %s, which is the "time", and so no feature; take it off the list`, suggest.Quote(raw.name))
	}
	return nil, nil
}

// CheckRows refuses a table that has nothing to learn from.
func CheckRows(rows, skipped int) error {
	if rows == 0 && skipped > 0 {
		return fmt.Errorf("%w: all %d have a NULL label or a weight of 0", ErrNoRows, skipped)
	} else if rows == 0 {
		return fmt.Errorf("%w: the source is empty", ErrNoRows)
	}
	return nil
}

// asFeature asks fits before it gathers many categories.
func (c *rawColumn) asFeature(role featureRole, missing []string, fits func(categories int) error) (*typed, error) {
	if role.numeric {
		strays := c.findStrays(c.feature(schema.Numeric, missing))
		column, err := c.asNumbers(strays.addedTo(missing))
		if err == nil {
			column.Cuts = role.cuts
			strays.markIn(column)
		}
		return column, err
	}
	if !role.listed && !role.text {
		if people, found := c.asPeople(missing); found {
			return people, nil
		}
	}
	if !role.categorical {
		if column, ok := c.asOrderedDespiteStrays(missing); ok {
			if !role.isFixed && !role.keepsNumbers {
				column.readAsDatesIfNamedSo()
			}
			return column, nil
		}
	}
	sample := c.sampleDistinct(missing)
	if !role.listed && sample.surelyNames(c.cells.Len()) || role.isAside && fits(sample.count) != nil {
		examples := sample.categories()
		isText := role.isText(examples)
		if lacksRoom := isText && role.isUnasked && fits(sample.roomForTexts()) != nil; !isText || lacksRoom {
			f := schema.Feature{Name: c.name, Kind: schema.Categorical, Categories: examples}
			return &typed{Column: &dataset.Column{Feature: f}, unread: c, distinct: sample.count, lacksRoom: lacksRoom}, nil
		}
	}
	if err := fits(sample.count); err != nil {
		return nil, fmt.Errorf("%s has about %s categories: %w", suggest.Quote(c.name), value.FormatNumber(value.Round(float64(sample.count), 2)), err)
	}
	return c.asCategories(missing), nil
}

// asWeights reads the weights of the kept rows, and unmarks those that weigh nothing.
func (c *rawColumn) asWeights(isKept *spill.Numbers) (weights *spill.Numbers, err error) {
	weights, total := c.cells.NewSibling(), 0.0
	isKept.Update(func(first int, flags []float64) {
		for i := 0; i < len(flags) && err == nil; i++ {
			if flags[i] == 0 {
				continue
			}
			var weight float64
			if weight, err = schema.ReadWeight(c.at(first + i)); weight == 0 {
				flags[i] = 0
				continue
			}
			weights.Append(weight)
			total += weight
		}
	})
	if err != nil {
		return nil, fmt.Errorf("column %s: %w", suggest.Quote(c.name), err)
	}
	return weights, schema.CheckTotalWeight(total)
}

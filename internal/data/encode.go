package data

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// encode types the columns, and turns their cells into numbers.
func (raw *rawTable) encode(ctx context.Context, r roles, choices Choices, limits Limits) (*Table, error) {
	t := &Table{Bytes: raw.bytes(), IsGroup: raw.isGroup, Space: raw.space}
	isKept, numeric := raw.columns[0].labelled(choices.Missing)
	var weights *Numbers
	var err error
	if r.weight >= 0 {
		if weights, err = raw.columns[len(raw.columns)-1].asWeights(isKept); err != nil {
			return nil, err
		}
	}
	rows := 0
	for first, flags := range isKept.All() {
		for i, flag := range flags {
			if rows += int(flag); flag != 0 && raw.places != nil {
				t.Places = append(t.Places, raw.places[first+i])
			}
		}
	}
	dropped := raw.columns[0].cells.Len() - rows
	t.Skipped = raw.skipped + dropped
	if err := CheckRows(rows, t.Skipped); err != nil {
		return nil, err
	}
	if r.folds >= 0 {
		column := raw.columns[1+len(r.features)]
		column.keep(isKept)
		if t.Folds, err = column.asFolds(choices); err != nil {
			return nil, err
		}
	}

	columns := make([]*Column, 1+len(r.features))
	problems, namesRows := make([]error, len(columns)), make([]bool, len(columns))
	threads := limits.Threads
	if rows*len(columns) < 1<<14 {
		threads = 1
	}
	var categories atomic.Int64
	fits := func(more int) error {
		return limits.Memory.Check(t.Bytes + categoryBytes*(categories.Load()+int64(more)))
	}
	err = work.Each(ctx, threads, len(columns), func(_, i int) error {
		column := raw.columns[i]
		if dropped > 0 {
			column.keep(isKept)
		}
		if i == 0 {
			columns[i], t.Warnings, problems[i] = column.asLabel(choices.Task, numeric, choices.Missing)
		} else {
			namesRows[i] = column.numbersRows(ctx, t.Skipped, t.Space)
			columns[i], problems[i] = column.asFeature(r.features[i-1], choices.Missing, fits)
		}
		raw.columns[i] = nil
		if problems[i] != nil {
			return nil // reported below, the leftmost first
		}
		categories.Add(int64(len(columns[i].Categories)))
		return fits(0)
	})
	if err := cmp.Or(append(problems, err)...); err != nil {
		return nil, err
	}
	t.Bytes += categoryBytes * categories.Load()
	t.Label = columns[0]
	t.noteOutcomes(weights)
	var found []typed
	for i, column := range columns[1:] {
		found = append(found, typed{column, r.features[i], namesRows[i+1], column.namesRows()})
	}
	t.chooseFeatures(found, r.repeated)
	for i, column := range t.Features {
		if column.unread != nil { // nothing else is left to learn from
			if err := fits(rows); err != nil {
				return nil, err
			}
			t.Features[i] = column.unread.asCategories(choices.Missing)
		}
	}
	return t, nil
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
func (c *rawColumn) asFeature(role featureRole, missing []string, fits func(categories int) error) (*Column, error) {
	if role.numeric {
		column, err := c.asNumbers(missing)
		if err == nil {
			column.Cuts = role.cuts
		}
		return column, err
	}
	if !role.categorical {
		if column, ok := c.asAnyOrdered(missing); ok {
			return column, nil
		}
	}
	sample := c.sampleDistinct(missing)
	if !role.listed && sample.surelyNames(c.cells.Len()) {
		return &Column{Feature: Feature{Name: c.name, Kind: Categorical, Categories: sample.categories()}, unread: c}, nil
	}
	if err := fits(sample.count); err != nil {
		return nil, fmt.Errorf("%s has about %s categories: %w", suggest.Quote(c.name), FormatNumber(Round(float64(sample.count), 2)), err)
	}
	return c.asCategories(missing), nil
}

// asWeights reads the weights of the kept rows, and unmarks those that weigh nothing.
func (c *rawColumn) asWeights(isKept *Numbers) (weights *Numbers, err error) {
	weights, total := c.newNumbers(), 0.0
	isKept.update(func(first int, flags []float64) {
		for i := 0; i < len(flags) && err == nil; i++ {
			if flags[i] == 0 {
				continue
			}
			var weight float64
			if weight, err = ReadWeight(c.at(first + i)); weight == 0 {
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
	return weights, CheckTotalWeight(total)
}

// A typed column may become a feature.
type typed struct {
	*Column
	role                     featureRole
	numbersRows, areAllNames bool
}

// chooseFeatures takes the columns that do more than name rows, or all if none does.
func (t *Table) chooseFeatures(columns []typed, repeated []string) {
	if doubt := t.Label.doubt(); doubt != "" {
		t.Warnings = append(t.Warnings, doubt)
	}
	var leftOut []string
	var all []*Column
	for _, c := range columns {
		isUsed := c.role.listed || !c.numbersRows && !c.areAllNames
		if all = append(all, c.Column); isUsed {
			t.Features = append(t.Features, c.Column)
		}
		doubt := c.doubt()
		if doubt != "" && !c.role.categorical && !c.numbersRows {
			if !isUsed {
				doubt += " Until then it is left out."
			}
			t.Warnings = append(t.Warnings, doubt)
		} else if !isUsed {
			leftOut = append(leftOut, c.Name)
		}
	}
	if len(t.Features) == 0 {
		t.Features = all
	} else if len(leftOut) > 0 {
		t.Warnings = append(t.Warnings, fmt.Sprintf(
			`Left out for only naming rows: %s. To use such a column, list it in "features".`, suggest.List(leftOut)))
	}
	if repeated != nil {
		t.Warnings = append(t.Warnings, fmt.Sprintf("Left out for repeating an earlier column's name: %s. To use such a column, rename it with AS.", suggest.List(repeated)))
	}
}

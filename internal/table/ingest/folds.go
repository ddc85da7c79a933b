package ingest

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/cluster"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Texts of one shape that start with the year sort as time does, such as
// 2024-Q2. 5/1/2024 and 2024-May do not.
var (
	yearFirst = pattern.Lazy(`^\d{4}(\D+\d{1,3})*\D*$`)
	digit     = pattern.Lazy(`\d`)
)

func shapeOf(text value.Value) string { return digit().ReplaceAllString(text.String(), "0") }

// asFolds encodes the column of the option "group" or "time".
func (c *rawColumn) asFolds(choices Choices, maySeries bool) (*typed, error) {
	if choices.Time == "" {
		return c.asGroups(func(value.Value) bool { return false }), nil
	}
	times, isOrdered := c.asAnyOrdered(choices.Missing)
	if isOrdered {
		if times.readAsDatesIfNamedSo(); maySeries && times.TakesNumbers() {
			times.readAsDates(false) // as the option has said that these are times
		}
	} else {
		times = c.asCategories(choices.Missing)
	}
	if nulls := times.Nulls(); nulls > 0 {
		return nil, fmt.Errorf(`option "time": %s is NULL or blank in %d of the rows, which so have no place in time; leave them out of the source`, suggest.Quote(c.name), nulls)
	}
	for _, text := range times.Categories {
		if !yearFirst().Match(text.Bytes()) || shapeOf(text) != shapeOf(times.Categories[0]) {
			return nil, fmt.Errorf(`option "time": %s holds %s, whose order is not plain; give it numbers, or dates such as '2024-05-31' or '2024-05'`, suggest.Quote(c.name), value.Describe(text))
		}
	}
	return times, nil
}

// greatest returns a copy of the cell that sorts last. Of times that is the latest, or nearly so.
func (c *rawColumn) greatest() (cell value.Value) {
	for row := range c.cells.Len() {
		if v := c.at(row); value.Compare(v, cell) > 0 {
			cell = v
		}
	}
	return value.Clone(cell)
}

// asGroups encodes each value as its hash, which takes no memory however many the groups are.
// Among a million groups, two are joined by chance one time in ten thousand.
func (c *rawColumn) asGroups(isNull func(value.Value) bool) *typed {
	c.cells.Update(func(first int, cells []float64) {
		for i, cell := range cells {
			v := c.valueOf(cell, c.typeAt(first+i))
			if cells[i] = cluster.Tag(value.Hash(v)); isNull(v) {
				cells[i] = math.NaN()
			}
		}
	})
	return &typed{Column: &dataset.Column{Feature: schema.Feature{Name: c.name, Kind: schema.Categorical}, Values: c.cells}}
}

// likelyGroup is the first column that is named like a customer's or a patient's key, and whose values repeat; or "".
func likelyGroup(columns []*rawColumn) string {
	const fewGroups = 10
	for _, c := range columns {
		if !cluster.IsSubjectName(c.name) {
			continue
		}
		if groups, rows := c.sampleRows(nil); groups.count >= fewGroups && 3*groups.count <= 2*rows {
			return c.name
		}
	}
	return ""
}

// repeats reports whether, beyond an estimate's error, so many different values are fewer than their rows.
func repeats(distinct, rows int) bool { return 10*distinct <= 9*rows }

// setAside keeps the columns that were not chosen, and may name groups.
func (r *Result) setAside(candidates []candidate, chosen []int) {
	fewest := math.MaxInt
	for i, c := range candidates {
		switch {
		case slices.Contains(chosen, i) || c.numbersRows:
		case c.namesPeople:
			if repeats(c.distinct, c.Values.Len()-c.Nulls()) && c.distinct < fewest {
				r.People, fewest = c.Column, c.distinct
			}
		case c.unread == nil:
			r.Aside = append(r.Aside, c.Column)
		case repeats(c.distinct, c.unread.cells.Len()):
			r.Aside = append(r.Aside, c.unread.asGroups(value.IsNull).Column)
		}
	}
}

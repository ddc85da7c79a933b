package ingest

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A typed column has been encoded, and may become a feature.
type typed struct {
	*dataset.Column
	merged []int64 // two integers that are encoded as one number, if there are such
	strays strays

	unread      *rawColumn // if set, the column names its rows, and has only a sample of its categories
	lacksRoom   bool       // or else its words would have been tried
	namesPeople bool       // so its cells are hashes
	distinct    int        // an estimate, for those two
}

// orderedReadings are the ways to read a column in order, the likeliest first.
func (c *rawColumn) orderedReadings(missing []string) []schema.Feature {
	numbers, dates := c.feature(schema.Numeric, missing), c.feature(schema.Date, missing)
	times, months := numbers, dates
	times.Notation, months.Notation = schema.TimeOfDay, schema.YearMonth
	return []schema.Feature{numbers, dates, months, times}
}

// asAnyOrdered types a column by all its values.
func (c *rawColumn) asAnyOrdered(missing []string) (*typed, bool) {
	for _, f := range c.orderedReadings(missing) {
		if column, ok := c.asOrdered(f); ok {
			return column, true
		}
	}
	return nil, false
}

// asNumbers types a column that has to be numeric, or names a value that is not.
func (c *rawColumn) asNumbers(missing []string) (*typed, error) {
	f := c.feature(schema.Numeric, missing)
	if column, ok := c.asOrdered(f); ok {
		return column, nil
	}
	for row := range c.cells.Len() {
		if _, _, ok := f.EncodeOrdered(c.at(row)); !ok {
			return nil, fmt.Errorf("%s must be numeric, but holds %s; %s",
				suggest.Quote(c.name), value.Describe(c.at(row)), schema.HowToMend(c.at(row), `mend it, or name that text in the "missing" option`))
		}
	}
	return nil, fmt.Errorf("%s must be numeric", suggest.Quote(c.name))
}

func (c *rawColumn) feature(kind schema.Kind, missing []string) schema.Feature {
	f := schema.Feature{Name: c.name, Kind: kind, Traits: c.traits, Missing: missing}
	f.Prepare()
	return f
}

// asOrdered encodes the column as numbers, dates or times, if every value is one.
func (c *rawColumn) asOrdered(f schema.Feature) (*typed, bool) {
	missing := f.Missing
	encodedPool, inPool := c.cells.NewSibling(), spill.Cursor{}
	for i := range c.pool.Len() {
		x, traits, ok := f.EncodeOrdered(c.pool.At(i))
		if !ok {
			return nil, false
		}
		encodedPool.Append(x)
		f.Traits |= traits
	}
	for row := 0; !f.TakesNumbers() && row < c.cells.Len(); row++ {
		if v := c.at(row); value.IsNumber(v) && !f.IsMissing(v) {
			return nil, false
		}
	}
	var local *spill.Numbers
	if f.Traits.Has(schema.AsWritten) {
		local = c.wallClock(&f)
	}

	zeroOne := f.TakesNumbers()
	c.cells.Update(func(first int, cells []float64) {
		areNumbers := (c.first == value.FloatType || c.first == value.IntType) && c.types.Len() == 0 && len(missing) == 0
		for i, x := range cells {
			if areNumbers && !zeroOne && math.Abs(x) < 1<<53 { // the commonest case, kept short
				cells[i] = x + 0
				continue
			}
			cellType := c.typeAt(first + i)
			switch {
			case cellType == pooled:
				x = inPool.At(encodedPool, int(x))
			case cellType == value.NullType || len(missing) > 0 || math.Abs(x) >= 1<<53:
				x, _, _ = f.EncodeOrdered(c.valueOf(x, cellType))
			}
			cells[i] = x + 0 // −0 is 0
			zeroOne = zeroOne && (x == 0 || x == 1 || x != x) && cellType != value.FloatType
		}
	})
	if zeroOne {
		f.Traits |= schema.ZeroOne
	}
	return &typed{Column: &dataset.Column{Feature: f, Values: c.cells, Local: local}, merged: c.mergedIntegers(&f)}, true
}

// asCategories encodes each value as its place among the distinct values.
func (c *rawColumn) asCategories(missing []string) *typed {
	f := c.feature(schema.Categorical, missing)
	return c.group(f, func(v value.Value) value.Value {
		if f.IsMissing(v) {
			return value.Value{}
		}
		return v
	})
}

// group makes a category of all the values that have the same key, and orders
// the categories by key. A NULL key is NULL.
func (c *rawColumn) group(f schema.Feature, keyOf func(value.Value) value.Value) *typed {
	type category struct {
		key, shown value.Value
		met        int
	}
	var categories []category
	var keys value.Dictionary
	memory := c.memory.Sub() // its caller reserves what lasts
	defer memory.Close()
	meet := func(v value.Value) float64 {
		key := keyOf(v)
		if value.IsNull(key) {
			return math.NaN()
		}
		if v.Type() == value.FloatType {
			v = value.Float(v.Float() + 0) // −0 is 0
		}
		met := keys.Code(key)
		if met == len(categories) {
			work.Abort(memory.Grow(schema.CategoryBytes + 3*int64(len(v.Bytes()))))
			v = value.Clone(v)
			categories = append(categories, category{keyOf(v), v, met})
		} else if shown := categories[met].shown; v.Type() < shown.Type() || v.Type() == shown.Type() && value.Compare(v, shown) < 0 {
			categories[met].shown = value.Clone(v) // the same spelling wins in any row order
		}
		return float64(met)
	}
	metInPool, inPool := c.cells.NewSibling(), spill.Cursor{}
	for i := range c.pool.Len() {
		metInPool.Append(meet(c.pool.At(i)))
	}
	var ofSmall [64]float64 // has 1 + the code of each small integer that has been met, as most classes are such
	c.cells.Update(func(first int, cells []float64) {
		for i, cell := range cells {
			if cellType := c.typeAt(first + i); cellType == pooled {
				cells[i] = inPool.At(metInPool, int(cell))
			} else if cellType != value.IntType || cell < 0 || cell >= float64(len(ofSmall)) {
				cells[i] = meet(c.valueOf(cell, cellType))
			} else {
				if ofSmall[int(cell)] == 0 {
					ofSmall[int(cell)] = 1 + meet(value.Int(int64(cell)))
				}
				cells[i] = ofSmall[int(cell)] - 1
			}
		}
	})

	slices.SortFunc(categories, func(a, b category) int { return value.Compare(a.key, b.key) })
	codes := make([]float64, len(categories))
	for code, category := range categories {
		codes[category.met] = float64(code)
		f.Categories = append(f.Categories, category.shown)
	}
	c.cells.Update(func(_ int, cells []float64) {
		for i, met := range cells {
			if met == met {
				cells[i] = codes[int(met)]
			}
		}
	})
	f.Loosen()
	return &typed{Column: &dataset.Column{Feature: f, Values: c.cells}}
}

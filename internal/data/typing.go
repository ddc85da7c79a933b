package data

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// A Column is a feature and the encoded value of each row.
type Column struct {
	Feature
	Values Numbers

	merged []int64    // two integers that are encoded as one number, if there are such
	unread *rawColumn // if set, the column names its rows, and has only a sample of its categories
}

// At is a column in memory that has those ascending rows.
func (c *Column) At(rows []int32) *Column {
	some, cursor := &Column{Feature: c.Feature}, Cursor{}
	for _, row := range rows {
		some.Values.Append(cursor.At(&c.Values, int(row)))
	}
	return some
}

// infer types a column by all its values: numeric, else date, else categorical.
func (c *rawColumn) infer(missing []string) *Column {
	if column, ok := c.asAnyOrdered(missing); ok {
		return column
	}
	return c.asCategories(missing)
}

func (c *rawColumn) asAnyOrdered(missing []string) (*Column, bool) {
	if column, ok := c.asOrdered(Numeric, missing); ok {
		return column, true
	}
	return c.asOrdered(Date, missing)
}

// asNumbers types a column that has to be numeric, or names a value that is not.
func (c *rawColumn) asNumbers(missing []string) (*Column, error) {
	if column, ok := c.asOrdered(Numeric, missing); ok {
		return column, nil
	}
	f := c.feature(Numeric, missing)
	for row := range c.cells.Len() {
		if _, _, ok := f.encodeOrdered(c.at(row)); !ok {
			return nil, fmt.Errorf("%s must be numeric, but holds %s; %s",
				suggest.Quote(c.name), Describe(c.at(row)), howToMend(c.at(row), `mend it, or name that text in the "missing" option`))
		}
	}
	return nil, fmt.Errorf("%s must be numeric", suggest.Quote(c.name))
}

func (c *rawColumn) feature(kind Kind, missing []string) Feature {
	f := Feature{Name: c.name, Kind: kind, Traits: c.traits, Missing: missing}
	f.Prepare()
	return f
}

// asOrdered encodes the column as numbers or dates, if every value is one.
func (c *rawColumn) asOrdered(kind Kind, missing []string) (*Column, bool) {
	f := c.feature(kind, missing)
	encodedPool, inPool := c.newNumbers(), Cursor{}
	for i := range c.pool.length {
		x, traits, ok := f.encodeOrdered(c.pool.at(i))
		if !ok {
			return nil, false
		}
		encodedPool.Append(x)
		f.Traits |= traits
	}
	for row := 0; kind == Date && row < c.cells.Len(); row++ {
		if v := c.at(row); IsNumber(v) && !f.isMissing(v) {
			return nil, false
		}
	}

	zeroOne := kind == Numeric
	c.cells.update(func(first int, cells []float64) {
		for i, x := range cells {
			cellType := c.typeAt(first + i)
			switch {
			case cellType == pooled:
				x = inPool.At(encodedPool, int(x))
			case cellType == NullType || len(missing) > 0 || math.Abs(x) >= 1<<53:
				x, _, _ = f.encodeOrdered(c.valueOf(x, cellType))
			}
			cells[i] = x + 0 // −0 is 0
			zeroOne = zeroOne && (x == 0 || x == 1 || x != x) && cellType != FloatType
		}
	})
	if zeroOne {
		f.Traits |= ZeroOne
	}
	return &Column{Feature: f, Values: c.cells, merged: c.mergedIntegers(&f)}, true
}

// asCategories encodes each value as its place among the distinct values.
func (c *rawColumn) asCategories(missing []string) *Column {
	f := c.feature(Categorical, missing)
	return c.group(f, func(v Value) Value {
		if f.isMissing(v) {
			return Value{}
		}
		return v
	})
}

// group makes a category of all the values that have the same key, and orders
// the categories by key. A NULL key is NULL.
func (c *rawColumn) group(f Feature, keyOf func(Value) Value) *Column {
	type category struct {
		key, shown Value
		met        int
	}
	var categories []category
	var keys Dictionary
	meet := func(v Value) float64 {
		key := keyOf(v)
		if IsNull(key) {
			return math.NaN()
		}
		if v.kind == FloatType {
			v = Float(v.Float() + 0) // −0 is 0
		}
		met := keys.Code(key)
		if met == len(categories) {
			categories = append(categories, category{Clone(key), Clone(v), met})
		} else if shown := categories[met].shown; v.kind < shown.kind || v.kind == shown.kind && Compare(v, shown) < 0 {
			categories[met].shown = Clone(v) // the same spelling wins in any row order
		}
		return float64(met)
	}
	metInPool, inPool := c.newNumbers(), Cursor{}
	for i := range c.pool.length {
		metInPool.Append(meet(c.pool.at(i)))
	}
	c.cells.update(func(first int, cells []float64) {
		for i, cell := range cells {
			if cellType := c.typeAt(first + i); cellType == pooled {
				cells[i] = inPool.At(metInPool, int(cell))
			} else {
				cells[i] = meet(c.valueOf(cell, cellType))
			}
		}
	})

	slices.SortFunc(categories, func(a, b category) int { return Compare(a.key, b.key) })
	codes := make([]float64, len(categories))
	for code, category := range categories {
		codes[category.met] = float64(code)
		f.Categories = append(f.Categories, category.shown)
	}
	c.cells.update(func(_ int, cells []float64) {
		for i, met := range cells {
			if met == met {
				cells[i] = codes[int(met)]
			}
		}
	})
	f.Prepare()
	return &Column{Feature: f, Values: c.cells}
}

// KeepCommonest makes NULL of all but that many of a column's categories.
func (c *Column) KeepCommonest(most int) {
	counts := make([]int, len(c.Categories))
	for _, codes := range c.Values.All() {
		for _, code := range codes {
			if code == code {
				counts[int(code)]++
			}
		}
	}
	kept := UpTo(len(counts))
	slices.SortStableFunc(kept, func(a, b int) int { return counts[b] - counts[a] })
	kept = slices.Sorted(slices.Values(kept[:most]))
	recoded, categories := slices.Repeat([]float64{math.NaN()}, len(counts)), make([]Value, most)
	for code, old := range kept {
		recoded[old], categories[code] = float64(code), c.Categories[old]
	}
	c.Values.update(func(_ int, codes []float64) {
		for i, code := range codes {
			if code == code {
				codes[i] = recoded[int(code)]
			}
		}
	})
	c.Categories = categories
	c.Prepare()
}

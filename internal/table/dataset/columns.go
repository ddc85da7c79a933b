package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Column is a feature and the encoded value of each row.
type Column struct {
	schema.Feature
	Values spill.Numbers
}

// At is a column in memory that has those ascending rows.
func (c *Column) At(rows []int32) *Column {
	some, cursor := &Column{Feature: c.Feature}, spill.Cursor{}
	for _, row := range rows {
		some.Values.Append(cursor.At(&c.Values, int(row)))
	}
	return some
}

// Nulls counts the rows that are NULL.
func (c *Column) Nulls() (nulls int) {
	for _, cells := range c.Values.All() {
		for _, x := range cells {
			if math.IsNaN(x) {
				nulls++
			}
		}
	}
	return nulls
}

// Distinct counts the different values other than NULL, of a column in memory.
func (c *Column) Distinct() int {
	if c.Kind == schema.Categorical {
		return len(c.Categories)
	}
	values := make([]float64, 0, c.Values.Len())
	for row := range c.Values.Len() {
		if x := c.Values.At(row); x == x {
			values = append(values, x)
		}
	}
	slices.Sort(values)
	return len(slices.Compact(values))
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
	kept := ints.UpTo(len(counts))
	slices.SortStableFunc(kept, func(a, b int) int { return counts[b] - counts[a] })
	kept = slices.Sorted(slices.Values(kept[:most]))
	recoded, categories := slices.Repeat([]float64{math.NaN()}, len(counts)), make([]value.Value, most)
	for code, old := range kept {
		recoded[old], categories[code] = float64(code), c.Categories[old]
	}
	c.Values.Update(func(_ int, codes []float64) {
		for i, code := range codes {
			if code == code {
				codes[i] = recoded[int(code)]
			}
		}
	})
	c.Categories = categories
	c.Prepare()
}

// Columns are a source's rows, encoded, in the order in which they were read.
// They may have outgrown memory, so they are read a chunk at a time.
type Columns struct {
	Label    *Column
	Features []*Column
	Weights  *spill.Numbers // nil if every row weighs 1
	Tags     [tags]*spill.Numbers
	// Space has their memory and their files. It is closed once they have been binned.
	Space *spill.Space
}

// Len is the number of rows.
func (c *Columns) Len() int { return c.Label.Values.Len() }

// all lists the cells of every column.
func (c *Columns) all() []*spill.Numbers {
	all := append([]*spill.Numbers{&c.Label.Values, c.Weights}, c.Tags[:]...)
	for _, column := range c.Features {
		all = append(all, &column.Values)
	}
	return slices.DeleteFunc(all, func(cells *spill.Numbers) bool { return cells == nil })
}

// Bytes is the memory that the cells take.
func (c *Columns) Bytes() (bytes int64) {
	for _, cells := range c.all() {
		bytes += cells.Bytes()
	}
	return bytes
}

// Schema says how the columns were read.
func (c *Columns) Schema() *schema.Schema {
	s := &schema.Schema{Label: c.Label.Feature, IsWeighted: c.Weights != nil}
	for _, column := range c.Features {
		s.Features = append(s.Features, column.Feature)
	}
	return s
}

// An Order is one of the rows. All but AsRead go by a hash of each row's content.
type Order uint8

const (
	AsRead Order = iota
	ByContent
	// ByFeatures leaves a numeric label out of the hash. The label only breaks ties, so its unit changes nothing.
	ByFeatures
)

// hash writes a number that looks random for each row, to a column of a table.
func (c *Columns) hash(ctx context.Context, order Order, threads int, to *spill.Table, column int) error {
	columns := c.Features
	if order != ByFeatures {
		columns = append([]*Column{c.Label}, columns...)
	}
	scratch := make([]struct {
		numbers []float64
		hashes  []uint64
	}, threads)
	return work.Each(ctx, threads, c.Label.Values.Chunks(), func(thread, chunk int) error {
		s := &scratch[thread]
		first, rows := c.Label.Values.Span(chunk)
		s.hashes = slices.Grow(s.hashes[:0], rows)[:rows]
		hashes := s.hashes
		mix := func(cells *spill.Numbers) {
			_, values := cells.Chunk(chunk, &s.numbers)
			for i, x := range values {
				hashes[i] = ints.Mix(hashes[i], math.Float64bits(x))
			}
		}
		if c.Weights != nil {
			clear(hashes)
			mix(c.Weights)
		} else {
			for i := range hashes {
				hashes[i] = ints.Mix(0, math.Float64bits(1))
			}
		}
		for _, column := range columns {
			mix(&column.Values)
		}
		spill.Put(to, column, first, hashes)
		return nil
	})
}

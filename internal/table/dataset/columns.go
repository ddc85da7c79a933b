package dataset

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Column is a feature and the encoded value of each row.
type Column struct {
	schema.Feature
	Values spill.Numbers
	// Local is set for dates with the trait AsWritten. It has what the clock showed, where Values has the instant.
	Local *spill.Numbers
}

// WallClock is a column's dates as the clock showed them.
func (c *Column) WallClock() *spill.Numbers { return cmp.Or(c.Local, &c.Values) }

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
	for _, cells := range c.Values.All() {
		values = append(values, cells...)
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	slices.Sort(values)
	return len(slices.Compact(values))
}

// Counts gives the rows of each category.
func (c *Column) Counts() []int {
	counts := make([]int, len(c.Categories))
	for _, codes := range c.Values.All() {
		for _, code := range codes {
			if code == code {
				counts[int(code)]++
			}
		}
	}
	return counts
}

// Columns are a source's rows, encoded, at first in the order in which they were read.
// They may have outgrown memory, so they are read a chunk at a time. They implement Dataset.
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
		all = append(all, &column.Values, column.Local)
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

// IsOnFile reports whether the cells have outgrown memory.
func (c *Columns) IsOnFile() bool { return c.Label.Values.File() != nil }

// Spill moves the cells to a file of their space, whose later tables are on file too.
func (c *Columns) Spill() {
	before, file := c.Bytes(), c.Space.NewFile()
	c.Space.UseFiles()
	for _, cells := range c.all() {
		cells.SpillTo(file)
	}
	c.Space.Memory.Release(before - c.Bytes())
}

func (c *Columns) Batches(ctx context.Context, reading Reading) iter.Seq[Batch] {
	columns := append([]*spill.Numbers{&c.Label.Values, c.Weights}, c.Tags[:]...)
	for i := 0; reading == WholeRows && i < len(c.Features); i++ {
		columns = append(columns, &c.Features[i].Values)
	}
	return func(yield func(Batch) bool) {
		first := 0
		for cells := range spill.Zip(columns...) {
			work.Abort(ctx.Err())
			if !yield(&chunkBatch{first, cells[0], cells[1], cells[2:][:tags], cells[2+tags:]}) {
				return
			}
			first += len(cells[0])
		}
	}
}

// A chunkBatch is one chunk of Columns.
type chunkBatch struct {
	first           int
	labels, weights []float64
	tags, features  [][]float64
}

func (b *chunkBatch) Span() (first, rows int)    { return b.first, len(b.labels) }
func (b *chunkBatch) Tag(i int, tag Tag) float64 { return b.tags[tag][i] }

func (b *chunkBatch) Outcome(i int) schema.Outcome {
	if b.weights == nil {
		return schema.Outcome{Actual: b.labels[i], Weight: 1}
	}
	return schema.Outcome{Actual: b.labels[i], Weight: b.weights[i]}
}

func (b *chunkBatch) Values(i int, x []float64) {
	for feature, cells := range b.features {
		x[feature] = cells[i]
	}
}

// Draw copies each row that is taken once, as it is only for folds. The copy is on file if these are, or if it would crowd memory.
func (c *Columns) Draw(ctx context.Context, space *spill.Space, draw Draw) (Dataset, error) {
	drawn := &Columns{Label: &Column{Feature: c.Label.Feature}, Space: space.Sub(space.Threads)}
	for _, column := range c.Features {
		own := &Column{Feature: column.Feature}
		if column.Local != nil {
			own.Local = new(spill.Numbers)
		}
		drawn.Features = append(drawn.Features, own)
	}
	if c.Weights != nil {
		drawn.Weights = new(spill.Numbers)
	}
	if c.Tags[Group] != nil {
		drawn.Tags[Group] = new(spill.Numbers)
	}
	if c.IsOnFile() || !space.Memory.Fits(2*c.Bytes()) {
		drawn.Spill()
	}
	from := *c
	from.Tags[Origin] = nil
	to, first := drawn.all(), 0
	var times []uint8
	for chunk := range spill.Zip(from.all()...) {
		times = slices.Grow(times[:0], len(chunk[0]))[:len(chunk[0])]
		draw(first, times)
		first += len(times)
		for column, cells := range chunk {
			for i, n := range times {
				if n > 0 {
					to[column].Append(cells[i])
				}
			}
		}
		if err := cmp.Or(ctx.Err(), drawn.Space.Memory.GrowTo(drawn.Bytes())); err != nil {
			return nil, err
		}
	}
	return drawn, nil
}

package dataset

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Table is exact values in memory, which can be read in any order.
type Table struct {
	*schema.Schema
	Labels  *spill.Numbers
	Columns []*Column // of the features
	Classes []uint16  // the labels again, small enough for the cache; nil in a regression
	Weights []float64 // nil if every row weighs 1
	tags    [tags]*spill.Numbers
}

// TableRowBytes is what Exact adds to each row: its class, its weight, and its place in the sample.
const TableRowBytes = 2 + 8 + 4

// Exact is the dataset of columns that are in memory. It takes them over.
func Exact(ctx context.Context, space *spill.Space, c *Columns, order Order) (*Sample, error) {
	if err := space.Memory.Reserve(TableRowBytes * int64(c.Len())); err != nil {
		return nil, err
	}
	if order != AsRead && order != Sorted {
		if err := c.Sort(ctx, order); err != nil {
			return nil, err
		}
	}
	t := &Table{Schema: c.Schema(), Labels: &c.Label.Values, Columns: c.Features, tags: c.Tags}
	if !t.IsRegression() {
		t.Classes = make([]uint16, c.Len())
		for row := range t.Classes {
			t.Classes[row] = uint16(t.Labels.At(row))
		}
	}
	if c.Weights != nil {
		t.Weights = make([]float64, c.Len())
		for row := range t.Weights {
			t.Weights[row] = c.Weights.At(row)
		}
	}
	return &Sample{Table: t, Rows: ints.UpTo(int32(c.Len()))}, nil
}

// Weight is the weight of a row.
func (t *Table) Weight(row int32) float64 {
	if t.Weights == nil {
		return 1
	}
	return t.Weights[row]
}

// Value is one feature of a row.
func (t *Table) Value(row int32, feature int) float64 { return t.Columns[feature].Values.At(int(row)) }

// A Sample is rows of a Table. It implements Dataset, and is its own only Batch.
type Sample struct {
	*Table
	Rows  []int32
	Times []uint8 // how often each row of the table was drawn; nil for once

	// Fractions, if set, is the part of each of Rows that counts. Such a sample is
	// summed up as one node, and not divided in place.
	Fractions []float64
}

func (s *Sample) Len() int                { return len(s.Rows) }
func (s *Sample) Span() (first, rows int) { return 0, len(s.Rows) }
func (s *Sample) Tag(i int, tag Tag) float64 {
	return s.tags[tag].At(int(s.Rows[i]))
}

func (s *Sample) Batches(context.Context, Reading) iter.Seq[Batch] { return slices.Values([]Batch{s}) }

func (s *Sample) Outcome(i int) schema.Outcome {
	return schema.Outcome{Actual: s.Labels.At(int(s.Rows[i])), Weight: s.Weight(s.Rows[i])}
}

func (s *Sample) Values(i int, x []float64) {
	for feature := range s.Columns {
		x[feature] = s.Value(s.Rows[i], feature)
	}
}

func (s *Sample) Draw(_ context.Context, space *spill.Space, draw Draw) (Dataset, error) {
	times := make([]uint8, len(s.Rows))
	draw(0, times)
	return s.Take(times), space.Memory.Reserve(DrawBytes * int64(len(s.Rows)))
}

// DrawBytes is what a drawn Sample takes for each row.
const DrawBytes = 4 + 2

// Take is the sample with each of its rows taken that many times.
func (s *Sample) Take(times []uint8) *Sample {
	taken := &Sample{Table: s.Table, Rows: make([]int32, 0, len(s.Rows))}
	if slices.Max(times) > 1 {
		taken.Times = make([]uint8, s.Labels.Len())
	}
	for i, row := range s.Rows {
		if times[i] > 0 {
			taken.Rows = append(taken.Rows, row)
		}
		if taken.Times != nil {
			taken.Times[row] = times[i]
		}
	}
	return taken
}

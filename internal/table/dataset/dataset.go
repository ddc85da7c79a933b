// Package dataset is rows as learners read them.
//
// Package ingest gives [Columns], in the source's order. They become one of two
// kinds of [Dataset]: a [Table] has the exact values, in memory, and a [Binned] has
// the bin of each value, in memory or on file. Either can first be put in an order
// that its content alone decides, so that sums, folds and bootstraps are the same
// however the source was ordered. A row's place is its number in that order.
package dataset

import (
	"context"
	"iter"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Dataset is rows to learn from. Every row has a label, and a weight above 0.
type Dataset interface {
	Len() int
	// Batches yields all rows, in order.
	Batches(ctx context.Context, reading Reading) iter.Seq[Batch]
	// Draw is the dataset of a fold or a bootstrap. It lasts until the space is closed.
	Draw(ctx context.Context, space *spill.Space, draw Draw) (Dataset, error)
}

// A Reading says how much of each row is wanted.
type Reading uint8

const (
	NoFeatures Reading = iota // so that Batch.Values must not be called
	WholeRows
)

// A Batch is some consecutive rows, numbered from 0. It lasts until the next is yielded.
type Batch interface {
	// Span is the place of its first row, and its size.
	Span() (first, rows int)
	Outcome(i int) schema.Outcome
	// Values fills x with a row's encoded features. A bin stands for its least value.
	Values(i int, x []float64)
	// Tag is what was kept of a row beside its label and features.
	Tag(i int, tag Tag) float64
}

// A Tag is a column that is only kept if it is asked for.
type Tag int

const (
	Group  Tag = iota // a number for the row's group, or its time
	Origin            // the row's number in the source, from 0
	tags
)

// A Draw sets times[i] to how often the row at the place first+i is taken. It is for one goroutine.
type Draw func(first int, times []uint8)

// Outcomes yields the label and the weight of every row, in order.
func Outcomes(ctx context.Context, d Dataset) iter.Seq[schema.Outcome] {
	return func(yield func(schema.Outcome) bool) {
		for batch := range d.Batches(ctx, NoFeatures) {
			_, rows := batch.Span()
			for i := range rows {
				if !yield(batch.Outcome(i)) {
					return
				}
			}
		}
	}
}

// Drawn yields the whole rows that a draw takes, each as its batch and its number there.
func Drawn(ctx context.Context, d Dataset, draw Draw) iter.Seq2[Batch, int] {
	return func(yield func(Batch, int) bool) {
		times := make([]uint8, min(d.Len(), 1<<12))
		for batch := range d.Batches(ctx, WholeRows) {
			first, rows := batch.Span()
			for start, size := range spill.Spans(ctx, 0, rows, len(times)) {
				draw(first+start, times[:size])
				for i, n := range times[:size] {
					if n > 0 && !yield(batch, start+i) {
						return
					}
				}
			}
		}
	}
}

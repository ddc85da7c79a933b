package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// An Order says how rows are sorted before training. The two By… go by a hash of each row's content.
type Order uint8

const (
	AsRead Order = iota
	ByContent
	// ByFeatures leaves a numeric label out of the hash. The label only breaks ties, so its unit changes nothing.
	ByFeatures
	// Sorted leaves rows that are in one of those orders already.
	Sorted
)

// The columns of the table that rows are sorted by.
const hashesColumn, tiesColumn = 0, 1

// sortKeys gives a number that looks random for each row, and for ByFeatures its label.
func (c *Columns) sortKeys(ctx context.Context, space *spill.Space, order Order, threads int) (*spill.Table, error) {
	keys, hashed := space.NewTable(c.Len(), 8, spill.WidthIf(order == ByFeatures, 8)), []*spill.Numbers{}
	if order != ByFeatures {
		hashed = append(hashed, &c.Label.Values)
	}
	for _, column := range c.Features {
		hashed = append(hashed, &column.Values)
		if column.Local != nil {
			hashed = append(hashed, column.Local)
		}
	}
	if c.Tags[Group] != nil {
		hashed = append(hashed, c.Tags[Group])
	}
	scratch := make([]struct {
		numbers []float64
		hashes  []uint64
	}, threads)
	return keys, work.Each(ctx, threads, c.Label.Values.Chunks(), func(thread, chunk int) error {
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
		for i := 0; order == Sorted && i < rows; i++ {
			hashes[i] = ints.Mix(0, uint64(first+i))
		}
		for i := 0; order != Sorted && i < len(hashed); i++ {
			mix(hashed[i])
		}
		spill.Put(keys, hashesColumn, first, hashes)
		if order == ByFeatures {
			_, labels := c.Label.Values.Chunk(chunk, &s.numbers)
			spill.Put(keys, tiesColumn, first, convert(labels, ints.OrderedBits))
		}
		return nil
	})
}

// sort sorts a table of the rows by their keys.
func (order Order) sort(ctx context.Context, space *spill.Space, keys, rows *spill.Table) {
	switch order {
	case ByContent:
		space.Sort(ctx, keys.With(rows), hashesColumn)
	case ByFeatures:
		space.Sort(ctx, keys.With(rows), hashesColumn, tiesColumn)
	}
}

// Sort reorders the columns, wherever they are.
func (c *Columns) Sort(ctx context.Context, order Order) error {
	scratch := c.Space.Sub(c.Space.Threads)
	defer scratch.Close()
	keys, err := c.sortKeys(ctx, scratch, order, scratch.Threads)
	if err != nil {
		return err
	}
	if c.IsOnFile() {
		return c.sortOnFile(ctx, scratch, keys, order)
	}
	rows := scratch.NewTable(c.Len(), 4)
	spill.Put(rows, 0, 0, ints.UpTo(int32(c.Len())))
	order.sort(ctx, scratch, keys, rows)
	all := c.all()
	const fewCells = 1 << 14
	threads := min(scratch.Threads, 1+c.Len()*len(all)/fewCells)
	if err := scratch.Memory.Reserve(8 * int64(threads) * int64(c.Len())); err != nil {
		return err
	}
	moved, from := make([][]float64, threads), spill.Column[int32](rows.WholeBlock(), 0)
	return work.Each(ctx, threads, len(all), func(thread, i int) error {
		all[i].Permute(from, &moved[thread])
		return nil
	})
}

// sortOnFile lays each row's cells side by side, sorts those rows, and parts them into columns again.
func (c *Columns) sortOnFile(ctx context.Context, space *spill.Space, keys *spill.Table, order Order) error {
	all, labels := c.all(), &c.Label.Values
	if err := space.Memory.Reserve(int64(len(all)) * spill.ChunkBytes); err != nil {
		return err
	}
	rows := space.NewTable(c.Len(), 8*len(all))
	var block spill.Block
	var scratch []float64
	for chunk := 0; chunk < labels.Chunks() && ctx.Err() == nil; chunk++ {
		first, size := labels.Span(chunk)
		rows.Blank(&block, first, size)
		wide := spill.Column[float64](&block, 0)
		for column := range all {
			_, cells := all[column].Chunk(chunk, &scratch)
			for i, x := range cells {
				wide[i*len(all)+column] = x
			}
		}
		rows.Write(&block)
	}
	order.sort(ctx, space, keys, rows)
	for chunk := 0; chunk < labels.Chunks() && ctx.Err() == nil; chunk++ {
		first, size := labels.Span(chunk)
		rows.Read(&block, first, size)
		wide := spill.Column[float64](&block, 0)
		for column := range all {
			all[column].UpdateChunk(chunk, &scratch, func(_ int, cells []float64) {
				for i := range cells {
					cells[i] = wide[i*len(all)+column]
				}
			})
		}
	}
	return ctx.Err()
}

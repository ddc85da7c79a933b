package learn

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/fractional"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// newSample makes rows in memory ready for the Splitter that the options ask for.
func (j *Job) newSample(ctx context.Context) (grow.Sample, error) {
	if j.SharesNulls() {
		return fractional.Sample{Sample: partition.Sample{Table: j.Table, Rows: j.Rows}}, nil
	}
	if j.Options.Bins == nil {
		work.Phase(ctx, "sorting")
		return exact.Sort(ctx, j.Table, j.summingOrder(), j.Limits.Threads)
	}
	bins, err := j.cutBins(ctx)
	if err != nil {
		return nil, err
	}
	if err := j.Reserve(binned.Bytes(bins, j.Table, j.Limits)); err != nil {
		return nil, err
	}
	return binned.NewSample(ctx, j.Table, j.summingOrder(), bins, j.Limits.Threads)
}

// SharesNulls reports whether some rows are to go down every branch.
func (j *Job) SharesNulls() bool {
	return j.Options.Nulls == shareNulls && slices.ContainsFunc(j.Table.Features, func(c *data.Column) bool { return c.Nulls() > 0 })
}

// usualBins is as many as a byte can number, beside NULL.
const usualBins = 255

func (j *Job) cutBins(ctx context.Context) ([]binned.Bins, error) {
	work.Phase(ctx, "binning")
	if err := j.hashRows(ctx); err != nil {
		return nil, err
	}
	o := &j.Options
	cutting := binned.Cutting{Most: valueOr(o.Bins, usualBins), FineEnds: o.Algorithm == boosted && !o.isTextbook()}
	return binned.CutTable(ctx, j.Table, j.hashes, cutting, j.Limits.Threads)
}

// drawBytes is the memory of one more draw from the sample.
func (j *Job) drawBytes() int64 {
	perRow := 48
	if j.Options.Bins == nil {
		perRow += 8 * len(j.Table.Features) // the sorted lists
	}
	return int64(j.Table.Len()) * int64(perRow)
}

func (j *Job) hashRows(ctx context.Context) (err error) {
	if j.hashes == nil {
		j.hashes, err = j.Table.Hash(ctx, j.Options.Algorithm == boosted && j.Table.Classes == nil, j.Limits.Threads)
	}
	return err
}

// orderByContent puts the rows in an order that their content alone decides.
func (j *Job) orderByContent(ctx context.Context) error {
	if j.isOrdered || j.away != nil {
		return nil
	}
	if err := j.hashRows(ctx); err != nil {
		return err
	}
	if j.isOrdered = true; j.Table.Space != nil {
		return j.binToFile(ctx)
	}
	j.Rows = j.Table.RowsByContent(j.hashes.All)
	return nil
}

// binToFile writes the bins of a table on file, unless that has been done.
func (j *Job) binToFile(ctx context.Context) error {
	if j.file != nil {
		return nil
	}
	bins, err := j.cutBins(ctx)
	if err != nil {
		return err
	}
	var order *data.Hashes
	if j.isOrdered {
		order = j.hashes
	}
	j.file, err = binned.NewFile(ctx, j.Table, bins, order, j.Limits.Threads)
	return err
}

// countsAreWhole reports whether every sum is exact, and so the same in any order.
func (j *Job) countsAreWhole() bool {
	return j.Table.Classes != nil && j.Table.Weights == nil && j.weighing.ClassWeights == nil && j.Options.Nulls != shareNulls
}

// summingOrder is a copy of all rows, in the table's own order if any will do,
// as that reads its columns quickest.
func (j *Job) summingOrder() []int32 {
	if j.countsAreWhole() {
		return j.Table.Rows()
	}
	return slices.Clone(j.Rows)
}

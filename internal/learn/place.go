package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A place is where, and in what form, the rows are learnt from. It is the first of three that
// seems to fit: exact values, bins in memory, and bins on file. The last two give the same bytes.
//
// The estimates in this file only make that choice. Memory is reserved where it is
// allocated, so if an estimate was too low, the work is refused there.
type place struct {
	isBinned, isOnFile bool
	isForced           bool // binned or put on file for lack of memory, and not by an option
	treesAtOnce        int  // of a forest
}

func choosePlace(space *spill.Space, table *dataset.Columns, o *options.Options, isValidated, mayBin bool) place {
	n := needs{Options: o, table: table, rows: int64(table.Len()), isValidated: isValidated}
	model := n.modelBytes()
	p := place{isBinned: o.IsBinned(), treesAtOnce: 1}
	inMemory := n.exactBytes
	if !p.isBinned && mayBin && (table.IsOnFile() || !space.Memory.Fits(n.exactBytes(1)+model)) {
		p.isBinned, p.isForced = true, true
	}
	if p.isBinned {
		inMemory = n.binnedBytes
		histograms := methodOf(o).histogramBytes(space.Memory)
		p.isOnFile = mayBin && !space.Memory.Fits(n.binnedBytes(1)+model+histograms)
		p.isForced = p.isForced || p.isOnFile && o.Bins == nil
	}
	const mostDrawBytes = 1 << 30 // of the trees that grow at once
	for more := 2; more <= space.Threads && !p.isOnFile && inMemory(more)-inMemory(0) <= mostDrawBytes && space.Memory.Fits(2*inMemory(more)+model); more++ {
		p.treesAtOnce = more
	}
	return p
}

// put makes the dataset.
func (p place) put(ctx context.Context, space *spill.Space, c *dataset.Columns, o *options.Options, order dataset.Order) (dataset.Dataset, error) {
	if p.isOnFile {
		space.UseFiles()
	}
	if p.isBinned {
		return dataset.Bin(ctx, space, c, methodOf(o).cutting(o), order)
	}
	sample, err := dataset.Exact(ctx, space, c, order)
	if err != nil || SharesNulls(o, sample.Table) {
		return sample, err
	}
	work.Phase(ctx, "sorting")
	return exact.Sort(ctx, space, sample)
}

// SharesNulls reports whether some rows are to go down every branch.
func SharesNulls(o *options.Options, t *dataset.Table) bool {
	return o.Nulls == options.ShareNulls && slices.ContainsFunc(t.Columns, func(c *dataset.Column) bool { return c.Nulls() > 0 })
}

// placeWarning says that a tree was grown from bins for want of memory, which changes it.
func (t *training) placeWarning() []string {
	if !t.place.isForced || t.options.Kind().Bins == options.AlwaysBins {
		return nil
	}
	return []string{fmt.Sprintf(`The exact tree does not fit in memory, so numbers were cut into at most %d intervals. "bins": %[1]d gives this tree on any machine, without this warning.`, *t.options.Bins)}
}

// placeNote says that boosting was slowed for want of memory.
func (t *training) placeNote() []string {
	if !t.place.isForced || t.options.Kind().Bins != options.AlwaysBins {
		return nil
	}
	return []string{`The table does not fit in memory, so training worked from a temporary file. The model is the same, but with more "max_memory_mb" it would be quicker.`}
}

// needs estimates the memory of learning from a table, beyond what its columns have now.
type needs struct {
	*options.Options
	table       *dataset.Columns
	rows        int64
	isValidated bool
}

func (n needs) isRegression() bool { return n.table.Label.Kind != schema.Categorical }

// copies counts the datasets that exist at once: all rows, a fold of cross-validation, and a fold or bootstraps within that.
func (n needs) copies(treesAtOnce int) int64 {
	copies := 1 + methodOf(n.Options).draws(n, treesAtOnce)
	if n.isValidated {
		copies++
	}
	return int64(copies)
}

func (n needs) exactBytes(treesAtOnce int) int64 {
	sorted := n.rows * exact.RowBytes(len(n.table.Features))
	return n.copies(treesAtOnce)*sorted + int64(treesAtOnce)*n.rows*exact.SplitterRowBytes + n.rows*(dataset.TableRowBytes+methodOf(n.Options).rowBytes(n, 0))
}

func (n needs) binnedBytes(treesAtOnce int) int64 {
	const outcomeBytes, sortingBytes, partitionBytes = 32, 36, 8 // of a row
	codes := int64(len(n.table.Features))
	if options.Or(n.Bins, 0) > options.UsualBins || slices.ContainsFunc(n.table.Features, func(c *dataset.Column) bool { return len(c.Categories) > options.UsualBins }) {
		codes *= 2
	}
	binning := n.rows*(2*codes+outcomeBytes+sortingBytes) + dataset.BinningBytes(n.table, options.Or(n.Bins, options.UsualBins), n.table.Space.Threads)
	learning := n.rows * (n.copies(treesAtOnce)*(codes+outcomeBytes) + int64(treesAtOnce)*partitionBytes + methodOf(n.Options).rowBytes(n, codes))
	return max(binning, learning-n.table.Space.Memory.Bytes()) // as the columns are freed in between
}

// modelBytes is a guess: how large trees get depends on how noisy the labels are.
func (n needs) modelBytes() int64 {
	const nodeBytes, rowsPerNode = 600, 4
	nodes := min(float64(n.rows)/rowsPerNode/min(1000, options.Or(n.MinLeaf, 1)), math.Ldexp(2, min(40, options.Or(n.MaxDepth, 40))))
	return int64(nodeBytes * min(methodOf(n.Options).modelNodes(n, nodes), 1<<50))
}

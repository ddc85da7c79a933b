package tree

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/fractional"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// Rows are what a tree is grown and tuned on. They need only be counted, so they
// may stay with another engine: see package pushdown.
type Rows interface {
	grow.Rows
	Len() int
	// IsSlow reports whether each tree is so costly that tuning should grow few.
	IsSlow() bool
	// EachFold parts the rows into folds, and calls try with each, and a space that is closed after it.
	EachFold(ctx context.Context, space *spill.Space, folds int, s fold.Shuffle, try func(*spill.Space, Fold) error) error
}

// A Fold is some rows held out of the others.
type Fold struct {
	Training grow.Rows
	// Reach shows where the held-out rows end in a tree.
	Reach func(ctx context.Context, t model.Tree, visit func(Arrival)) error
}

// An Arrival sums up held-out rows that end at one node, and are of one class or have one mean.
type Arrival struct {
	Node int
	schema.Outcome
	Row    []float64 // encoded, if it is one row that is at hand
	Spread float64   // of their scaled numbers: the weighted squares around that mean
}

// RowsOf makes Rows of a dataset that the options were completed for.
func RowsOf(o *options.Complete, d dataset.Dataset) Rows { return datasetRows{d, o} }

type datasetRows struct {
	dataset.Dataset
	options *options.Complete
}

func (datasetRows) IsSlow() bool { return false }

// Splitter follows the form of the rows: bins, exact values that have been sorted, or else rows that may be divided into fractions.
func (r datasetRows) Splitter(ctx context.Context, settings *grow.Settings) (grow.Splitter, error) {
	switch d := r.Dataset.(type) {
	case *dataset.Binned:
		return binned.NewDatasetSplitter(ctx, d, settings)
	case *exact.Sorted:
		return d.Splitter(ctx, settings)
	default:
		return fractional.Sample{Sample: *d.(*dataset.Sample)}.Splitter(ctx, settings)
	}
}

func (r datasetRows) EachFold(ctx context.Context, space *spill.Space, folds int, s fold.Shuffle, try func(*spill.Space, Fold) error) (err error) {
	space = space.Sub(space.Threads)
	defer space.Close()
	header := r.options.Header()
	plan, err := r.options.Folding.Plan(ctx, space, r, folds, s)
	for number := 0; err == nil && number < plan.Folds; number++ {
		own := space.Sub(space.Threads)
		var training dataset.Dataset
		if training, err = r.Draw(ctx, own, plan.Training(number)); err == nil {
			err = try(own, Fold{datasetRows{training, r.options}, func(ctx context.Context, t model.Tree, visit func(Arrival)) error {
				compact, x := predict.CompileTree(header, t), make([]float64, len(header.Features))
				for batch, i := range dataset.Drawn(ctx, r, plan.HeldOut(number)) {
					batch.Values(i, x)
					visit(Arrival{Node: compact.Node(compact.Reach(x)), Outcome: batch.Outcome(i), Row: x})
				}
				return nil
			}})
		}
		own.Close()
	}
	return err
}

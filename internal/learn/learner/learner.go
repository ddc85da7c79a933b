// Package learner is what the algorithms have in common.
package learner

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Learner is an algorithm with complete options. It does not know whether its rows are in
// memory or on file. Boosting is always given bins, and the optimal search sorted exact values.
type Learner interface {
	// Fit learns from rows: all those that the options were completed for, or a fold's.
	// Afterwards they can still be read, but not fitted again. The model's memory stays
	// reserved in the space.
	Fit(ctx context.Context, space *spill.Space, rows dataset.Dataset) (*Fitted, error)
}

// Fitted is a model, and what its learner knows that the summary needs. It lasts until the space is closed.
type Fitted struct {
	*model.Model
	MinLeaf float64 // that the trees were grown with

	// Judge says how the model does on its rows, and on those that the learner held out. Folds spare themselves that work.
	Judge func(context.Context) (evaluate.Verdict, error)
}

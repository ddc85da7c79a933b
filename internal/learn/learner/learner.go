// Package learner is what the algorithms have in common.
package learner

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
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

	// KnownScore, if set, scores the model on its rows without predicting them again.
	KnownScore func(context.Context) *metrics.Score
	// Bags, if set, are the rows that each tree was grown on.
	Bags []dataset.Draw
	// StandIn, if set, fits another model, whose bags give a fairer score than this one's.
	StandIn func(context.Context) (*Fitted, error)
	// LosesWhenHeldOut says that the learner held rows out, and that a constant did as well on them.
	LosesWhenHeldOut bool
}

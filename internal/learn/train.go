// Package learn turns a source and options into a model.
//
// prepare.go reads the rows, has package features derive from them, and completes the options.
// place.go puts the dataset in memory or on file. A learner then fits a model: algorithms.go picks one of the packages tree,
// optimal, forest and boost. summary.go judges it. remote.go leaves the rows with their engine.
package learn

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// Train learns to predict the column label from the source's other columns.
func Train(ctx context.Context, source stream.Source, label string, o options.Options) (*model.Model, error) {
	purpose := OneModel
	if _, isGroup := source.(*ingest.Records); isGroup {
		purpose = OneGroup
	}
	t, err := Prepare(ctx, source, label, o, purpose)
	if err != nil {
		return nil, err
	}
	defer t.Space.Close()
	return work.Supervise(ctx, func(ctx context.Context) (*model.Model, error) {
		fitted, err := t.Learner.Fit(ctx, t.Space, t.Rows)
		if err != nil {
			return nil, err
		}
		return t.summarise(ctx, fitted)
	})
}

package pushdown

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

type Table struct {
	Bins    []binned.Bins
	Weights data.WeightSummary
}
type Fold struct {
	Number, Of int
	Seed       uint64
}

func (t *Table) Splitter(*grow.Settings) grow.Splitter { return nil }
func (t *Table) Without(Fold) grow.Rows                { return nil }
func (t *Table) Reach(context.Context, Fold, model.Tree, float64, func(int, data.Outcome, float64)) error {
	return nil
}

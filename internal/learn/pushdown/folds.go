package pushdown

import (
	"context"
	"fmt"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// EachFold implements tree.Rows.
func (t *RemoteRows) EachFold(_ context.Context, space *spill.Space, folds int, s fold.Shuffle, try func(*spill.Space, tree.Fold) error) (err error) {
	for number := 0; number < folds && err == nil; number++ {
		f := part{number, folds, ints.Mix(s.Seed, s.Number)}
		own := space.Sub(space.Threads)
		err = try(own, tree.Fold{Training: t.where("<>", f), Reach: t.where("=", f).reach})
		own.Close()
	}
	return err
}

// A part is one of some folds.
type part struct {
	number, of int
	seed       uint64
}

// where is the table of the rows whose fold compares so with f. A row's content decides
// its fold, so that every pass finds the same; equal rows go to the folds in turn.
func (t *RemoteRows) where(comparison string, f part) *RemoteRows {
	columns := t.columns()
	hash := t.source.Hash(int32(f.seed), columns)
	some := *t
	some.isPart = true
	some.relation = fmt.Sprintf("(SELECT * FROM (SELECT *, (abs(%s %% %d) + row_number() OVER (PARTITION BY %s ORDER BY y)) %% %[2]d AS fold FROM %[4]s AS r) AS r WHERE fold %s %d)",
		hash, f.of, strings.Join(columns, ", "), t.relation, comparison, f.number)
	return &some
}

// reach shows where the rows end in a tree.
func (t *RemoteRows) reach(ctx context.Context, grown model.Tree, visit func(tree.Arrival)) error {
	origins := make([]float64, len(grown))
	for node := range grown {
		origins[node] = grown[node].Value / t.Scale()
	}
	groups, err := t.groups(ctx, t.rowsBy(grown), t.Scale(), origins)
	for _, g := range groups {
		visit(tree.Arrival{Node: g.node, Outcome: g.Outcome, Spread: g.spread})
	}
	return err
}

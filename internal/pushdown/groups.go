package pushdown

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// A group is the rows of one node that are of one class, or all its rows in a regression.
type group struct {
	node, rows int
	data.Outcome
	spread float64 // the weighted squares of the scaled numbers around their mean
}

// groups sums up the rows of a routed relation, in the order of nodes and classes.
// Numbers are measured from a scaled origin near each node's, which keeps their digits.
func (t *Table) groups(ctx context.Context, relation string, scale float64, origins []float64) (groups []group, err error) {
	if classes := len(t.Label.Categories); t.Classes != nil {
		err = t.tally(ctx, relation, []string{fmt.Sprintf("%s * %d + y", t.source.AsInteger("node"), classes+2)}, []string{"count(*)", t.support()}, func(key int, sums []data.Value) error {
			class := key % (classes + 2)
			if class >= classes {
				return remote.ErrDrift
			}
			groups = append(groups, group{node: key / (classes + 2), rows: int(sums[0].Int()), Outcome: data.Outcome{Actual: float64(class), Weight: sums[1].Float()}})
			return nil
		})
	} else {
		relation = t.withDeviation(relation, scale, origins)
		err = t.tally(ctx, relation, []string{"node"}, []string{"count(*)", t.support(), t.weighted("d"), t.weighted("d * d"), "min(y)", "max(y)"}, func(node int, sums []data.Value) error {
			weight, least, most := sums[1].Float(), sums[4].Float(), sums[5].Float()
			g := group{node: node, rows: int(sums[0].Int()), Outcome: data.Outcome{Actual: least, Weight: weight}}
			if least < most {
				shift, squares := sums[2].Float()/(weight/t.weightScale()), sums[3].Float()*t.weightScale()
				g.Actual, g.spread = (origins[node]+shift)*scale, max(squares-weight*shift*shift, 1e-15*squares)
			}
			if groups = append(groups, g); math.IsInf(most-least, 0) || math.IsNaN(g.spread) {
				return fmt.Errorf("the label %s holds an infinity, which has no mean; leave those rows out", suggest.Quote(t.Label.Name))
			}
			return nil
		})
	}
	slices.SortFunc(groups, func(a, b group) int { return cmp.Or(a.node-b.node, cmp.Compare(a.Actual, b.Actual)) })
	return groups, err
}

// A Fold is one of some parts of the rows.
type Fold struct {
	Number, Of int
	Seed       uint64
}

// where is the table of the rows whose fold compares so with f. A row's content decides
// its fold, so that every pass finds the same; equal rows go to the folds in turn.
func (t *Table) where(comparison string, f Fold) *Table {
	columns := t.columns()
	hash := t.source.Hash(int32(f.Seed), columns)
	part := *t
	part.relation = fmt.Sprintf("(SELECT * FROM (SELECT *, (abs(%s %% %d) + row_number() OVER (PARTITION BY %s ORDER BY y)) %% %[2]d AS fold FROM %[4]s AS r) AS r WHERE fold %s %d)",
		hash, f.Of, strings.Join(columns, ", "), t.relation, comparison, f.Number)
	return &part
}

// columns names those of the relation.
func (t *Table) columns() []string {
	columns := []string{"y"}
	if t.Weights != nil {
		columns = append(columns, "w")
	}
	for feature := range t.Bins {
		columns = append(columns, fmt.Sprint("b", feature))
	}
	return columns
}

// Without is the rows of the other folds.
func (t *Table) Without(f Fold) grow.Rows {
	part := t.where("<>", f)
	part.isPart = true
	return part
}

// Reach shows where a fold's rows end in a tree: the class or mean of some, their weight, and their spread.
func (t *Table) Reach(ctx context.Context, f Fold, tree model.Tree, scale float64, visit func(node int, o data.Outcome, spread float64)) error {
	origins := make([]float64, len(tree))
	for node := range tree {
		origins[node] = tree[node].Mean / scale
	}
	groups, err := t.groups(ctx, t.where("=", f).rowsBy(tree), scale, origins)
	for _, g := range groups {
		visit(g.node, g.Outcome, g.spread)
	}
	return err
}

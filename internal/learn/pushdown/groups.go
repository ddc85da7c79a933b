package pushdown

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A group is the rows of one node that are of one class, or all its rows in a regression.
type group struct {
	node, rows int
	schema.Outcome
	spread float64 // the weighted squares of the scaled numbers around their mean
}

// groups sums up the rows of a routed relation, in the order of nodes and classes.
// Numbers are measured from a scaled origin near each node's, which keeps their digits.
func (t *RemoteRows) groups(ctx context.Context, relation string, scale float64, origins []float64) (groups []group, err error) {
	if classes := len(t.Label.Categories); !t.IsRegression() {
		err = t.tally(ctx, relation, []string{fmt.Sprintf("%s * %d + y", t.source.AsInteger("node"), classes+2)}, []string{"count(*)", t.support()}, func(key int, sums []value.Value) error {
			class := key % (classes + 2)
			if class >= classes {
				return remote.ErrDrift
			}
			groups = append(groups, group{node: key / (classes + 2), rows: int(sums[0].Int()), Outcome: schema.Outcome{Actual: float64(class), Weight: sums[1].Float()}})
			return nil
		})
	} else {
		relation = t.withDeviation(relation, scale, origins)
		err = t.tally(ctx, relation, []string{"node"}, []string{"count(*)", t.support(), t.weighted("d"), t.weighted("d * d"), "min(y)", "max(y)"}, func(node int, sums []value.Value) error {
			weight, least, most := sums[1].Float(), sums[4].Float(), sums[5].Float()
			g := group{node: node, rows: int(sums[0].Int()), Outcome: schema.Outcome{Actual: least, Weight: weight}}
			if least < most {
				shift, squares := sums[2].Float()/(weight/t.weightScale()), sums[3].Float()*t.weightScale()
				g.Actual, g.spread = (origins[node]+shift)*scale, max(squares-weight*shift*shift, 1e-15*squares)
			}
			groups = append(groups, g)
			if math.IsInf(most-least, 0) || math.IsNaN(g.spread) {
				return fmt.Errorf("the label %s holds an infinity, which has no mean; leave those rows out", suggest.Quote(t.Label.Name))
			}
			return nil
		})
	}
	slices.SortFunc(groups, func(a, b group) int { return cmp.Or(a.node-b.node, cmp.Compare(a.Actual, b.Actual)) })
	return groups, err
}

package pushdown

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
)

// Looking ahead takes a scan, so the nodes that want it wait, and share one.

// pairs are the nodes that have asked for theirs.
type pairs struct {
	lock   sync.Mutex
	asking []*question
	cells  map[*grow.Open]map[[2]int][]cell // by two features
}

// A question is the quarter of each bin of some features, for one node.
type question struct {
	node     *grow.Open
	quarters map[int][]uint32
}

const quarters = 4

// Pairs counts nothing, and so finds no split, until the node's question has been answered.
func (c *counter) Pairs(_ context.Context, _ int, o *grow.Open, candidates []split.Candidate) split.PairCounter {
	c.pairs.lock.Lock()
	defer c.pairs.lock.Unlock()
	cells, isAnswered := c.pairs.cells[o]
	if !isAnswered {
		q := &question{o, map[int][]uint32{}}
		for i := range candidates {
			q.quarters[candidates[i].Feature] = binned.Quarters(c.bins, &candidates[i])
		}
		c.pairs.asking = append(c.pairs.asking, q)
	}
	delete(c.pairs.cells, o)
	return func(grid split.Stats, a, b int) {
		width := len(grid) / (quarters * quarters)
		for _, found := range cells[[2]int{candidates[a].Feature, candidates[b].Feature}] {
			stats := grid[found.place%(quarters*quarters)*width:]
			stats[found.slot] += found.amount
			if c.IsRegression() {
				stats[split.MomentWeight] += found.weight
			}
		}
	}
}

// CountPostponed implements binned.Postponer. It answers as many questions as have room, until all are.
func (c *counter) CountPostponed(ctx context.Context) (answered []*grow.Open, err error) {
	asking, features, cells := c.pairs.asking, map[int]bool{}, 0
	n := 0
	for ; n < len(asking) && cells < c.room.Counted; n++ {
		more := maps.Clone(features)
		for feature := range asking[n].quarters {
			more[feature] = true
		}
		if len(more) > split.MostLookahead {
			break
		}
		o := asking[n].node
		features, cells = more, cells+len(more)*len(more)/2*min(o.Rows.Len(), quarters*quarters*len(o.Totals.Stats))
		answered = append(answered, o)
	}
	c.pairs.asking = asking[n:]
	if n == 0 {
		return nil, nil
	}
	return answered, c.answer(ctx, asking[:n], answered, slices.Sorted(maps.Keys(features)))
}

func (c *counter) answer(ctx context.Context, questions []*question, nodes []*grow.Open, features []int) error {
	work.Phase(ctx, "the engine is counting pairs of features")
	var columns, places []string
	var pairs [][2]int
	for i, feature := range features {
		// Quarters follow the bins, so a row's is how many later ones start at or before its bin.
		var reached []string
		for quarter := uint32(1); quarter < quarters; quarter++ {
			starts := make([]int, len(questions))
			for node, q := range questions {
				starts[node] = slices.Index(q.quarters[feature], quarter)
				if starts[node] < 0 {
					starts[node] = math.MaxInt32
				}
			}
			reached = append(reached, fmt.Sprintf("CASE WHEN b%d >= %s THEN 1 ELSE 0 END", feature, c.source.Integers(starts, "node")))
		}
		columns = append(columns, fmt.Sprintf("%s AS q%d", strings.Join(reached, " + "), feature))
		for _, first := range features[:i] {
			places = append(places, fmt.Sprintf("%d + q%d * %d + q%d", len(pairs)*quarters*quarters, first, quarters, feature))
			pairs = append(pairs, [2]int{first, feature})
		}
	}
	relation := c.source.Fence("SELECT *, " + strings.Join(columns, ", ") + " FROM " + c.rowsOf(nodes) + " AS r")
	cells, err := c.cells(ctx, nodes, relation, places, len(pairs)*quarters*quarters)
	c.pairs.cells = map[*grow.Open]map[[2]int][]cell{}
	for _, o := range nodes {
		c.pairs.cells[o] = map[[2]int][]cell{}
	}
	for _, found := range cells {
		own, pair := c.pairs.cells[nodes[found.node]], pairs[found.place/(quarters*quarters)]
		own[pair] = append(own[pair], found)
	}
	return err
}

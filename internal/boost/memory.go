package boost

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A memoryStore keeps a booster's rows in memory.
type memoryStore struct {
	*counter
	loss            Loss
	state           *state
	gradients       gradients
	fitted, heldOut []int32

	sampled, passed           []int32 // of the round; the rows that are passed over only have their scores kept
	spareSampled, sparePassed []int32
	rows, others, spare       []int32 // rows and others are those two, in the order of the nodes
}

func newMemoryStore(b *Booster, fitted []int32) *memoryStore {
	t := b.table
	c := &memoryStore{
		counter: b.counter, loss: b.loss, state: newState(t.Len(), b.loss.Link(), b.Start), fitted: ascending(t.Len(), fitted), heldOut: b.heldOut,
		spare: make([]int32, t.Len()),
	}
	if t.isNarrow {
		c.gradients.words = make([]uint64, t.Len())
	} else {
		c.gradients.sums = make([]sums, t.Len())
	}
	return c
}

// ascending sorts rows, so that the table is read from front to back.
func ascending(n int, rows []int32) []int32 {
	isListed, sorted := make([]bool, n), make([]int32, 0, len(rows))
	for _, row := range rows {
		isListed[row] = true
	}
	for row, listed := range isListed {
		if listed {
			sorted = append(sorted, int32(row))
		}
	}
	return sorted
}

func (c *memoryStore) startRound(ctx context.Context, seed uint64) error {
	c.sampled, c.passed = c.fitted, c.heldOut
	if c.settings.Subsample < 1 {
		sampled, passed := c.spareSampled[:0], append(c.sparePassed[:0], c.heldOut...)
		for _, row := range c.fitted {
			if c.settings.isDrawn(seed, c.places[row]) {
				sampled = append(sampled, row)
			} else {
				passed = append(passed, row)
			}
		}
		if c.spareSampled, c.sparePassed = sampled, passed; len(sampled) > 0 {
			c.sampled, c.passed = sampled, passed
		}
	}
	_, err := c.state.startRound(ctx, c.settings.Limits.Threads)
	return err
}

func (c *memoryStore) startTree(ctx context.Context, growing *grow.Settings, score int) error {
	c.rows, c.others = append(c.rows[:0], c.sampled...), append(c.others[:0], c.passed...)
	mostGradient, mostHessian := c.loss.bounds(c.Table, c.state, c.sampled)
	c.start(growing, len(c.sampled), mostGradient, mostHessian)
	c.root.others.End = len(c.others)
	return c.derive(ctx, c.loss, c.Table, c.state, score, c.sampled, c.gradients)
}

func (c *memoryStore) rowsOf(n *node) []int32   { return c.rows[n.rows.Start:n.rows.End] }
func (c *memoryStore) othersOf(n *node) []int32 { return c.others[n.others.Start:n.others.End] }

func (c *memoryStore) Count(ctx context.Context, nodes []*grow.Open) ([]histogram, error) {
	return c.countNodes(ctx, nodes, func(n *node, add adder) error { return add(c.codes, c.rowsOf(n), c.gradients) })
}

func (c *memoryStore) Divide(ctx context.Context, nodes []*grow.Open, routes []binned.Route) error {
	for i, o := range nodes {
		n, first, second := c.noteSplit(o, routes[i])
		rows, err := c.divide(ctx, n)
		if err != nil {
			return err
		}
		others := c.codes.divide(c.othersOf(n), c.spare, n.feature, n.branches)
		first.rows, second.rows = n.rows.Cut(rows)
		first.others, second.others = n.others.Cut(others)
	}
	return nil
}

// divide is codes.divide on several threads. Each divides a part, and the parts are then joined.
func (c *memoryStore) divide(ctx context.Context, n *node) (inFront int, err error) {
	rows := c.rowsOf(n)
	threads := c.threadsFor(len(rows) / 4)
	if threads == 1 {
		return c.codes.divide(rows, c.spare, n.feature, n.branches), nil
	}
	fronts, start := make([]int, threads), func(part int) int { return part * len(rows) / threads }
	err = work.Each(ctx, threads, threads, func(_, part int) error {
		fronts[part] = c.codes.divide(rows[start(part):start(part+1)], c.spare[start(part):], n.feature, n.branches)
		return nil
	})
	for part, front := range fronts {
		inFront += copy(rows[inFront:], rows[start(part):][:front])
	}
	at := inFront
	for part, front := range fronts {
		at += copy(rows[at:], c.spare[start(part):start(part+1)-front]) // which still holds the part's rows behind
	}
	return inFront, err
}

func (c *memoryStore) errors(_ context.Context, n *node, score int) residuals {
	rows, scores := c.rowsOf(n), c.state.scores[score]
	return slices.Values([][]weighed{c.errorsOf(rows, func(i int) float64 { return scores[rows[i]] })})
}

// add gives each thread a part of the table, as leaves' rows would share lines of the cache.
func (c *memoryStore) add(ctx context.Context, t *tree, share float64) error {
	if t.nodes[0] != c.root { // the rows have since been divided for another tree
		t.addTo(block{c.Table, c.state, c.codes, c.fitted}, share)
		t.addTo(block{c.Table, c.state, c.codes, c.heldOut}, share)
		return nil
	}
	threads := c.threadsFor(len(c.fitted))
	return work.Each(ctx, threads, threads, func(_, part int) error {
		for i, n := range t.nodes {
			if n.children == nil {
				rows, step := c.rowsOf(n), share*t.Tree[i].Mean
				from, _ := slices.BinarySearch(rows, int32(part*c.Len()/threads))
				to, _ := slices.BinarySearch(rows, int32((part+1)*c.Len()/threads))
				c.state.add(t.score, rows[from:to], step)
				if part == 0 {
					c.state.add(t.score, c.othersOf(n), step)
				}
			}
		}
		return nil
	})
}

func (c *memoryStore) fittedBlocks(context.Context) iter.Seq[block] {
	return slices.Values([]block{{c.Table, c.state, c.codes, c.fitted}})
}

func (c *memoryStore) blocksWith(_ context.Context, rows []int32) iter.Seq[block] {
	return slices.Values([]block{{c.Table, c.state, c.codes, rows}})
}

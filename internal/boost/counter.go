package boost

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// sums are the gradients of some rows, in whole units.
type sums struct {
	gradient int64
	// rest has the second derivative in its high bits, and the support in Table.unitBits.
	rest uint64
}

func (s *sums) add(other sums) { s.gradient, s.rest = s.gradient+other.gradient, s.rest+other.rest }

func (s sums) minus(other sums) sums { return sums{s.gradient - other.gradient, s.rest - other.rest} }

// A histogram has the sums of every bin of every feature.
type histogram []sums

// A counter implements binned.Counter for the gradients of rows in memory.
type counter struct {
	*Table
	settings *Settings
	growing  *grow.Settings // of the tree now growing

	gradients                 []sums             // of each row of the table
	words                     []uint64           // in their place, if the table is narrow
	rooms                     [][]narrowBins     // for each thread
	exact                     [][256]derivatives // for each thread, before rounding
	gradientUnit, hessianUnit float64

	rows, others, spare       []int32 // rows and others are in the order of the nodes
	spareSampled, spareOthers []int32
	branches                  []uint8 // of each bin, while a node is divided
	root                      *node
	nodes                     map[*grow.Open]*node
	made, unused              []histogram // a new tree takes back all that were made
}

// A node is what the counter knows of a node of the tree.
type node struct {
	total        sums
	rows, others grow.Range
	children     []*node
}

func newCounter(t *Table, settings *Settings) *counter {
	c := &counter{
		Table: t, settings: settings, spare: make([]int32, t.Len()),
		branches: make([]uint8, binned.MostBins(t.bins)+1), nodes: map[*grow.Open]*node{},
	}
	c.exact = make([][256]derivatives, c.threadsFor(t.Len()))
	if !t.isNarrow {
		c.gradients = make([]sums, t.Len())
		return c
	}
	c.words = make([]uint64, t.Len())
	for range c.threadsFor(t.Len()) {
		c.rooms = append(c.rooms, make([]narrowBins, len(t.bins)))
	}
	return c
}

// blockRows is how many rows a thread takes at a time.
const blockRows = 1<<narrowRowBits - 16

func (c *counter) threadsFor(rows int) int {
	return max(1, min(c.settings.Limits.Threads, rows/(2*blockRows)))
}

// inBlocks shares rows among threads.
func (c *counter) inBlocks(ctx context.Context, rows []int32, job func(thread int, rows []int32)) error {
	return work.Each(ctx, c.threadsFor(len(rows)), (len(rows)+blockRows-1)/blockRows, func(thread, block int) error {
		job(thread, rows[block*blockRows:min(len(rows), (block+1)*blockRows)])
		return nil
	})
}

// start begins a tree, with the gradients of one score.
func (c *counter) start(ctx context.Context, loss Loss, s *state, score int, sampled, others []int32) error {
	c.rows, c.others = append(c.rows[:0], sampled...), append(c.others[:0], others...)
	clear(c.nodes)
	c.unused = append(c.unused[:0], c.made...)
	// The units are the smallest powers of two with which no sum can overflow.
	rowBits := bits.Len(uint(len(sampled)))
	mostGradient, mostHessian := loss.bounds(c.Table, s, sampled)
	unit := func(most float64, bits int) float64 {
		_, exponent := math.Frexp(max(most*c.heaviest, 1e-280))
		return math.Ldexp(1, exponent-bits)
	}
	c.gradientUnit, c.hessianUnit = unit(mostGradient, 62-rowBits), unit(mostHessian, min(52, 64-c.unitBits-rowBits))
	round := c.round
	if c.isNarrow {
		round, c.gradientUnit, c.hessianUnit = c.roundNarrowly, 1.0/(1<<narrowGradientBits), 0.25/(1<<narrowHessianBits)
	}

	totals := make([]sums, c.threadsFor(len(sampled)))
	err := c.inBlocks(ctx, sampled, func(thread int, rows []int32) {
		room, total := &c.exact[thread], totals[thread]
		for rows := range slices.Chunk(rows, len(room)) {
			loss.derive(c.Table, s, score, rows, room[:len(rows)])
			total.add(round(rows, room[:len(rows)]))
		}
		totals[thread] = total
	})
	c.root = &node{rows: grow.Range{End: len(sampled)}, others: grow.Range{End: len(others)}}
	for _, total := range totals {
		c.root.total.add(total)
	}
	return err
}

// round notes the rows' weighted derivatives in whole units.
func (c *counter) round(rows []int32, exact []derivatives) (total sums) {
	perGradient, perHessian, shift := 1/c.gradientUnit, 1/c.hessianUnit, uint(c.unitBits)%64
	for i, row := range rows {
		weight, units := c.weight(row), uint64(1)
		if c.units != nil {
			units = uint64(c.units[row])
		}
		s := sums{int64(exact[i].gradient * weight * perGradient), uint64(max(1, int64(exact[i].hessian*weight*perHessian)))<<shift | units}
		c.gradients[row] = s
		total.add(s)
	}
	return total
}

func (c *counter) gradient(s sums) float64 { return float64(s.gradient) * c.gradientUnit }
func (c *counter) hessian(s sums) float64 {
	return float64(int64(s.rest>>(uint(c.unitBits)%64))) * c.hessianUnit
}
func (c *counter) unitsOf(s sums) int { return int(s.rest & (1<<(uint(c.unitBits)%64) - 1)) }

// step is Newton's: the answer that lowers the rows' loss most.
func (c *counter) step(s sums) float64 { return -c.gradient(s) / (c.hessian(s) + c.settings.L2) }

// open gives a node of the tree its sums.
func (c *counter) open(o *grow.Open, n *node) {
	c.nodes[o] = n
	o.Support, o.Mean = float64(c.unitsOf(n.total))*c.unitSupport, o.Totals.Bounds.Clamp(c.step(n.total))
	o.Totals.Weight, o.IsMixed = o.Support/c.settings.Unit, o.Support >= 2*c.settings.Rule.MinLeaf*(1-1e-9)
}

func (c *counter) Root(context.Context) (*grow.Open, error) {
	root := grow.NewRoot(c.growing, len(c.rows), len(c.bins))
	c.open(root, c.root)
	return root, nil
}

func (c *counter) rowsOf(n *node) []int32   { return c.rows[n.rows.Start:n.rows.End] }
func (c *counter) othersOf(n *node) []int32 { return c.others[n.others.Start:n.others.End] }

func (c *counter) newHistogram() histogram {
	if len(c.unused) == 0 {
		c.made = append(c.made, make(histogram, c.cells))
		return c.made[len(c.made)-1]
	}
	h := c.unused[len(c.unused)-1]
	c.unused = c.unused[:len(c.unused)-1]
	clear(h)
	return h
}

func (c *counter) Count(ctx context.Context, nodes []*grow.Open) (histograms []histogram, err error) {
	for _, o := range nodes {
		rows := c.rowsOf(c.nodes[o])
		parts := make([]histogram, c.threadsFor(len(rows)))
		for i := range parts {
			parts[i] = c.newHistogram()
		}
		err := c.inBlocks(ctx, rows, func(thread int, rows []int32) {
			if c.isNarrow {
				c.countNarrowly(parts[thread], c.rooms[thread], rows)
			} else {
				c.codes.count(parts[thread], rows, c.gradients)
			}
		})
		if err != nil {
			return nil, err
		}
		for _, part := range parts[1:] {
			for i := range part {
				parts[0][i].add(part[i])
			}
		}
		histograms, c.unused = append(histograms, parts[0]), append(c.unused, parts[1:]...)
	}
	return histograms, nil
}

func (c *counter) Divide(ctx context.Context, nodes []*grow.Open, routes []binned.Route) error {
	for i, o := range nodes {
		for _, turn := range routes[i] {
			c.branches[turn.Bin] = uint8(turn.Branch)
		}
		n, first, second := c.nodes[o], c.nodes[o.Branches[0]], c.nodes[o.Branches[1]]
		rows, err := c.divide(ctx, c.rowsOf(n), o.Split.Feature)
		if err != nil {
			return err
		}
		others := c.codes.divide(c.othersOf(n), c.spare, o.Split.Feature, c.branches)
		first.rows, second.rows = n.rows.Cut(rows)
		first.others, second.others = n.others.Cut(others)
		n.children = []*node{first, second}
	}
	return nil
}

// divide is codes.divide on several threads. Each divides a part, and the parts are then joined.
func (c *counter) divide(ctx context.Context, rows []int32, feature int) (inFront int, err error) {
	threads := c.threadsFor(len(rows) / 4)
	if threads == 1 {
		return c.codes.divide(rows, c.spare, feature, c.branches), nil
	}
	fronts, start := make([]int, threads), func(part int) int { return part * len(rows) / threads }
	err = work.Each(ctx, threads, threads, func(_, part int) error {
		fronts[part] = c.codes.divide(rows[start(part):start(part+1)], c.spare[start(part):], feature, c.branches)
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

// preorder lists the grown tree's nodes as model.Tree does.
func (c *counter) preorder() (nodes []*node) {
	for stack := []*node{c.root}; len(stack) > 0; {
		n := stack[len(stack)-1]
		nodes, stack = append(nodes, n), stack[:len(stack)-1]
		if n.children != nil {
			stack = append(stack, n.children[1], n.children[0])
		}
	}
	return nodes
}

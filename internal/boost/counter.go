package boost

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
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

// A counter has what is the same for gradients in memory and on file: their units,
// the nodes' sums, and the histograms.
type counter struct {
	*Table
	settings *Settings
	growing  *grow.Settings // of the tree now growing

	gradientUnit, hessianUnit float64
	leastGain                 float64 // that a split of that tree must have
	threads                   []counting

	root         *node
	nodes        map[*grow.Open]*node
	made, unused []histogram // a new tree takes back all that were made
}

// counting is one thread's scratch space.
type counting struct {
	exact   [256]derivatives // before rounding
	room    []narrowBins
	squares info.ExactSum // of the weighted gradients of the growing tree, in whole units
}

// gradients are those of each row of a table: sums, or words if it is narrow.
type gradients struct {
	sums  []sums
	words []uint64
}

// A node is what the counter knows of a node of the tree.
type node struct {
	total        sums
	rows, others grow.Range
	depth        int

	// These are of its split.
	children []*node
	feature  int
	branches []uint8 // of each bin
}

// noteSplit gives a node its split, and returns its two branches.
func (c *counter) noteSplit(o *grow.Open, route binned.Route) (n, first, second *node) {
	n, first, second = c.nodes[o], c.nodes[o.Branches[0]], c.nodes[o.Branches[1]]
	n.children, n.feature, n.branches = []*node{first, second}, o.Split.Feature, make([]uint8, len(route))
	for _, turn := range route {
		n.branches[turn.Bin] = uint8(turn.Branch)
	}
	first.depth, second.depth = n.depth+1, n.depth+1
	return n, first, second
}

func newCounter(t *Table, settings *Settings) *counter {
	c := &counter{Table: t, settings: settings, nodes: map[*grow.Open]*node{}}
	c.threads = make([]counting, c.threadsFor(t.Len()))
	for i := 0; t.isNarrow && i < len(c.threads); i++ {
		c.threads[i].room = make([]narrowBins, len(t.bins))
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

// start begins a tree of that many rows, whose derivatives are within some bounds.
func (c *counter) start(growing *grow.Settings, rows int, mostGradient, mostHessian float64) {
	clear(c.nodes)
	c.growing, c.root, c.unused = growing, &node{rows: grow.Range{End: rows}}, append(c.unused[:0], c.made...)
	// The units are the smallest powers of two with which no sum can overflow.
	unit := func(most float64, bits int) float64 {
		_, exponent := math.Frexp(max(most*c.totalWeight, 1e-280))
		return math.Ldexp(1, exponent-bits)
	}
	c.gradientUnit, c.hessianUnit = unit(mostGradient, 62), unit(mostHessian, min(62, 63-c.unitBits))
	if c.isNarrow {
		c.gradientUnit, c.hessianUnit = 1.0/(1<<narrowGradientBits), 0.25/(1<<narrowHessianBits)
	}
}

// derive notes the gradients of some rows of t by one score, and adds them to the root.
func (c *counter) derive(ctx context.Context, loss Loss, t *Table, s *state, score int, rows []int32, into gradients) error {
	totals := make([]sums, c.threadsFor(len(rows)))
	err := c.inBlocks(ctx, rows, func(thread int, rows []int32) {
		room, total := &c.threads[thread].exact, totals[thread]
		for rows := range slices.Chunk(rows, len(room)) {
			exact := room[:len(rows)]
			loss.derive(t, s, score, rows, exact)
			for i := 0; c.settings.Significance > 0 && i < len(rows); i++ {
				gradient := exact[i].gradient * t.weight(rows[i]) / c.gradientUnit
				c.threads[thread].squares.Add(gradient * gradient)
			}
			if c.isNarrow {
				total.add(c.roundNarrowly(rows, exact, into.words))
			} else {
				total.add(c.round(t, rows, exact, into.sums))
			}
		}
		totals[thread] = total
	})
	for _, total := range totals {
		c.root.total.add(total)
	}
	return err
}

// round notes the rows' weighted derivatives in whole units.
func (c *counter) round(t *Table, rows []int32, exact []derivatives, into []sums) (total sums) {
	perGradient, perHessian, shift := 1/c.gradientUnit, 1/c.hessianUnit, uint(c.unitBits)%64
	for i, row := range rows {
		weight, units := t.weight(row), uint64(1)
		if t.units != nil {
			units = uint64(t.units[row])
		}
		s := sums{int64(exact[i].gradient * weight * perGradient), uint64(max(1, int64(exact[i].hessian*weight*perHessian+0.5)))<<shift | units}
		into[row] = s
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
	root := grow.NewRoot(c.growing, c.root.rows.Len(), len(c.bins))
	c.leastGain = c.settings.Significance * c.chanceGain()
	if longest := c.settings.LongestStep; longest > 0 {
		root.Totals.Bounds = split.Bounds{Low: -longest, High: longest}
	}
	c.open(root, c.root)
	return root, nil
}

// chanceGain is what one split of the root gains on average, if the gradients are mere noise.
func (c *counter) chanceGain() float64 {
	var squares info.ExactSum
	for i := range c.threads {
		squares.Merge(&c.threads[i].squares)
		c.threads[i].squares = info.ExactSum{}
	}
	return squares.Value() * c.gradientUnit * c.gradientUnit / c.hessian(c.root.total)
}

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

// An adder counts some of a node's rows.
type adder func(codes, []int32, gradients) error

// countNodes gives each node's histogram. each shows add all of a node's rows, some at a time.
func (c *counter) countNodes(ctx context.Context, nodes []*grow.Open, each func(n *node, add adder) error) (histograms []histogram, err error) {
	for _, o := range nodes {
		h, err := c.count(ctx, c.nodes[o], each)
		if err != nil {
			return nil, err
		}
		histograms = append(histograms, h)
	}
	return histograms, nil
}

func (c *counter) count(ctx context.Context, n *node, each func(n *node, add adder) error) (histogram, error) {
	parts := make([]histogram, c.threadsFor(n.rows.Len()))
	for i := range parts {
		parts[i] = c.newHistogram()
	}
	err := each(n, func(codes codes, rows []int32, of gradients) error {
		return c.inBlocks(ctx, rows, func(thread int, rows []int32) {
			if c.isNarrow {
				c.countNarrowly(parts[thread], c.threads[thread].room, codes, rows, of.words)
			} else {
				codes.count(parts[thread], rows, of.sums)
			}
		})
	})
	for _, part := range parts[1:] {
		for i := range part {
			parts[0][i].add(part[i])
		}
	}
	c.unused = append(c.unused, parts[1:]...)
	return parts[0], err
}

// preorder lists a grown subtree's nodes as model.Tree does.
func (top *node) preorder() (nodes []*node) {
	for stack := []*node{top}; len(stack) > 0; {
		n := stack[len(stack)-1]
		nodes, stack = append(nodes, n), stack[:len(stack)-1]
		if n.children != nil {
			stack = append(stack, n.children[1], n.children[0])
		}
	}
	return nodes
}

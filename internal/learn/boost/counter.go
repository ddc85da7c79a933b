package boost

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// sums are the gradients of some rows, in whole units.
type sums struct {
	gradient int64
	// The second derivative is in the high bits, and the support in the low table.unitBits.
	hessianAndCount uint64
}

func (s *sums) add(other sums) {
	s.gradient, s.hessianAndCount = s.gradient+other.gradient, s.hessianAndCount+other.hessianAndCount
}

func (s sums) minus(other sums) sums {
	return sums{s.gradient - other.gradient, s.hessianAndCount - other.hessianAndCount}
}

// A counter rounds gradients to whole units, and sums them for the nodes of the growing tree.
type counter struct {
	*table
	settings *settings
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
	dataset.Node
	total    sums
	split    dataset.Split
	children []*node
}

// noteSplit gives a node its split, and returns its two branches.
func (c *counter) noteSplit(o *grow.Open, route binned.Route) (n, first, second *node) {
	n, first, second = c.nodes[o], c.nodes[o.Branches[0]], c.nodes[o.Branches[1]]
	n.children = []*node{first, second}
	n.split = dataset.Split{Feature: o.Split.Feature, Branches: make([]uint32, len(route))}
	for _, turn := range route {
		n.split.Branches[turn.Bin] = turn.Branch
	}
	first.Depth, second.Depth = n.Depth+1, n.Depth+1
	return n, first, second
}

func newCounter(t *table, settings *settings) *counter {
	c := &counter{table: t, settings: settings, nodes: map[*grow.Open]*node{}}
	c.threads = make([]counting, c.threadsFor(t.Len()))
	for i := 0; t.isNarrow && i < len(c.threads); i++ {
		c.threads[i].room = make([]narrowBins, len(t.Bins))
	}
	return c
}

// blockRows is how many rows a thread takes at a time.
const blockRows = 1<<narrowRowBits - 16

func (c *counter) threadsFor(rows int) int {
	return max(1, min(c.settings.Space.Threads, rows/(2*blockRows)))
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
	c.growing, c.root = growing, &node{}
	c.root.End = rows
	c.unused = append(c.unused[:0], c.made...)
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

// derive notes the gradients of a block's picked rows by one score, and adds them to the root.
func (c *counter) derive(ctx context.Context, loss Loss, b *block, score int, into gradients) error {
	t, s, rows := &b.targets, &b.state, b.picked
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
func (c *counter) round(t *targets, rows []int32, exact []derivatives, into []sums) (total sums) {
	perGradient, perHessian, shift := 1/c.gradientUnit, 1/c.hessianUnit, uint(c.unitBits)%64
	for i, row := range rows {
		weight, units := t.weight(row), uint64(atOr1(t.units, row))
		s := sums{int64(exact[i].gradient * weight * perGradient), uint64(max(1, int64(exact[i].hessian*weight*perHessian+0.5)))<<shift | units}
		into[row] = s
		total.add(s)
	}
	return total
}

func (c *counter) gradient(s sums) float64 { return float64(s.gradient) * c.gradientUnit }
func (c *counter) hessian(s sums) float64 {
	return float64(int64(s.hessianAndCount>>(uint(c.unitBits)%64))) * c.hessianUnit
}
func (c *counter) unitsOf(s sums) int { return int(s.hessianAndCount & (1<<(uint(c.unitBits)%64) - 1)) }

// step is Newton's: the answer that lowers the rows' loss most.
func (c *counter) step(s sums) float64 { return -c.gradient(s) / (c.hessian(s) + c.settings.L2) }

// open gives a node of the tree its sums.
func (c *counter) open(o *grow.Open, n *node) {
	c.nodes[o] = n
	o.Support = float64(c.unitsOf(n.total)) * c.unitSupport
	o.Value = o.Totals.Bounds.Clamp(c.step(n.total))
	o.Totals.Weight = o.Support / c.settings.Unit
	o.IsMixed = o.Support >= 2*c.settings.Rule.MinLeaf*(1-1e-9)
}

func (c *counter) Root(context.Context) (*grow.Open, error) {
	root := grow.NewRoot(c.growing, c.root.Len(), len(c.Bins))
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

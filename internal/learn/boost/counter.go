package boost

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// sums are the gradients of some rows, in whole units.
type sums struct {
	gradient int64
	// The second derivative is in the high bits, and the support in the low table.unitBits.
	hessianAndCount uint64
}

// sumBits is the most bits that a sum takes, apart from its sign. So a float holds it exactly.
const sumBits = 51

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
	needsChance               bool    // some setting or feature uses chanceGain
	chanceGain                float64 // what one split gains on average, if that tree's gradients are mere noise
	threads                   []counting
	tiles                     []tile

	root         *node
	nodes        map[*grow.Open]*node
	made, unused []histogram // a new tree takes back all that were made
}

// counting is one thread's scratch space.
type counting struct {
	exact   [256]derivatives // before rounding
	squares ints.Sum128      // of the weighted gradients of the growing tree, in whole units
	groups  groups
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
	c.needsChance = settings.Significance > 0 || slices.ContainsFunc(t.Features, func(f schema.Feature) bool { return len(f.Categories) >= freeCategories })
	c.threads, c.tiles = make([]counting, settings.Space.Threads), tilesFor(len(t.Bins), settings.Space.Threads)
	return c
}

// start begins a tree of that many rows, whose derivatives are within some bounds.
func (c *counter) start(growing *grow.Settings, rows int, most derivatives) {
	clear(c.nodes)
	c.growing, c.root = growing, &node{}
	c.root.End = rows
	c.unused = append(c.unused[:0], c.made...)
	// The units are the smallest powers of two with which no sum can overflow.
	unit := func(most float64, bits int) float64 {
		_, exponent := math.Frexp(max(most*c.totalWeight, 1e-280))
		return math.Ldexp(1, exponent-bits)
	}
	c.gradientUnit, c.hessianUnit = unit(most.gradient, sumBits), unit(most.hessian, min(sumBits, 63-c.unitBits))
}

// bounds are at least the size of the derivatives of a block's picked rows.
func (c *counter) bounds(ctx context.Context, loss Loss, b *block) (most derivatives, err error) {
	found := make([]derivatives, c.threadsFor(len(b.picked)))
	err = c.inBlocks(ctx, len(found), b.picked, func(thread int, rows []int32) {
		gradient, hessian := loss.bounds(&b.targets, &b.state, rows)
		found[thread] = found[thread].atLeast(derivatives{gradient, hessian})
	})
	for _, own := range found {
		most = most.atLeast(own)
	}
	return most, err
}

// gradients notes the gradients of a block's picked rows by one score, and adds them to the root.
func (c *counter) gradients(ctx context.Context, loss Loss, b *block, score int, into []sums) error {
	t, s, rows := &b.targets, &b.state, b.picked
	totals := make([]sums, c.threadsFor(len(rows)))
	err := c.inBlocks(ctx, len(totals), rows, func(thread int, rows []int32) {
		room, total := &c.threads[thread].exact, totals[thread]
		for rows := range slices.Chunk(rows, len(room)) {
			exact := room[:len(rows)]
			loss.gradients(t, s, score, rows, exact)
			total.add(c.round(t, rows, exact, into))
			if c.needsChance {
				addSquares(&c.threads[thread].squares, into, rows)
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
	if !c.hasWeights() {
		for i, row := range rows {
			s := sums{int64(exact[i].gradient * perGradient), uint64(max(1, int64(exact[i].hessian*perHessian+0.5)))<<shift | 1}
			into[row] = s
			total.add(s)
		}
		return total
	}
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
	sum := ints.Sum128{}
	for i := range c.threads {
		sum.Add(c.threads[i].squares.High, c.threads[i].squares.Low)
		c.threads[i].squares = ints.Sum128{}
	}
	c.chanceGain = sum.Float() * c.gradientUnit * c.gradientUnit / c.hessian(c.root.total)
	if longest := c.settings.LongestStep; longest > 0 {
		root.Totals.Bounds = split.Bounds{Low: -longest, High: longest}
	}
	c.open(root, c.root)
	return root, nil
}

func addSquares(to *ints.Sum128, gradients []sums, rows []int32) {
	sum := *to
	for _, row := range rows {
		size := uint64(max(gradients[row].gradient, -gradients[row].gradient))
		sum.Add(bits.Mul64(size, size))
	}
	*to = sum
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

package boost

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A store keeps the scores and the gradients of one booster's rows, beside the dataset and
// wherever that is. It implements binned.Counter.
type store struct {
	*counter
	loss Loss

	rows      *spill.Table
	partition dataset.Partition // of the growing tree
	fitted    *picker
	sampled   *picker
	seen      *picker // by this round: one of those two

	block block
}

// The columns of a store's rows. The first three are those of its partition too.
const (
	codesColumn = iota
	gradientsColumn
	residualsColumn // only for a refitter
	firstTarget
	perTotalColumn = firstTarget + targetColumns
	firstScore     = perTotalColumn + 1
)

// A block is some consecutive rows of a store, and which of them are fitted.
type block struct {
	spill.Block
	targets        targets
	state          state
	codes          dataset.Codes
	picked, others []int32
}

// storeRowBytes is the memory of a store for each row, where its tables are in memory.
func storeRowBytes(scores int) int64 {
	const listBytes = 8 + 2*4
	return int64(8*(scores+1) + sumsBytes + listBytes)
}

// newScores is the table of a store's columns from perTotalColumn on.
func newScores(space *spill.Space, t *table, link model.Link) *spill.Table {
	widths := slices.Repeat([]int{8}, 1+scoresOf(link, t.Schema))
	widths[0] = spill.WidthIf(link == model.Softmax, 8)
	return space.NewTable(t.Len(), widths...)
}

func newStore(space *spill.Space, c *counter, loss Loss, scores *spill.Table, heldOut []int32) (s *store, err error) {
	s = &store{counter: c, loss: loss, fitted: &picker{heldOut: heldOut}, sampled: &picker{heldOut: heldOut}}
	s.block.state = state{link: loss.Link(), scores: make([][]float64, scoresOf(loss.Link(), c.Schema))}
	_, refits := loss.(refitter)
	gradients := space.NewTable(c.Len(), sumsBytes, spill.WidthIf(refits, weighedBytes))
	s.rows = c.With(gradients.With(c.targets).With(scores))
	scratch := 4 * s.rows.BlockRows() // of a picker
	if c.settings.Subsample < 1 {
		scratch *= 2
	}
	if refits {
		scratch += weighedBytes * min(c.Len(), c.mostRanked)
	}
	if s.partition, err = c.Partition(space, gradients); err != nil {
		return nil, err
	}
	return s, cmp.Or(space.ReserveBlocks(1), space.Memory.Reserve(int64(scratch)))
}

// blocks yields all rows, as a picker parts them. It reads the listed columns, or all.
func (s *store) blocks(ctx context.Context, p *picker, columns ...int) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		b := &s.block
		for range s.rows.Blocks(ctx, &b.Block, 0, s.Len(), columns...) {
			b.targets, b.codes = s.targetsOf(&b.Block, firstTarget), s.Codes(&b.Block)
			b.picked, b.others = p.pick(b.First, b.Len)
			b.state.perTotal = spill.Column[float64](&b.Block, perTotalColumn)
			for score := range b.state.scores {
				b.state.scores[score] = spill.Column[float64](&b.Block, firstScore+score)
			}
			if !yield(b) {
				return
			}
		}
	}
}

// columnsOf lists the columns of the targets and of one score.
func columnsOf(score int) []int {
	return []int{firstTarget, firstTarget + 1, firstTarget + 2, firstTarget + 3, firstTarget + 4, perTotalColumn, firstScore + score}
}

// stateColumns lists those of all scores, from that column on.
func (s *store) stateColumns(first int) []int {
	return ints.UpTo(firstScore + len(s.block.state.scores))[first:]
}

// scored yields all rows with their targets and scores. Their others are the held-out ones.
func (s *store) scored(ctx context.Context) iter.Seq[*block] {
	return s.blocks(ctx, s.fitted, s.stateColumns(firstTarget)...)
}

// start gives every row the best constant scores of those that are fitted.
func (s *store) start(ctx context.Context) []float64 {
	start := s.loss.start(s.table, func(yield func(*targets, []int32) bool) {
		for b := range s.blocks(ctx, s.fitted, columnsOf(0)[:targetColumns]...) {
			for rows := range slices.Chunk(b.picked, blockRows) {
				if !yield(&b.targets, rows) {
					return
				}
			}
		}
	})
	for b := range s.blocks(ctx, s.fitted, codesColumn) {
		b.state.fill(start)
		s.rows.Write(&b.Block, s.stateColumns(perTotalColumn)...)
	}
	return start
}

// drawRows picks the rows that a round's trees see. A round that would draw no row sees all.
func (s *store) drawRows(seed uint64) {
	s.seen = s.fitted
	if s.settings.Subsample < 1 && s.sampled.draw(s.settings.Subsample, seed, s.Len()) {
		s.seen = s.sampled
	}
}

// startRound notes what all the round's trees need to know of the rows' scores.
func (s *store) startRound(ctx context.Context) error {
	if s.loss.Link() != model.Softmax {
		return nil
	}
	all := s.stateColumns(perTotalColumn)
	for b := range s.blocks(ctx, s.fitted, all...) {
		switch isChanged, err := b.state.startRound(ctx, s.settings.Space.Threads); {
		case err != nil:
			return err
		case isChanged:
			s.rows.Write(&b.Block, all...)
		default:
			s.rows.Write(&b.Block, perTotalColumn)
		}
	}
	return nil
}

// startTree notes the gradients by one score, and puts the round's rows in the root.
func (s *store) startTree(ctx context.Context, growing *grow.Settings, score int) error {
	rows, most := 0, derivatives{}
	for b := range s.blocks(ctx, s.seen, columnsOf(score)...) {
		own, err := s.bounds(ctx, s.loss, b)
		if err != nil {
			return err
		}
		rows, most = rows+len(b.picked), most.atLeast(own)
	}
	s.counter.start(growing, rows, most)
	for b := range s.blocks(ctx, s.seen, columnsOf(score)...) {
		if err := s.gradients(ctx, s.loss, b, score, spill.Column[sums](&b.Block, gradientsColumn)); err != nil {
			return err
		}
		errors := spill.Column[weighed](&b.Block, residualsColumn)
		for row := range errors {
			errors[row] = b.targets.residualOf(int32(row), b.state.scores[score][row])
		}
		s.rows.Write(&b.Block, gradientsColumn, residualsColumn)
	}
	s.partition.Start(rows, s.seen.pick)
	return nil
}

func (s *store) Count(ctx context.Context, nodes []*grow.Open) ([]histogram, error) {
	histograms := make([]histogram, len(nodes))
	for i, o := range nodes {
		n := s.nodes[o].Node
		var err error
		if histograms[i], err = s.count(ctx, n.Len(), s.partition.Blocks(ctx, 0, n, codesColumn, gradientsColumn)); err != nil {
			return nil, err
		}
	}
	return histograms, nil
}

func (s *store) Divide(ctx context.Context, nodes []*grow.Open, routes []binned.Route) error {
	for i, o := range nodes {
		n, first, second := s.noteSplit(o, routes[i])
		inFront, err := s.partition.Halve(ctx, n.Node, n.split)
		if err != nil {
			return err
		}
		first.Range, second.Range = n.Cut(inFront)
	}
	return nil
}

// residuals yields a node's residuals, from its leaves, as only they still have the rows.
func (s *store) residuals(ctx context.Context, top *node) residuals {
	return func(yield func([]weighed) bool) {
		var list []weighed
		for _, n := range top.preorder() {
			if n.children != nil {
				continue
			}
			for b := range s.partition.Blocks(ctx, 0, n.Node, residualsColumn) {
				for rows := range slices.Chunk(b.Rows, blockRows) {
					list = appendAt(list[:0], spill.Column[weighed](b.Block, residualsColumn), rows)
					if !yield(list) {
						return
					}
				}
			}
		}
	}
}

// add adds a share of a tree's steps to the scores of all rows.
func (s *store) add(ctx context.Context, t *tree, share float64) error {
	for b := range s.blocks(ctx, s.fitted, codesColumn, firstScore+t.score) {
		step := func(leaf int, rows []int32) { b.state.add(t.score, rows, share*t.Tree[leaf].Value) }
		if isPartitioned := t.nodes[0] == s.root; !isPartitioned {
			t.forks.Route(b.codes, b.picked, step)
			t.forks.Route(b.codes, b.others, step)
		} else if err := s.partition.Route(ctx, t.forks, dataset.Block{Block: &b.Block, Codes: b.codes}, step); err != nil {
			return err
		}
		s.rows.Write(&b.Block, firstScore+t.score)
	}
	return nil
}

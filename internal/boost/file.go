package boost

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A fileStore keeps a booster's rows on disk. Their scores stay in the table's
// order. For each tree, the drawn rows are copied with their gradients, and
// those copies are divided among the nodes.
type fileStore struct {
	*counter
	loss    Loss
	heldOut []int32 // ascending
	isDrawn func(place int32) bool

	scores *spill.Table    // a column for each score, and then one for state.perTotal
	drawn  [2]*spill.Table // a node's rows lie in the one of its depth's parity
	width  int             // the number of scores

	window            *window
	state             state
	scoreBlock, block spill.Block
	scatterer         spill.Scatterer
	all               []int32 // the rows of a block
}

// The columns of the drawn rows.
const (
	codesColumn = iota
	gradientsColumn
	errorsColumn // only for a refitter
)

func newFileStore(b *Booster) *fileStore {
	t := b.table
	c := &fileStore{counter: b.counter, loss: b.loss, heldOut: b.heldOut, width: len(b.Start), window: t.newWindow()}
	c.state = state{link: b.loss.Link(), scores: make([][]float64, c.width)}
	widths := []int{2 * len(t.bins), 16, 0}
	if t.hasByteCodes() {
		widths[codesColumn] = len(t.bins)
	}
	if t.isNarrow {
		widths[gradientsColumn] = 8
	}
	if _, refits := b.loss.(refitter); refits {
		widths[errorsColumn] = 16
	}
	c.drawn = [2]*spill.Table{t.Space.NewTable(t.rows, widths...), t.Space.NewTable(t.rows, widths...)}
	c.scores = t.Space.NewTable(t.rows, slices.Repeat([]int{8}, c.width+1)...)
	c.all = data.UpTo(int32(min(t.rows, c.drawn[0].BlockRows())))
	for start, rows := range t.spans(context.Background(), c.scores.BlockRows()) {
		c.scores.Size(&c.scoreBlock, start, rows)
		for score, first := range b.Start {
			copy(spill.Column[float64](&c.scoreBlock, score), slices.Repeat([]float64{c.state.kept(first)}, rows))
		}
		c.scores.Write(&c.scoreBlock)
	}
	return c
}

// Close frees the disk.
func (c *fileStore) Close() {
	for _, table := range []*spill.Table{c.scores, c.drawn[0], c.drawn[1]} {
		table.Close()
	}
}

// eachSpan cuts the table into blocks that suit all the files.
func (c *fileStore) eachSpan(ctx context.Context) iter.Seq2[int, int] {
	return c.spans(ctx, min(len(c.all), c.scores.BlockRows()))
}

// readState reads those columns of the scores, or all.
func (c *fileStore) readState(start, rows int, columns ...int) {
	c.scores.Read(&c.scoreBlock, start, rows, columns...)
	for score := range c.state.scores {
		c.state.scores[score] = spill.Column[float64](&c.scoreBlock, score)
	}
	c.state.perTotal = spill.Column[float64](&c.scoreBlock, c.width)
}

func (c *fileStore) startRound(ctx context.Context, seed uint64) error {
	c.isDrawn = nil
	for place := int32(0); c.settings.Subsample < 1 && c.isDrawn == nil && int(place) < c.rows; place++ {
		// A round that would draw no row sees all.
		if _, isHeldOut := slices.BinarySearch(c.heldOut, place); !isHeldOut && c.settings.isDrawn(seed, place) {
			c.isDrawn = func(place int32) bool { return c.settings.isDrawn(seed, place) }
		}
	}
	if c.state.link != model.Softmax {
		return nil
	}
	for start, rows := range c.eachSpan(ctx) {
		c.readState(start, rows)
		switch isChanged, err := c.state.startRound(ctx, 1); {
		case err != nil:
			return err
		case isChanged:
			c.scores.Write(&c.scoreBlock)
		default:
			c.scores.Write(&c.scoreBlock, c.width)
		}
	}
	return nil
}

// eachDrawn moves the window and the state over the table, and yields the rows that the round sees.
func (c *fileStore) eachDrawn(ctx context.Context, score int) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for start, rows := range c.eachSpan(ctx) {
			c.window.read(start, rows)
			if c.readState(start, rows, score, c.width); !yield(c.window.pick(c.heldOut, c.isDrawn)) {
				return
			}
		}
	}
}

func (c *fileStore) startTree(ctx context.Context, growing *grow.Settings, score int) error {
	w, drawn, mostGradient, mostHessian := c.window, 0, 0.0, 0.0
	for rows := range c.eachDrawn(ctx, score) {
		gradient, hessian := c.loss.bounds(&w.Table, &c.state, rows)
		drawn, mostGradient, mostHessian = drawn+len(rows), max(mostGradient, gradient), max(mostHessian, hessian)
	}
	c.start(growing, drawn, mostGradient, mostHessian)

	cursors := []int{0, spill.Nowhere}
	for rows := range c.eachDrawn(ctx, score) {
		b := &c.block
		c.drawn[0].Size(b, w.block.Start, w.block.Len)
		c.file.Read(&w.block, b.Start, b.Len, binned.CodesColumn)
		copy(spill.Column[byte](b, codesColumn), spill.Column[byte](&w.block, binned.CodesColumn))
		if err := c.derive(ctx, c.loss, &w.Table, &c.state, score, rows, c.gradientsOf(b)); err != nil {
			return err
		}
		if errors := spill.Column[weighed](b, errorsColumn); len(errors) > 0 {
			copy(errors, w.errorsOf(c.all[:b.Len], func(row int) float64 { return c.state.scores[score][row] }))
		}
		if len(rows) == b.Len {
			b.Start, cursors[0] = cursors[0], cursors[0]+b.Len
			c.drawn[0].Write(b)
			continue
		}
		parts := c.scatterer.Start(b)
		for row := range parts {
			parts[row] = 1
		}
		for _, row := range rows {
			parts[row] = 0
		}
		c.scatterer.Scatter(b, c.drawn[0], cursors)
	}
	return nil
}

// readCodes reads the bins of some rows.
func (c *fileStore) readCodes(start, rows int) codes {
	c.file.Read(&c.window.block, start, rows, binned.CodesColumn)
	return c.codesOf(&c.window.block, binned.CodesColumn)
}

func (c *fileStore) add(ctx context.Context, t *tree, share float64) error {
	for start, rows := range c.eachSpan(ctx) {
		c.readState(start, rows, t.score)
		t.addTo(block{state: &c.state, codes: c.readCodes(start, rows), rows: c.all[:rows]}, share)
		c.scores.Write(&c.scoreBlock, t.score)
	}
	return nil
}

func (c *fileStore) fittedBlocks(ctx context.Context) iter.Seq[block] {
	return func(yield func(block) bool) {
		for start, rows := range c.eachSpan(ctx) {
			c.window.read(start, rows)
			c.readState(start, rows)
			if !yield(block{&c.window.Table, &c.state, c.readCodes(start, rows), c.window.pick(c.heldOut, nil)}) {
				return
			}
		}
	}
}

func (c *fileStore) blocksWith(ctx context.Context, places []int32) iter.Seq[block] {
	return func(yield func(block) bool) {
		for len(places) > 0 {
			work.Abort(ctx.Err())
			start := places[0]
			size := min(int32(len(c.all)), int32(c.scores.BlockRows()), places[len(places)-1]+1-start)
			c.window.read(int(start), int(size))
			c.readState(int(start), int(size))
			var rows []int32
			for ; len(places) > 0 && places[0] < start+size; places = places[1:] {
				rows = append(rows, places[0]-start)
			}
			if !yield(block{Table: &c.window.Table, state: &c.state, rows: rows}) {
				return
			}
		}
	}
}

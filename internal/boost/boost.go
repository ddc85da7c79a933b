// Package boost is gradient boosting on histograms.
//
// A [Booster] starts every row from the best constant. Each round it takes the
// gradient of the [Loss] at each row's score, grows a tree that steps against
// it, and adds that tree to the scores. The tree is grown by package grow,
// through the binned Splitter: counter.go counts gradients, and choose.go picks
// a split from them. descent.go sees to it that no round raises the loss. The rows and their scores are in memory.go or file.go.
//
// Gradients are rounded to integers before they are summed, so a model is the
// same in any row order and on any number of threads.
package boost

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// Settings say how each round goes.
type Settings struct {
	grow.Settings // of which the Rule's MinLeaf and Monotone count

	Rate      float64
	L2        float64
	Subsample float64 // the share of the rows that each round sees
	// LongestStep bounds a leaf's step, before the rate. 0 is no bound.
	LongestStep float64
	// Significance is how many times a split must gain what one would gain by chance.
	Significance float64
	// RandomCuts tries one cut of each feature, at random. That gives smoother answers.
	RandomCuts bool
	// Shrink is added to a category's second derivative when categories are
	// ordered and split, so that a rare one cannot seem extreme.
	Shrink float64
}

// A Booster is a model in the making.
type Booster struct {
	Start []float64    // the first scores, of the label divided by the Scale
	Trees []model.Tree // so far; their answers are scaled likewise
	Bytes int64        // that the trees take

	table    *Table
	loss     Loss
	settings Settings
	rounds   int

	store   store
	counter *counter
	chooser *chooser

	heldOut []int32 // ascending, which is quickest to read
	givenAt []int   // the place of each of those in the list that New was given
	// fittedLoss is that of the fitted rows, or NaN if it has not been measured since the last round.
	fittedLoss float64
}

// A store keeps a booster's rows and their scores, and counts their gradients.
type store interface {
	binned.Counter[histogram]
	// startRound draws the rows that the round's trees see.
	startRound(ctx context.Context, seed uint64) error
	startTree(ctx context.Context, growing *grow.Settings, score int) error
	// errors are those of a node's rows.
	errors(ctx context.Context, n *node, score int) residuals
	// add adds a share of a tree's steps to the scores of all rows.
	add(ctx context.Context, t *tree, share float64) error
	// fittedBlocks yields all rows that are not held out.
	fittedBlocks(ctx context.Context) iter.Seq[block]
	// blocksWith yields some rows, in their order, without their codes. On file they must ascend.
	blocksWith(ctx context.Context, rows []int32) iter.Seq[block]
}

// A block is some rows, with their labels, scores and bins. In memory one block has them all.
type block struct {
	*Table
	state *state
	codes codes
	rows  []int32
}

// New starts a booster that fits some of a table's rows, and keeps the scores of
// others too. Both lists are in an order that the rows' content decides. On file,
// fitted is nil: all rows are fitted that are not held out.
func New(ctx context.Context, table *Table, loss Loss, fitted, heldOut []int32, settings Settings) *Booster {
	b := &Booster{table: table, loss: loss, settings: settings, heldOut: slices.Sorted(slices.Values(heldOut)), fittedLoss: math.NaN()}
	b.givenAt = data.UpTo(len(heldOut))
	slices.SortFunc(b.givenAt, func(i, j int) int { return int(heldOut[i] - heldOut[j]) })
	b.counter = newCounter(table, &b.settings)
	b.chooser = newChooser(b.counter)
	if table.file == nil {
		b.Start = loss.start(table, table.part(fitted))
		b.store = newMemoryStore(b, fitted)
	} else {
		b.Start = loss.start(table, table.windows(ctx, heldOut))
		b.store = newFileStore(b)
	}
	return b
}

// Round adds a tree to each score.
func (b *Booster) Round(ctx context.Context) error {
	seed := data.Mix(b.settings.Seed, uint64(b.rounds))
	b.rounds++
	if err := b.store.startRound(ctx, seed); err != nil {
		return err
	}
	var trees []*tree
	mostChange := 0.0
	for score := range b.Start {
		t, err := b.grow(ctx, score, data.Mix(seed, uint64(score)))
		if err != nil {
			return err
		}
		b.shortenLeaves(ctx, t)
		mostChange += b.mostChange(t)
		if err := b.store.add(ctx, t, 1); err != nil {
			return err
		}
		trees = append(trees, t)
	}
	if err := b.shortenRound(ctx, trees, mostChange); err != nil {
		return err
	}
	for _, t := range trees {
		b.Trees = append(b.Trees, t.Tree)
		b.Bytes += t.bytes()
	}
	return nil
}

// grow gives the tree of one score, with the step of each node.
func (b *Booster) grow(ctx context.Context, score int, seed uint64) (*tree, error) {
	settings := b.settings.Settings
	settings.Seed = seed
	if err := b.store.startTree(ctx, &settings, score); err != nil {
		return nil, err
	}
	grown, err := grow.Tree(ctx, binned.NewSplitter(b.store, b.chooser, 1, binned.RoomIn(settings.Limits.Memory)), &settings)
	if err != nil {
		return nil, err
	}
	t := &tree{Tree: grown, nodes: b.counter.root.preorder(), score: score}
	if refitter, ok := b.loss.(refitter); ok {
		for i, n := range t.nodes {
			t.Tree[i].Mean = refitter.refit(b.table, b.store.errors(ctx, n, score))
		}
		t.restoreOrder(&b.settings.Rule)
	}
	t.scale(b.settings.Rate)
	return t, nil
}

// isDrawn reports whether a round sees the row at a place.
func (s *Settings) isDrawn(seed uint64, place int32) bool {
	return s.Subsample >= 1 || data.Mix(seed, uint64(place))>>1 < uint64(s.Subsample*(1<<63))
}

// Scores appends the scores of those rows, which were fitted or held out, row by row.
// On file the rows must ascend.
func (b *Booster) Scores(ctx context.Context, scores []float64, rows []int32) []float64 {
	for block := range b.store.blocksWith(ctx, rows) {
		for _, row := range block.rows {
			scores = block.state.appendScores(scores, row)
		}
	}
	return scores
}

// lossOf is the weighted loss of some rows.
func (b *Booster) lossOf(blocks iter.Seq[block]) float64 {
	var sum info.ExactSum
	for block := range blocks {
		for _, row := range block.rows {
			sum.Add(block.weight(row) * b.loss.of(block.Table, block.state, row))
		}
	}
	return sum.Value()
}

// Bytes estimates the memory that a booster takes, apart from its trees.
func Bytes(table *Table, scores, leaves int, limits data.Limits) int64 {
	histograms := min(leaves, 1+binned.RoomIn(limits.Memory).Kept/table.cells) + 2*limits.Threads + 2
	rows := int64(table.Len()) * int64(8*scores+48)
	if table.file != nil {
		rows = min(2*rows, 6*int64(table.Space.BlockBytes))
	}
	return rows + 16*int64(histograms)*int64(table.cells)
}

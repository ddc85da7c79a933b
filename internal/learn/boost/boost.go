// Package boost is gradient boosting on histograms.
//
// A booster starts every row from the best constant. Each round it takes the
// gradient of the [Loss] at each row's score, grows a tree that steps against
// it, and adds that tree to the scores. The tree is grown by package grow,
// through the binned Splitter: store.go has the rows' scores and gradients,
// histogram.go counts those, and choose.go picks a split. descent.go sees to it
// that no round raises the loss.
//
// The [Learner] runs several boosters, as recipe.go says. validate.go stops them
// by rows that they hold out, and blend.go makes one model of them.
//
// Gradients are rounded to integers before they are summed, so a model is the
// same in any row order and on any number of threads.
package boost

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// settings say how each round goes.
type settings struct {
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
	// TeamSize is how many boosters share the memory, if this one is in a team.
	TeamSize int
}

// A booster is a model in the making.
type booster struct {
	start []float64    // the first scores, of the label divided by the scale
	trees []model.Tree // so far; their answers are scaled likewise

	loss     Loss
	settings settings        // whose Space has the rows' scores
	memory   *budget.Account // of the trees
	rounds   int
	store    *store
	chooser  *chooser

	// fittedLoss is that of the fitted rows, or NaN if it has not been measured since the last round.
	fittedLoss float64
}

// newBooster starts one that learns from all rows but heldOut, which ascend, and which it only scores.
func newBooster(ctx context.Context, space *spill.Space, threads int, t *table, loss Loss, heldOut []int32, s settings) (b *booster, err error) {
	s.Space = space.Sub(threads)
	b = &booster{loss: loss, settings: s, memory: space.Memory.Sub(), fittedLoss: math.NaN()}
	counter := newCounter(t, &b.settings)
	if b.store, err = newStore(s.Space, counter, loss, scoresOf(loss.Link(), t.Schema), heldOut); err != nil {
		return nil, err
	}
	b.chooser, b.start = newChooser(counter), b.store.start(ctx)
	return b, nil
}

// scoresOf is how many scores a row has, and so how many trees a round.
func scoresOf(link model.Link, s *schema.Schema) int {
	if link == model.Softmax {
		return len(s.Label.Categories)
	}
	return 1
}

// round adds a tree to each score.
func (b *booster) round(ctx context.Context) error {
	seed := ints.Mix(b.settings.Seed, uint64(b.rounds))
	b.rounds++
	if err := b.store.startRound(ctx, seed); err != nil {
		return err
	}
	var trees []*tree
	mostChange := 0.0
	for score := range b.start {
		t, err := b.grow(ctx, score, ints.Mix(seed, uint64(score)))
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
	var bytes int64
	for _, t := range trees {
		b.trees = append(b.trees, t.Tree)
		bytes += t.Bytes()
	}
	return b.memory.Grow(bytes)
}

// grow gives the tree of one score, with the step of each node.
func (b *booster) grow(ctx context.Context, score int, seed uint64) (*tree, error) {
	settings := b.settings.Settings
	settings.Seed = seed
	if err := b.store.startTree(ctx, &settings, score); err != nil {
		return nil, err
	}
	grown, err := grow.Tree(ctx, binned.NewSplitter(b.store, b.chooser, 1, roomFor(max(1, b.settings.TeamSize), settings.Space.Memory)), &settings)
	if err != nil {
		return nil, err
	}
	t := newTree(grown, b.store.root, score)
	if refitter, ok := b.loss.(refitter); ok {
		for i, n := range t.nodes {
			t.Tree[i].Value = refitter.refit(b.store.table, b.store.residuals(ctx, n))
		}
		t.restoreOrder(&b.settings.Rule)
	}
	t.scale(b.settings.Rate)
	return t, nil
}

func fittedRows(b *block) []int32  { return b.picked }
func heldOutRows(b *block) []int32 { return b.others }

// lossOf is the weighted loss of the fittedRows or the heldOutRows.
func (b *booster) lossOf(ctx context.Context, rowsOf func(*block) []int32) float64 {
	var sum info.ExactSum
	for block := range b.store.scored(ctx) {
		for _, row := range rowsOf(block) {
			sum.Add(block.targets.weight(row) * b.loss.rowLoss(&block.targets, &block.state, row))
		}
	}
	return sum.Value()
}

// stopAt drops the trees of later rounds, and frees the rows' scores.
func (b *booster) stopAt(rounds int) {
	for _, t := range b.trees[rounds*len(b.start):] {
		b.memory.Release(t.Bytes())
	}
	b.trees = slices.Clone(b.trees[:rounds*len(b.start)])
	b.settings.Space.Close()
	b.store, b.chooser = nil, nil
}

// discard frees the trees of a booster that has stopped.
func (b *booster) discard() {
	b.trees = nil
	b.memory.Close()
}

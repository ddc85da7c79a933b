// Package boost is gradient boosting on histograms.
//
// A booster starts every row from the best constant. Each round it takes the
// gradient of the [Loss] at each row's score, grows a tree that steps against
// it, and adds that tree to the scores. grower.go has package grow make the
// tree, through the binned Splitter: store.go has the rows' scores and gradients,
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
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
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
	// Growers is how many growers share the memory, if there are several.
	Growers int
}

// A booster is a model in the making.
type booster struct {
	start []float64    // the first scores, of the label divided by the scale
	trees []model.Tree // so far; their answers are scaled likewise

	*grower                 // on all the booster's threads
	growers []*grower       // that share a round's trees; mostly just that one
	memory  *budget.Account // of the trees
	rounds  int

	// fittedLoss is that of the fitted rows, or NaN if it has not been measured since the last round.
	fittedLoss float64
}

// newBooster starts one that learns from all rows but heldOut, which ascend, and which it only scores.
func newBooster(ctx context.Context, space *spill.Space, threads int, t *table, loss Loss, heldOut []int32, s settings) (b *booster, err error) {
	s.Space = space.Sub(threads)
	b = &booster{memory: space.Memory.Sub(), fittedLoss: math.NaN()}
	scores := newScores(s.Space, t, loss.Link())
	if b.grower, err = newGrower(t, loss, heldOut, scores, s); err != nil {
		return nil, err
	}
	b.start, b.growers = b.store.start(ctx), []*grower{b.grower}
	if n := growersFor(t, len(b.start), s.Space); n > 1 {
		b.growers, s.Growers = make([]*grower, n), n*max(1, s.Growers)
		for i := 0; i < n && err == nil; i++ {
			s.Space = b.settings.Space.Sub(threads / n)
			b.growers[i], err = newGrower(t, loss, heldOut, scores, s)
		}
	}
	return b, err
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
	if err := b.store.startRound(ctx); err != nil {
		return err
	}
	for _, g := range b.growers {
		g.store.drawRows(seed)
	}
	trees, mostChanges := make([]*tree, len(b.start)), make([]float64, len(b.start))
	err := work.Each(ctx, len(b.growers), len(trees), func(grower, score int) (err error) {
		trees[score], mostChanges[score], err = b.growers[grower].addTree(ctx, score, ints.Mix(seed, uint64(score)))
		return err
	})
	if err != nil {
		return err
	}
	mostChange := 0.0
	for _, change := range mostChanges {
		mostChange += change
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
	b.store, b.chooser, b.growers = nil, nil, nil
}

// discard frees the trees of a booster that has stopped.
func (b *booster) discard() {
	b.trees = nil
	b.memory.Close()
}

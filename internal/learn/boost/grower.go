package boost

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A grower grows a booster's trees, one at a time, and adds them to the rows' scores.
type grower struct {
	loss     Loss
	settings settings // whose Space has the store
	store    *store
	chooser  *chooser
}

// newGrower takes the table of the rows' scores, which a booster's growers share.
func newGrower(t *table, loss Loss, heldOut []int32, scores *spill.Table, s settings) (g *grower, err error) {
	g = &grower{loss: loss, settings: s}
	counter := newCounter(t, &g.settings)
	g.chooser = newChooser(counter)
	g.store, err = newStore(s.Space, counter, loss, scores, heldOut)
	return g, err
}

// growersFor is how many trees of a round to grow at once. The trees of different classes do not depend on each
// other, and threads that share a small tree spend a third of their time waiting. Each grower has its own gradients.
func growersFor(t *table, scores int, space *spill.Space) int {
	const manyRows, margin = 1 << 18, 4
	if t.Len() > manyRows || t.targets.WholeBlock() == nil {
		return 1
	}
	most := min(space.Threads, scores)
	const keptHistograms = 32
	for each := int64(t.Len())*storeRowBytes(0) + keptHistograms*sumsBytes*int64(t.cells); most > 1 && !space.Memory.Fits(margin*int64(most)*each); {
		most--
	}
	return busiestGrowers(scores, space.Threads, most)
}

// busiestGrowers is the greatest number, up to most, that leaves few threads idle.
func busiestGrowers(scores, threads, most int) int {
	const leastBusy = 0.8
	for n := min(most, scores); n > 1; n-- {
		turns := (scores + n - 1) / n
		if busy := float64(scores*(threads/n)) / float64(turns*threads); busy >= leastBusy {
			return n
		}
	}
	return 1
}

// addTree grows the tree of one score and adds it. It also bounds what that has added to the loss.
func (g *grower) addTree(ctx context.Context, score int, seed uint64) (t *tree, mostChange float64, err error) {
	if t, err = g.grow(ctx, score, seed); err != nil {
		return nil, 0, err
	}
	g.shortenLeaves(ctx, t)
	return t, g.mostChange(t), g.store.add(ctx, t, 1)
}

// grow gives the tree of one score, with the step of each node.
func (g *grower) grow(ctx context.Context, score int, seed uint64) (*tree, error) {
	settings := g.settings.Settings
	settings.Seed = seed
	if err := g.store.startTree(ctx, &settings, score); err != nil {
		return nil, err
	}
	grown, err := grow.Tree(ctx, binned.NewSplitter(g.store, g.chooser, 1, roomFor(max(1, g.settings.Growers), settings.Space.Memory)), &settings)
	if err != nil {
		return nil, err
	}
	t := newTree(grown, g.store.root, score)
	if refitter, ok := g.loss.(refitter); ok {
		for i, n := range t.nodes {
			t.Tree[i].Value = refitter.refit(g.store.table, g.store.residuals(ctx, n))
		}
		t.restoreOrder(&g.settings.Rule)
	}
	t.scale(g.settings.Rate)
	return t, nil
}

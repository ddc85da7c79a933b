// Package forest is the learner of a random forest.
//
// It grows each tree on a bootstrap of the rows, trying a few random features at
// each node, and averages them. Each tree's randomness comes from the seed and its
// number alone, so threads do not change it.
package forest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Learner implements learner.Learner.
type Learner struct {
	*options.Complete
	// AtOnce is how many trees there is memory to grow at the same time. Past it, threads share a tree.
	AtOnce int
}

func (l Learner) Fit(ctx context.Context, space *spill.Space, rows dataset.Dataset) (*learner.Fitted, error) {
	fitted, bags, err := l.grow(ctx, space, rows)
	if err != nil {
		return nil, err
	}
	fitted.Judge = func(ctx context.Context) (evaluate.Verdict, error) {
		if l.Time != "" && rows.Len() > 1 {
			return l.judgeOnLaterRows(ctx, space, rows)
		}
		return evaluate.OutOfBag(ctx, space, fitted.Model, rows, bags, l.Rows.Support)
	}
	return fitted, nil
}

// judgeOnLaterRows grows a smaller forest, for which only the latest fifth of the rows is out of bag. The real one's
// trees have seen rows on both sides of each period that they left out, which says nothing of what comes next.
func (l Learner) judgeOnLaterRows(ctx context.Context, space *spill.Space, rows dataset.Dataset) (verdict evaluate.Verdict, err error) {
	const laterFifths, fewTrees = 4, 10
	plan, err := l.Folding.Plan(ctx, space, rows, min(laterFifths, rows.Len()), fold.Shuffle{})
	if err != nil {
		return verdict, err
	}
	isEarlier := plan.Training(plan.Folds - 1)
	earlier, err := rows.Draw(ctx, space, isEarlier)
	if err != nil {
		return verdict, err
	}
	l.Complete = new(*l.Complete)
	l.Trees = new(max(min(*l.Trees, fewTrees), *l.Trees/4))
	fitted, _, err := l.grow(ctx, space, earlier)
	if err != nil {
		return verdict, err
	}
	verdict, err = evaluate.OutOfBag(ctx, space, fitted.Model, rows, slices.Repeat([]dataset.Draw{isEarlier}, *l.Trees), l.Rows.Support)
	verdict.Training = nil // which would be the smaller forest's
	return verdict, err
}

// grow also returns the rows that each tree drew.
func (l Learner) grow(ctx context.Context, space *spill.Space, rows dataset.Dataset) (fitted *learner.Fitted, draws []dataset.Draw, err error) {
	recipe, trees := tree.NewRecipe(l.Complete), make([]model.Tree, *l.Trees)
	bags := space.NewTable(rows.Len(), slices.Repeat([]int{1}, len(trees))...) // how often each tree drew each row
	clusters, err := l.Folding.Clusters(ctx, space, rows)
	if err != nil {
		return nil, nil, err
	}
	err = work.Each(ctx, l.AtOnce, len(trees), func(_, i int) (err error) {
		work.Phase(ctx, fmt.Sprintf("growing tree %d of %d", i+1, len(trees)))
		own, ownSpace := recipe, space.Sub(space.Threads/l.AtOnce)
		defer ownSpace.Close()
		own.Seed = ints.Mix(uint64(l.Seed), uint64(i))
		if err := bootstrap(ctx, ownSpace, bags.Only(i), clusters, own.Seed); err != nil {
			return err
		}
		if trees[i], err = l.growTree(work.Quietly(ctx), ownSpace, own, rows, bags.Only(i)); err != nil {
			return err
		}
		ownSpace.Close()
		if i == 0 { // the first tree tells the size of all, so a forest too large is refused at once
			err = space.Memory.Check(trees[0].Bytes() * int64(len(trees)-l.AtOnce))
		}
		return cmp.Or(err, space.Memory.Grow(trees[i].Bytes()))
	})
	if err != nil {
		return nil, nil, err
	}
	for i := range trees {
		draws = append(draws, drawOf(bags.Only(i)))
	}
	fitted, err = recipe.Finish(space, model.Ensemble[model.Tree]{Trees: trees, Kind: model.Forest{}})
	return fitted, draws, err
}

func (l Learner) growTree(ctx context.Context, space *spill.Space, recipe tree.Recipe, rows dataset.Dataset, bag *spill.Table) (model.Tree, error) {
	drawn, err := rows.Draw(ctx, space, drawOf(bag))
	if err != nil {
		return nil, err
	}
	t, err := recipe.Tree(ctx, space, tree.RowsOf(l.Complete, drawn))
	if bins, ok := rows.(*dataset.Binned); ok {
		binned.CutBetweenBins(t, bins)
	}
	return t, err
}

// bootstrap draws as many rows as there are, with replacement, or as many clusters of them. Where they
// are too many to count at once, it makes the same draws again for each stretch of them.
func bootstrap(ctx context.Context, space *spill.Space, bag *spill.Table, clusters *fold.Plan, seed uint64) error {
	n := bag.Len()
	size := min(int64(n), space.Memory.Part(16, 1<<28))
	if err := space.Memory.Reserve(size); err != nil {
		return err
	}
	defer space.Memory.Release(size)
	times := make([]uint8, size)
	for first, rows := range spill.Spans(ctx, 0, n, len(times)) {
		clear(times)
		random := rand.New(rand.NewPCG(seed, 1))
		if clusters != nil {
			clusters.Bootstrap(random)(first, times[:rows])
		}
		for draw := 0; clusters == nil && draw < n; draw++ {
			if i := uint(random.IntN(n) - first); i < uint(rows) && times[i] < math.MaxUint8 {
				times[i]++
			}
		}
		spill.Put(bag, 0, first, times[:rows])
	}
	return nil
}

func drawOf(bag *spill.Table) dataset.Draw {
	var block spill.Block
	return func(first int, times []uint8) {
		bag.Read(&block, first, len(times))
		copy(times, spill.Column[uint8](&block, 0))
	}
}

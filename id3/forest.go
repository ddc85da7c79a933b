package id3

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A random forest grows each tree on a bootstrap of the rows, trying a few
// random features at each node, and averages them. Each tree's randomness
// comes from the seed and its number alone, so threads do not change it.

// copiesBytes is the most memory for the samples of trees that grow at the
// same time. Past it, threads share a tree instead of having one each.
const copiesBytes = 1 << 30

func (l *learner) growForest(ctx context.Context, r recipe, sample *grow.Sample, rows []int32) ([]tree.Tree, error) {
	atOnce := int(max(1, min(int64(l.limits.Threads), copiesBytes/l.sampleBytes())))
	if !l.limits.Memory.Fits(2 * (l.bytes + int64(atOnce)*l.sampleBytes())) {
		atOnce = 1
	}
	r.settings.Limits.Threads = l.limits.Threads / atOnce
	trees := make([]tree.Tree, *l.options.Trees)
	l.bags = make([]bag, len(trees))
	base := l.bytes + int64(atOnce)*l.sampleBytes() + 5*int64(len(trees))*int64(l.table.Len())
	if err := l.limits.Memory.Check(base); err != nil {
		return nil, err
	}
	var treeBytes atomic.Int64
	drawn := make([]*grow.Sample, atOnce)
	return trees, work.Each(ctx, atOnce, len(trees), func(w, i int) (err error) {
		work.Phase(ctx, fmt.Sprintf("growing tree %d of %d", i+1, len(trees)))
		r := r
		r.settings.Seed, r.settings.BytesUsed = data.Mix(uint64(l.options.Seed), uint64(i)), base+treeBytes.Load()
		l.bags[i] = l.bootstrap(rows, r.settings.Seed)
		if o := &r.options; o.Prune == none && !*o.Merge && o.MaxLeaves == nil {
			r.settings.Reached = l.bags[i].reached
		}
		if drawn[w], err = sample.Draw(ctx, l.bags[i].times, r.settings.Limits.Threads, drawn[w]); err != nil {
			return err
		}
		if trees[i], err = r.tree(work.Watch(ctx, nil), drawn[w]); err != nil {
			return err
		}
		var bytes int64
		for node := range trees[i] {
			bytes += grow.NodeBytes(&trees[i][node])
		}
		// The first tree tells the size of all, so a forest too large is refused at once.
		if treeBytes.Add(bytes); i == 0 {
			return l.limits.Memory.Check(base + bytes*int64(len(trees)))
		}
		return nil
	})
}

// A bag is one tree's rows.
type bag struct {
	times   []uint8 // that each row of the table was drawn
	reached []int32 // each row's node; tree.None until that is known
}

// bootstrap draws as many rows as there are, with replacement.
func (l *learner) bootstrap(rows []int32, seed uint64) bag {
	drawn, random := make([]uint8, len(rows)), rand.New(rand.NewPCG(seed, 1))
	for range rows {
		if i := random.IntN(len(rows)); drawn[i] < math.MaxUint8 {
			drawn[i]++
		}
	}
	b := bag{make([]uint8, l.table.Len()), slices.Repeat([]int32{tree.None}, l.table.Len())}
	for i, row := range rows {
		b.times[row] = drawn[i]
	}
	return b
}

// vote predicts each row by all trees, and by only those that did not draw it, or NaN.
func (l *learner) vote(ctx context.Context, m *tree.Model) (byAll, outOfBag []float64, err error) {
	// A tree at a time, so that it stays in the cache.
	err = work.Each(ctx, l.limits.Threads, len(m.Trees), func(_, t int) error {
		router, x := tree.NewRouter(m.Trees[t]), make([]float64, len(l.table.Features))
		for row, node := range l.bags[t].reached {
			if node == tree.None {
				l.table.Row(row, x)
				l.bags[t].reached[row] = int32(router.Reach(x))
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	const block = 1 << 10
	n := l.table.Len()
	byAll, outOfBag = make([]float64, n), make([]float64, n)
	return byAll, outOfBag, work.Each(ctx, l.limits.Threads, (n+block-1)/block, func(_, b int) error {
		all, out := m.NewVote(), m.NewVote()
		for row := b * block; row < min(n, (b+1)*block); row++ {
			all.Reset()
			out.Reset()
			for t, bag := range l.bags {
				if all.Add(t, int(bag.reached[row])); bag.times[row] == 0 {
					out.Add(t, int(bag.reached[row]))
				}
			}
			if byAll[row], outOfBag[row] = all.Encoded(), math.NaN(); !out.IsEmpty() {
				outOfBag[row] = out.Encoded()
			}
		}
		return nil
	})
}

// judgeForest scores a forest on its training rows and out of bag, and reports
// which classes it predicts.
func (l *learner) judgeForest(ctx context.Context, m *tree.Model) (predicted []bool, err error) {
	work.Phase(ctx, "scoring out of bag")
	byAll, outOfBag, err := l.vote(ctx, m)
	if err != nil {
		return nil, err
	}
	training, oob := score.NewTally(m), score.NewTally(m)
	predicted = make([]bool, len(m.Label.Categories))
	for _, row := range l.summingOrder(l.rows) {
		actual, weight := l.table.Label.Values.At(int(row)), l.table.Weight(int(row))
		if training.Add(actual, byAll[row], weight); !m.IsRegression() {
			predicted[int(byAll[row])] = true
		}
		if !math.IsNaN(outOfBag[row]) {
			oob.Add(actual, outOfBag[row], weight)
		}
	}
	if m.Report.TrainingScore = training.Score(); !oob.IsEmpty() {
		m.Report.OOBScore = new(oob.Score())
	}
	return predicted, nil
}

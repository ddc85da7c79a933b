package id3

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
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

// treesAtOnceCells is the size of table up to which each thread grows a tree
// of its own. On a larger one they share each tree, to keep to one copy of it.
const treesAtOnceCells = 1 << 21

func (l *learner) growForest(ctx context.Context, r recipe, sample *grow.Sample, rows []int32) ([]tree.Tree, error) {
	atOnce := 1
	if len(rows)*len(l.table.Features) <= treesAtOnceCells {
		atOnce, r.settings.Limits.Threads = l.limits.Threads, 1
	}
	trees := make([]tree.Tree, *l.options.Trees)
	base := l.bytes + int64(atOnce)*l.sampleBytes() + int64(len(trees))*int64(len(rows))
	if err := l.limits.Memory.Check(base); err != nil {
		return nil, err
	}
	var treeBytes atomic.Int64
	return trees, work.Each(ctx, atOnce, len(trees), func(_, i int) error {
		work.Phase(ctx, fmt.Sprintf("growing tree %d of %d", i+1, len(trees)))
		r := r
		r.settings.Seed, r.settings.BytesUsed = l.treeSeed(i), base+treeBytes.Load()
		bag, err := sample.Draw(ctx, l.bootstrap(rows, i), r.settings.Limits.Threads)
		if err != nil {
			return err
		}
		if trees[i], err = r.tree(work.Watch(ctx, nil), bag); err != nil {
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

func (l *learner) treeSeed(i int) uint64 { return data.Mix(uint64(l.options.Seed), uint64(i)) }

// bootstrap draws as many rows as there are, with replacement, for tree i.
func (l *learner) bootstrap(rows []int32, i int) []uint8 {
	times, random := make([]uint8, l.table.Len()), rand.New(rand.NewPCG(l.treeSeed(i), 1))
	for range rows {
		if row := rows[random.IntN(len(rows))]; times[row] < math.MaxUint8 {
			times[row]++
		}
	}
	return times
}

// judgeForest scores a forest on its training rows, and out of bag: each row
// by only the trees that did not draw it. It reports which classes it predicts.
func (l *learner) judgeForest(ctx context.Context, m *tree.Model) (predicted []bool, err error) {
	work.Phase(ctx, "scoring out of bag")
	bags := make([][]uint8, len(m.Trees))
	if err := work.Each(ctx, l.limits.Threads, len(bags), func(_, i int) error {
		bags[i] = l.bootstrap(l.rows, i)
		return nil
	}); err != nil {
		return nil, err
	}
	// A block of rows goes down one tree at a time, while that tree is in the cache.
	n, width := l.table.Len(), len(l.table.Features)
	block := max(1, min(1<<13, 1<<21/max(width, len(m.Trees))))
	byAll, outOfBag := make([]float64, n), make([]float64, n)
	err = work.Each(ctx, l.limits.Threads, (n+block-1)/block, func(_, b int) error {
		first, size := b*block, min(block, n-b*block)
		x, reached := make([]float64, size*width), make([]int32, size*len(m.Trees))
		for i := range size {
			l.table.Row(first+i, x[i*width:])
		}
		for t := range m.Trees {
			for i, router := 0, m.Router(t); i < size; i++ {
				reached[t*size+i] = int32(router.Reach(x[i*width:]))
			}
		}
		all, out := m.NewVote(), m.NewVote()
		for i := range size {
			all.Reset()
			out.Reset()
			for t, bag := range bags {
				if all.Add(t, int(reached[t*size+i])); bag[first+i] == 0 {
					out.Add(t, int(reached[t*size+i]))
				}
			}
			if byAll[first+i], outOfBag[first+i] = all.Encoded(), math.NaN(); !out.IsEmpty() {
				outOfBag[first+i] = out.Encoded()
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	training, oob := score.NewTally(m), score.NewTally(m)
	predicted = make([]bool, len(m.Label.Categories))
	for _, row := range l.rows {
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

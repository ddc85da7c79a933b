package learn

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A random forest grows each tree on a bootstrap of the rows, trying a few
// random features at each node, and averages them. Each tree's randomness
// comes from the seed and its number alone, so threads do not change it.

// copiesBytes is the most memory for the samples of trees that grow at the
// same time. Past it, threads share a tree instead of having one each.
const copiesBytes = 1 << 30

type forestLearner struct {
	treeLearner
	draws [][]uint8 // for each tree of the last forest, how often it drew each row of the table
}

func (l *forestLearner) fit(ctx context.Context, rows []int32) (*model.Model, error) {
	m, sample, settings, err := l.start(ctx, rows)
	if err != nil {
		return nil, err
	}
	m.Combine = model.Mean
	if m.Trees, l.draws, err = l.growForest(ctx, settings, sample, rows); err != nil {
		return nil, err
	}
	return m, l.finish(m, settings)
}

// growForest gives the trees, and how often each drew each row of the table.
func (j *Job) growForest(ctx context.Context, settings treeSettings, sample grow.Sample, rows []int32) (trees []model.Tree, draws [][]uint8, err error) {
	atOnce := int(max(1, min(int64(j.Limits.Threads), copiesBytes/j.drawBytes())))
	if !j.Limits.Memory.Fits(2 * (j.bytes + int64(atOnce)*j.drawBytes())) {
		atOnce = 1
	}
	settings.Limits.Threads = j.Limits.Threads / atOnce
	trees, draws = make([]model.Tree, *j.Options.Trees), make([][]uint8, *j.Options.Trees)
	base := j.bytes + int64(atOnce)*j.drawBytes() + int64(len(trees))*int64(j.Table.Len())
	if err := j.Limits.Memory.Check(base); err != nil {
		return nil, nil, err
	}
	var treeBytes atomic.Int64
	drawn := make([]grow.Sample, atOnce)
	return trees, draws, work.Each(ctx, atOnce, len(trees), func(w, i int) (err error) {
		work.Phase(ctx, fmt.Sprintf("growing tree %d of %d", i+1, len(trees)))
		own := settings
		own.Seed, own.BytesUsed = data.Mix(uint64(j.Options.Seed), uint64(i)), base+treeBytes.Load()
		draws[i] = j.bootstrap(rows, own.Seed)
		if drawn[w], err = sample.Draw(ctx, draws[i], own.Limits.Threads, drawn[w]); err != nil {
			return err
		}
		if trees[i], err = own.tree(work.Quietly(ctx), drawn[w]); err != nil {
			return err
		}
		var bytes int64
		for node := range trees[i] {
			bytes += grow.NodeBytes(&trees[i][node])
		}
		treeBytes.Add(bytes)
		if i == 0 { // the first tree tells the size of all, so a forest too large is refused at once
			return j.Limits.Memory.Check(base + bytes*int64(len(trees)))
		}
		return nil
	})
}

// bootstrap draws as many rows as there are, with replacement.
func (j *Job) bootstrap(rows []int32, seed uint64) (times []uint8) {
	drawn, random := make([]uint8, len(rows)), rand.New(rand.NewPCG(seed, 1))
	for range rows {
		if i := random.IntN(len(rows)); drawn[i] < math.MaxUint8 {
			drawn[i]++
		}
	}
	times = make([]uint8, j.Table.Len())
	for i, row := range rows {
		times[row] = drawn[i]
	}
	return times
}

// judge scores a forest on its training rows and out of bag, which is each
// row by the trees that did not draw it.
func (l *forestLearner) judge(ctx context.Context, m *model.Model) (predicted []bool, err error) {
	work.Phase(ctx, "scoring out of bag")
	compact, n := predict.Compile(m), l.Table.Len()
	byAll, outOfBag := make([]float64, n), slices.Repeat([]float64{math.NaN()}, n)
	misses := make([]float64, n) // the squared error of the shares, out of bag
	err = compact.InBatches(ctx, l.Limits.Threads, n, l.Table.Row, func(b *predict.Batch, first, rows int) {
		vote := compact.NewVote()
		for i := range rows {
			b.Vote(vote, i)
			byAll[first+i] = vote.Encoded()
			b.VoteOf(vote, i, func(tree int) bool { return l.draws[tree][first+i] == 0 })
			if !vote.IsEmpty() {
				outOfBag[first+i] = vote.Encoded()
				for class := range l.support {
					miss := vote.Share(class) - data.Bool(int(l.Table.Classes[first+i]) == class).Float()
					misses[first+i] += miss * miss
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	training, predicted := l.tally(byAll)
	oob, _ := l.tally(outOfBag)
	m.Report.TrainingScore = training.Score()
	if !oob.IsEmpty() {
		m.Report.OOBScore = new(oob.Score())
		if l.losesToConstant(oob.Score(), outOfBag, misses) && l.labelVaries() && !l.Options.allowsNoSplit() {
			m.Report.Warnings = append(m.Report.Warnings, l.constantWarning(ctx, losesWhenHeldOut, *l.Options.MinLeaf))
		}
	}
	return predicted, nil
}

// losesToConstant reports whether a constant does as well out of bag: for classes, both in accuracy and in its shares.
func (l *forestLearner) losesToConstant(score float64, outOfBag, misses []float64) bool {
	if l.Table.Classes == nil {
		return score <= 0
	}
	total, impurity := info.Total(l.support), info.Gini(l.support)
	var weight, missed float64
	for _, row := range l.summingOrder() {
		if !math.IsNaN(outOfBag[row]) {
			weight, missed = weight+l.Table.Weight(int(row)), missed+l.Table.Weight(int(row))*misses[row]
		}
	}
	return score <= slices.Max(l.support)/total && missed/weight >= impurity
}

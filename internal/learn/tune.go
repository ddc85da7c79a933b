package learn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/prune"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Cost-complexity pruning needs a price, alpha. Each fold grows one tree, and
// its held-out rows show what each split saves; lowering alpha adds the splits
// in a known order, so one sweep gives the held-out loss at every alpha.

func (o *Options) needsTuning() bool { return o.Prune == costComplexity && o.Alpha == nil }

// The values of min_leaf and smooth, in rows, that auto tries for a regression.
var (
	regressionLeaves    = []float64{2, 20}
	regressionSmoothing = []float64{0, 2, 5, 10, 20, 50}
)

// Smoothing makes spare leaves nearly harmless, so auto asks each to save the loss of this many rows.
const rowsPerLeaf = 1.1

// A saving is the held-out loss that a split spares, at every alpha below its
// own, and the leaves that it adds.
type saving struct{ alpha, loss, leaves float64 }

// A sweep is what the folds have shown of one min_leaf and one smoothing.
type sweep struct {
	savings []saving
	unsplit float64 // the held-out loss of the roots
}

// tune chooses alpha, and min_leaf and smooth if those are open too.
func (j *Job) tune(ctx context.Context, s treeSettings, h holdout, rows int) (treeSettings, error) {
	minLeaves, smoothings := []float64{s.Rule.MinLeaf}, []float64{valueOr(s.options.Smooth, 0)}
	if s.options.MinLeaf == nil {
		minLeaves = j.supportsOf(regressionLeaves)
	}
	tunesSmoothing := j.choosesSmoothing() && j.Table.Classes == nil
	if tunesSmoothing {
		smoothings = j.supportsOf(regressionSmoothing)
	}
	// Few rows need many folds, for the folds' trees to be like the final one.
	folds := min(rows, 10)
	if rows > 10_000 || j.away != nil {
		folds = min(rows, 3)
	}
	best, mostSaved := s, math.Inf(-1)
	best.Rule.MinLeaf = minLeaves[0]
	if folds < 2 {
		return best, nil
	}
	if j.isInMemory() {
		s.BytesUsed += j.drawBytes()
	}
	if err := j.Limits.Memory.Check(s.BytesUsed); err != nil {
		return s, err
	}
	trials, leafPrice := folds, 0.0
	if j.Options.Algorithm == auto && j.Table.Classes == nil {
		// It has more to choose than cart, which on few rows takes more folds.
		for trials < 5*folds && trials*rows < 30_000 && j.away == nil {
			trials += folds
		}
		leafPrice = rowsPerLeaf / float64(rows*trials)
	}
	for _, minLeaf := range minLeaves {
		s.Rule.MinLeaf = minLeaf
		sweeps := make([]sweep, len(smoothings))
		for i := range trials {
			work.Phase(ctx, fmt.Sprintf("choosing alpha: fold %d of %d", i+1, trials))
			training, err := h.without(ctx, fold{i % folds, folds, uint64(i / folds)})
			if err != nil {
				return s, err
			}
			t, err := s.unpruned(ctx, training)
			if err != nil {
				return s, err
			}
			if err := j.addFold(ctx, sweeps, smoothings, t, h); err != nil {
				return s, err
			}
		}
		for i := range sweeps {
			if alpha, saved := sweeps[i].bestAlpha(leafPrice); saved > mostSaved {
				best.alpha, best.Rule.MinLeaf, mostSaved = alpha, minLeaf, saved
				if tunesSmoothing {
					best.options.Smooth = &smoothings[i]
				}
			}
		}
	}
	return best, nil
}

// addFold adds what a tree's splits save on its held-out rows to the sweep of each smoothing.
func (j *Job) addFold(ctx context.Context, sweeps []sweep, smoothings []float64, t model.Tree, h holdout) error {
	alphas, parents, branches := prune.Alphas(t, j.weighing), make([]int32, len(t)), make([]float64, len(t))
	for node := 1; node < len(t); node++ {
		parents[node] = t[node].Parent
		branches[t[node].Parent]++
	}
	answers, saved := make([][]float64, len(sweeps)), make([][]float64, len(sweeps))
	for k, smooth := range smoothings {
		answers[k], saved[k] = j.nodeAnswers(t, smooth), make([]float64, len(t))
	}
	err := h.reach(ctx, t, func(a arrival) {
		lossOf := j.lossOn(a.Outcome)
		for k := range sweeps {
			answers, saved, node := answers[k], saved[k], int32(a.node)
			loss := lossOf(answers[node])
			for ; node > 0; node = parents[node] {
				above := lossOf(answers[parents[node]])
				saved[parents[node]], loss = saved[parents[node]]+above-loss, above
			}
			sweeps[k].unsplit += loss + a.spread/j.weighing.Unit
		}
	})
	for k := range sweeps {
		for node, alpha := range alphas {
			if alpha > 0 {
				sweeps[k].savings = append(sweeps[k].savings, saving{alpha, saved[k][node], branches[node] - 1})
			}
		}
	}
	return err
}

// nodeAnswers is each node's class, or its smoothed and scaled mean.
func (j *Job) nodeAnswers(t model.Tree, smooth float64) []float64 {
	if j.Table.Classes == nil {
		return prune.SmoothMeans(t, j.labelScale, smooth)
	}
	classes := make([]float64, len(t))
	for node := range t {
		classes[node] = float64(t[node].Class)
	}
	return classes
}

// lossOn says what an answer costs on a row: its squared error, or 1 if wrong.
func (j *Job) lossOn(o data.Outcome) func(answer float64) float64 {
	label, weight := o.Actual/j.labelScale, o.Weight/j.weighing.Unit
	if j.weighing.ClassWeights != nil {
		weight *= j.weighing.ClassWeights[int(label)]
	}
	return func(answer float64) float64 {
		if miss := label - answer; j.Table.Classes == nil || miss == 0 {
			return weight * miss * miss
		}
		return weight
	}
}

// bestAlpha is the largest alpha that saves most, after each leaf has paid that
// share of the loss. It lies halfway, on a log scale, between two at which a
// split drops out.
func (s *sweep) bestAlpha(leafPrice float64) (alpha, mostSaved float64) {
	if len(s.savings) == 0 {
		return 0, 0
	}
	slices.SortStableFunc(s.savings, func(a, b saving) int { return cmp.Compare(b.alpha, a.alpha) })
	alpha = 2 * s.savings[0].alpha
	saved, leaves := 0.0, 0.0
	for i, split := range s.savings {
		next := 0.0
		if i+1 < len(s.savings) {
			next = s.savings[i+1].alpha
		}
		saved, leaves = saved+split.loss, leaves+split.leaves
		if net := saved - leafPrice*leaves*(s.unsplit-saved); next < split.alpha && net > mostSaved {
			alpha, mostSaved = math.Sqrt(split.alpha)*math.Sqrt(next), net
		}
	}
	return alpha, mostSaved
}

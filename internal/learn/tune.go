package learn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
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
func (j *Job) tune(ctx context.Context, s treeSettings, sample grow.Sample, rows []int32) (treeSettings, error) {
	minLeaves, smoothings := []float64{s.Rule.MinLeaf}, []float64{valueOr(s.options.Smooth, 0)}
	if s.options.MinLeaf == nil {
		minLeaves = j.supportsOf(regressionLeaves)
	}
	tunesSmoothing := j.choosesSmoothing() && j.Table.Classes == nil
	if tunesSmoothing {
		smoothings = j.supportsOf(regressionSmoothing)
	}
	// Few rows need many folds, for the folds' trees to be like the final one.
	folds := min(len(rows), 10)
	if len(rows) > 10_000 {
		folds = 3
	}
	best, mostSaved := s, math.Inf(-1)
	best.Rule.MinLeaf = minLeaves[0]
	if folds < 2 {
		return best, nil
	}
	s.BytesUsed += j.drawBytes()
	if err := j.Limits.Memory.Check(s.BytesUsed); err != nil {
		return s, err
	}
	heldOuts, leafPrice := j.stratifiedFolds(rows, folds, 0), 0.0
	if j.Options.Algorithm == auto && j.Table.Classes == nil {
		// It has more to choose than cart, which on few rows takes more folds.
		for shuffle := uint64(1); shuffle < 5 && len(heldOuts)*len(rows) < 30_000; shuffle++ {
			heldOuts = append(heldOuts, j.stratifiedFolds(rows, folds, shuffle)...)
		}
		leafPrice = rowsPerLeaf / float64(len(rows)*len(heldOuts))
	}
	var training grow.Sample
	var err error
	for _, minLeaf := range minLeaves {
		s.Rule.MinLeaf = minLeaf
		sweeps := make([]sweep, len(smoothings))
		for i, heldOut := range heldOuts {
			work.Phase(ctx, fmt.Sprintf("choosing alpha: fold %d of %d", i+1, len(heldOuts)))
			if training, err = sample.Draw(ctx, j.without(rows, heldOut), j.Limits.Threads, training); err != nil {
				return s, err
			}
			t, err := s.unpruned(ctx, training)
			if err != nil {
				return s, err
			}
			j.addFold(sweeps, smoothings, t, heldOut)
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
func (j *Job) addFold(sweeps []sweep, smoothings []float64, t model.Tree, heldOut []int32) {
	compact, x, reached := predict.CompileTree(j.Header(), t), make([]float64, len(j.Table.Features)), make([]int32, len(heldOut))
	for i, row := range heldOut {
		j.Table.Row(int(row), x)
		reached[i] = int32(compact.Node(compact.Reach(x)))
	}
	alphas, parents, branches := prune.Alphas(t, j.weighing), make([]int32, len(t)), make([]float64, len(t))
	for node := 1; node < len(t); node++ {
		parents[node] = t[node].Parent
		branches[t[node].Parent]++
	}
	for k, smooth := range smoothings {
		answers, saved := j.nodeAnswers(t, smooth), make([]float64, len(t))
		for i, node := range reached {
			lossOf := j.lossOn(heldOut[i])
			loss := lossOf(answers[node])
			for ; node > 0; node = parents[node] {
				above := lossOf(answers[parents[node]])
				saved[parents[node]], loss = saved[parents[node]]+above-loss, above
			}
			sweeps[k].unsplit += loss
		}
		for node, alpha := range alphas {
			if alpha > 0 {
				sweeps[k].savings = append(sweeps[k].savings, saving{alpha, saved[node], branches[node] - 1})
			}
		}
	}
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
func (j *Job) lossOn(row int32) func(answer float64) float64 {
	label, weight := j.Table.Label.Values.At(int(row))/j.labelScale, j.Table.Weight(int(row))/j.weighing.Unit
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

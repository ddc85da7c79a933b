package tree

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/prune"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// Cost-complexity pruning needs a price, alpha. Each fold grows one tree, and
// its held-out rows show what each split saves; lowering alpha adds the splits
// in a known order, so one sweep gives the held-out loss at every alpha.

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

// tuned has alpha chosen, and min_leaf and smooth if those are open too.
func (s Recipe) tuned(ctx context.Context, space *spill.Space, all Rows) (Recipe, error) {
	o, rows := s.options, all.Len()
	minLeaves, smoothings := []float64{s.Rule.MinLeaf}, []float64{options.Or(o.Smooth, 0)}
	if o.MinLeaf == nil {
		minLeaves = s.supportsOf(regressionLeaves)
	}
	tunesSmoothing := s.choosesSmoothing() && o.Rows.IsRegression()
	if tunesSmoothing {
		smoothings = s.supportsOf(regressionSmoothing)
	}
	// Few rows need many folds, for the folds' trees to be like the final one.
	folds := min(rows, 10)
	if rows > 10_000 || all.IsSlow() {
		folds = min(rows, 3)
	}
	best, mostSaved := s, math.Inf(-1)
	best.Rule.MinLeaf = minLeaves[0]
	if folds < 2 {
		return best, nil
	}
	trials, leafPrice := folds, 0.0
	if o.Kind().TunesItself && o.Rows.IsRegression() {
		// It has more to choose than cart, which on few rows takes more folds.
		for trials < 5*folds && trials*rows < 30_000 && !all.IsSlow() && o.Time == "" {
			trials += folds
		}
		leafPrice = rowsPerLeaf / float64(rows*trials)
	}
	for _, minLeaf := range minLeaves {
		s.Rule.MinLeaf = minLeaf
		sweeps, memory := make([]sweep, len(smoothings)), space.Memory.Sub()
		paths := &paths{sampler: evaluate.NewSampler(o.Header(), rows), left: rows}
		for number := range trials / folds {
			trial := number * folds
			err := all.EachFold(ctx, space, folds, fold.Shuffle{Seed: uint64(o.Seed), Number: uint64(number)}, func(space *spill.Space, f Fold) error {
				trial++
				work.Phase(ctx, fmt.Sprintf("choosing alpha: fold %d of %d", trial, trials))
				t, err := s.unpruned(ctx, space, f.Training)
				if err != nil {
					return err
				}
				const savingBytes = 2 * 24 // as their lists grow by doubling
				if err := memory.Grow(savingBytes * int64(len(sweeps)*len(t)/2)); err != nil {
					return err
				}
				return s.addFold(ctx, sweeps, smoothings, paths, t, f)
			})
			if err != nil {
				return s, err
			}
		}
		for i := range sweeps {
			if alpha, saved := sweeps[i].bestAlpha(leafPrice); saved > mostSaved {
				best.alpha, best.Rule.MinLeaf, mostSaved = alpha, minLeaf, saved
				best.heldOut = paths.answers(i, alpha, s.Scale)
				if tunesSmoothing {
					best.smooth = &smoothings[i]
				}
			}
		}
		memory.Close()
	}
	return best, nil
}

func (s Recipe) supportsOf(rows []float64) (supports []float64) {
	for _, n := range rows {
		supports = append(supports, s.options.Rows.SupportOf(n*max(1, s.Rule.Inflation)))
	}
	return supports
}

// addFold adds what a tree's splits save on its held-out rows to the sweep of each smoothing.
func (s Recipe) addFold(ctx context.Context, sweeps []sweep, smoothings []float64, paths *paths, t model.Tree, f Fold) error {
	alphas, parents, branches := prune.Alphas(t, s.Weighing), make([]int32, len(t)), make([]float64, len(t))
	for node := 1; node < len(t); node++ {
		parents[node] = t[node].Parent
		branches[t[node].Parent]++
	}
	answers, saved := make([][]float64, len(sweeps)), make([][]float64, len(sweeps))
	for k, smooth := range smoothings {
		answers[k], saved[k] = s.nodeAnswers(t, smooth), make([]float64, len(t))
	}
	err := f.Reach(ctx, t, func(a Arrival) {
		paths.add(a, t, alphas, answers)
		lossOf := s.lossOn(a.Outcome)
		for k := range sweeps {
			answers, saved, node := answers[k], saved[k], int32(a.Node)
			loss := lossOf(answers[node])
			for ; node > 0; node = parents[node] {
				above := lossOf(answers[parents[node]])
				saved[parents[node]], loss = saved[parents[node]]+above-loss, above
			}
			sweeps[k].unsplit += loss + a.Spread/s.Unit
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
func (s Recipe) nodeAnswers(t model.Tree, smooth float64) []float64 {
	if s.options.Rows.IsRegression() {
		return prune.SmoothMeans(t, s.Scale, smooth)
	}
	classes := make([]float64, len(t))
	for node := range t {
		classes[node] = float64(t[node].Class)
	}
	return classes
}

// lossOn says what an answer costs on a row: its squared error, or 1 if wrong.
func (s Recipe) lossOn(o schema.Outcome) func(answer float64) float64 {
	label, weight := o.Actual/s.Scale, o.Weight/s.Unit
	if s.ClassWeights != nil {
		weight *= s.ClassWeights[int(label)]
	}
	isRegression := s.options.Rows.IsRegression()
	return func(answer float64) float64 {
		if miss := label - answer; isRegression || miss == 0 {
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

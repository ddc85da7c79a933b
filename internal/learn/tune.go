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

// A saving is the held-out loss that a split spares, at every alpha below its own.
type saving struct{ alpha, loss float64 }

// tune chooses alpha, and min_leaf if that is open too.
func (j *Job) tune(ctx context.Context, s treeSettings, sample grow.Sample, rows []int32) (treeSettings, error) {
	minLeaves := []float64{s.Rule.MinLeaf}
	if s.options.MinLeaf == nil {
		minLeaves = nil
		for _, rows := range regressionLeaves {
			minLeaves = append(minLeaves, j.supportOf(rows))
		}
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
	heldOuts := j.stratifiedFolds(rows, folds)
	var training grow.Sample
	var err error
	for _, minLeaf := range minLeaves {
		s.Rule.MinLeaf = minLeaf
		var savings []saving
		for i, heldOut := range heldOuts {
			work.Phase(ctx, fmt.Sprintf("choosing alpha: fold %d of %d", i+1, folds))
			if training, err = sample.Draw(ctx, j.without(rows, heldOut), j.Limits.Threads, training); err != nil {
				return s, err
			}
			t, err := s.unpruned(ctx, training)
			if err != nil {
				return s, err
			}
			savings = append(savings, j.savings(t, heldOut)...)
		}
		if alpha, saved := bestAlpha(savings); saved > mostSaved {
			best.alpha, best.Rule.MinLeaf, mostSaved = alpha, minLeaf, saved
		}
	}
	return best, nil
}

func (j *Job) savings(t model.Tree, heldOut []int32) []saving {
	saved, compact, x := make([]float64, len(t)), predict.CompileTree(j.Header(), t), make([]float64, len(j.Table.Features))
	for _, row := range heldOut {
		j.Table.Row(int(row), x)
		node := &t[compact.Node(compact.Reach(x))]
		for loss := j.loss(node, row); node.Parent != model.None; node = &t[node.Parent] {
			above := j.loss(&t[node.Parent], row)
			saved[node.Parent], loss = saved[node.Parent]+above-loss, above
		}
	}
	var savings []saving
	for node, alpha := range prune.Alphas(t, j.weighing) {
		if alpha > 0 {
			savings = append(savings, saving{alpha, saved[node]})
		}
	}
	return savings
}

// loss is what a node's answer costs on a row: its squared error, or 1 if wrong.
func (j *Job) loss(node *model.Node, row int32) float64 {
	weight := j.Table.Weight(int(row)) / j.weighing.Unit
	if j.Table.Classes == nil {
		miss := j.Table.Label.Values.At(int(row))/j.labelScale - node.Mean/j.labelScale
		return weight * miss * miss
	}
	class := j.Table.Classes[row]
	if int32(class) == node.Class {
		return 0
	} else if j.weighing.ClassWeights != nil {
		weight *= j.weighing.ClassWeights[class]
	}
	return weight
}

// bestAlpha is the largest alpha that saves most. It lies halfway, on a log
// scale, between two at which a split drops out.
func bestAlpha(savings []saving) (alpha, mostSaved float64) {
	if len(savings) == 0 {
		return 0, 0
	}
	slices.SortStableFunc(savings, func(a, b saving) int { return cmp.Compare(b.alpha, a.alpha) })
	alpha = 2 * savings[0].alpha
	saved := 0.0
	for i, s := range savings {
		next := 0.0
		if i+1 < len(savings) {
			next = savings[i+1].alpha
		}
		saved += s.loss
		if next < s.alpha && saved > mostSaved {
			alpha, mostSaved = math.Sqrt(s.alpha)*math.Sqrt(next), saved
		}
	}
	return alpha, mostSaved
}

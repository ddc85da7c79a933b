package id3

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Cost-complexity pruning needs a price, alpha. Each fold grows one tree, and
// its held-out rows show what each test saves; lowering alpha adds the tests
// in a known order, so one sweep gives the held-out loss at every alpha.

func (o *Options) needsTuning() bool { return o.Prune == costComplexity && o.Alpha == nil }

// A saving is the held-out loss that a test spares, at every alpha below its own.
type saving struct{ alpha, loss float64 }

// tune chooses alpha, and min_leaf if that is open too.
func (l *learner) tune(ctx context.Context, r recipe, sample *grow.Sample, rows []int32) (recipe, error) {
	minLeaves := []float64{r.settings.Rule.MinLeaf}
	if r.options.MinLeaf == nil {
		minLeaves = nil
		for _, rows := range regressionLeaves {
			minLeaves = append(minLeaves, l.supportOf(rows))
		}
	}
	// Few rows need many folds, for the folds' trees to be like the final one.
	folds := min(len(rows), 10)
	if len(rows) > 10_000 {
		folds = 3
	}
	best, mostSaved := r, math.Inf(-1)
	if best.settings.Rule.MinLeaf = minLeaves[0]; folds < 2 {
		return best, nil
	}
	r.settings.BytesUsed += l.sampleBytes()
	if err := l.limits.Memory.Check(r.settings.BytesUsed); err != nil {
		return r, err
	}
	dealt := l.deal(rows, folds)
	var training *grow.Sample
	var err error
	for _, minLeaf := range minLeaves {
		r.settings.Rule.MinLeaf = minLeaf
		var savings []saving
		for i, heldOut := range dealt {
			work.Phase(ctx, fmt.Sprintf("choosing alpha: fold %d of %d", i+1, folds))
			if training, err = sample.Draw(ctx, l.without(rows, heldOut), l.limits.Threads, training); err != nil {
				return r, err
			}
			t, err := r.unpruned(ctx, training)
			if err != nil {
				return r, err
			}
			savings = append(savings, l.savings(t, heldOut)...)
		}
		if alpha, saved := bestAlpha(savings); saved > mostSaved {
			best.alpha, best.settings.Rule.MinLeaf, mostSaved = alpha, minLeaf, saved
		}
	}
	return best, nil
}

func (l *learner) savings(t tree.Tree, heldOut []int32) []saving {
	saved, router, x := make([]float64, len(t)), tree.NewRouter(t), make([]float64, len(l.table.Features))
	for _, row := range heldOut {
		l.table.Row(int(row), x)
		node := &t[router.Reach(x)]
		for loss := l.loss(node, row); node.Parent != tree.None; node = &t[node.Parent] {
			above := l.loss(&t[node.Parent], row)
			saved[node.Parent], loss = saved[node.Parent]+above-loss, above
		}
	}
	var savings []saving
	for node, alpha := range grow.Alphas(t, l.weighing) {
		if alpha > 0 {
			savings = append(savings, saving{alpha, saved[node]})
		}
	}
	return savings
}

// loss is what a node's answer costs on a row: its squared error, or 1 if wrong.
func (l *learner) loss(node *tree.Node, row int32) float64 {
	weight := l.table.Weight(int(row)) / l.weighing.Unit
	if l.table.Classes == nil {
		miss := l.table.Label.Values.At(int(row))/l.labelScale - node.Mean/l.labelScale
		return weight * miss * miss
	}
	class := l.table.Classes[row]
	if int32(class) == node.Class {
		return 0
	} else if l.weighing.ClassWeights != nil {
		weight *= l.weighing.ClassWeights[class]
	}
	return weight
}

// bestAlpha is the largest alpha that saves most. It lies halfway, on a log
// scale, between two at which a test drops out.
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
		if saved += s.loss; next < s.alpha && saved > mostSaved {
			alpha, mostSaved = math.Sqrt(s.alpha)*math.Sqrt(next), saved
		}
	}
	return alpha, mostSaved
}

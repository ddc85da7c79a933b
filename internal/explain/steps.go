package explain

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Step is one feature weighed at one node; see id3.Step.
type Step struct {
	Node                                       int
	Condition, Feature                         string
	Support, Entropy, ConditionalEntropy, Gain float64
	Chosen                                     bool
	Branches                                   []Branch
}

// A Branch is one outcome of a Step's split.
type Branch struct {
	Condition        string
	Support, Entropy float64
}

// Steps works out, on the source's rows, the gain of every feature that can
// divide each inner node of a single tree.
func Steps(ctx context.Context, m *model.Model, source data.Source) ([]Step, error) {
	t, err := m.Single()
	if err != nil {
		return nil, err
	}
	job, err := learn.Reload(ctx, m.Header, source)
	if err != nil {
		return nil, err
	}
	return work.Supervise(ctx, func(ctx context.Context) ([]Step, error) { return newWorksheet(job).steps(ctx, m, t) })
}

func (w *worksheet) steps(ctx context.Context, m *model.Model, t model.Tree) (steps []Step, err error) {
	rowsAt := map[int][]int32{0: w.Rows}
	for node := range t {
		rows := rowsAt[node]
		delete(rowsAt, node)
		if t[node].IsLeaf() || len(rows) == 0 {
			continue
		}
		splits, err := w.bestSplits(ctx, rows)
		if err != nil {
			return nil, err
		}
		chosen, children := int(t[node].Feature), slices.Collect(t.Children(node))
		splits[chosen] = nil
		for _, child := range children {
			splits[chosen] = append(splits[chosen], t[child].When)
		}
		for feature, branches := range splits {
			if branches == nil {
				continue
			}
			worked := w.workOut(rows, feature, branches)
			step := w.newStep(feature, branches, worked)
			step.Node, step.Condition, step.Chosen = node, sqlgen.Branch(m, t, node), feature == chosen
			steps = append(steps, step)
			for i := 0; step.Chosen && i < len(children); i++ {
				rowsAt[children[i]] = worked.branches[i].rows
			}
			if err := w.Reserve(int64(600 + 300*len(branches))); err != nil {
				return nil, err
			}
		}
	}
	return steps, nil
}

func (w *worksheet) newStep(feature int, branches []model.Condition, worked working) Step {
	f := &w.header.Features[feature]
	bits := func(impurity float64) float64 {
		if w.header.IsRegression() {
			return math.NaN()
		}
		return impurity
	}
	step := Step{
		Feature: f.Name, Support: worked.whole.support,
		Entropy: bits(worked.whole.impurity), ConditionalEntropy: bits(worked.after), Gain: worked.gain,
	}
	for i, p := range worked.branches {
		step.Branches = append(step.Branches, Branch{sqlgen.Condition(f, &branches[i]), p.support, bits(p.impurity)})
	}
	return step
}

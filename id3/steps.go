package id3

import (
	"context"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/render"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Step is one feature weighed at one node: a line of the worked calculation.
// For a regression the entropies are NaN, and Gain is the fall in variance.
type Step struct {
	Node               int
	Condition          string // by which rows reach the node from its parent
	Support            float64
	Entropy            float64
	Feature            string
	ConditionalEntropy float64
	Gain               float64
	Chosen             bool
	Branches           []Branch
}

// A Branch is one outcome of a [Step]'s test.
type Branch struct {
	Condition string
	Support   float64
	Entropy   float64
}

// Steps works out, on the source's rows, the gain of every feature that can
// divide each inner node. It is for single trees.
func (m *Model) Steps(ctx context.Context, source Source) ([]Step, error) {
	if m.model == nil {
		return nil, errEmptyModel
	}
	if _, err := m.model.Single(); err != nil {
		return nil, err
	}
	l, settings, err := m.relearner(ctx, source)
	if err != nil {
		return nil, err
	}
	return work.Supervise(ctx, func(ctx context.Context) ([]Step, error) { return m.steps(ctx, l, settings) })
}

func (m *Model) steps(ctx context.Context, l *learner, settings grow.Settings) (steps []Step, err error) {
	t := m.model.Trees[0]
	rowsAt := make([][]int32, len(t))
	rowsAt[0] = l.rows
	for node := range t {
		rows := rowsAt[node]
		if rowsAt[node] = nil; t[node].IsLeaf() || len(rows) == 0 {
			continue
		}
		tests, err := l.bestTests(ctx, rows, settings)
		if err != nil {
			return nil, err
		}
		chosen := int(t[node].Feature)
		tests[chosen] = nil
		for child := range t.Children(node) {
			tests[chosen] = append(tests[chosen], t[child].When)
		}
		support, _ := l.impurity(rows, make([]float64, len(m.model.Label.Categories)))
		for feature, branches := range tests {
			if branches == nil {
				continue
			}
			worked := l.workOut(rows, l.table.Features[feature], newStump(branches))
			step := m.newStep(node, feature, branches, worked)
			step.Support, step.Chosen = support, feature == chosen
			if steps = append(steps, step); step.Chosen {
				for child := range t.Children(node) {
					rowsAt[child], worked.rows = worked.rows[0], worked.rows[1:]
				}
			}
			if err := l.reserve(int64(600 + 300*len(branches))); err != nil {
				return nil, err
			}
		}
	}
	return steps, nil
}

func (m *Model) newStep(node, feature int, branches []tree.Condition, worked working) Step {
	f := &m.model.Features[feature]
	bits := func(impurity float64) float64 {
		if m.model.IsRegression() {
			return math.NaN()
		}
		return impurity
	}
	step := Step{
		Node: node, Condition: render.Branch(m.model, m.model.Trees[0], node), Feature: f.Name,
		Entropy: bits(worked.before), ConditionalEntropy: bits(worked.after), Gain: worked.gain,
	}
	for i := range branches {
		step.Branches = append(step.Branches, Branch{render.Condition(f, &branches[i]), worked.supports[i], bits(worked.impurities[i])})
	}
	return step
}

// relearner reads a source as the model read its training rows, and seeks
// each feature's best test by the model's own measure.
func (m *Model) relearner(ctx context.Context, source Source) (*learner, grow.Settings, error) {
	l := &learner{labelScale: m.model.Scale, limits: data.MachineLimits()}
	if err := l.options.UnmarshalJSON(m.model.Report.Options); err != nil {
		return nil, grow.Settings{}, fmt.Errorf("the model's own options cannot be read: %w", err)
	}
	var err error
	if l.table, err = data.ReadAs(ctx, source, &m.model.Label, m.model.Features, l.options.Weight, l.limits); err != nil {
		return nil, grow.Settings{}, err
	}
	l.rows, l.bytes, l.options.Task = l.table.RowsByContent(), l.table.Bytes, m.model.Task()
	l.weighRows()
	l.weighing.ClassWeights = m.model.ClassWeights
	return l, grow.Settings{
		Rule:   split.Rule{Criterion: l.options.rule().Criterion, MinLeaf: valueOr(l.options.MinLeaf, 0)},
		Binary: l.options.Split == binary, Weighing: l.weighing, Scale: l.labelScale, Limits: l.limits,
	}, l.reserve(l.groupingBytes())
}

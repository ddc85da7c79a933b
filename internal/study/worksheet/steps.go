package worksheet

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/fractional"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Step is one feature weighed at one node; see id3.Step.
type Step struct {
	Node                                       int
	Condition, Feature                         string
	Support, Entropy, ConditionalEntropy, Gain float64
	Chosen                                     bool
	Branches                                   []Branch

	Threshold                         value.Value
	SplitInformation, GainRatio, Gini float64
	Score                             float64 // what the model's criterion compared
	Note                              string  // why it lost, if its score is above the chosen one's
}

// A Branch is one outcome of a Step's split.
type Branch struct {
	Condition        string
	Support, Entropy float64
	Counts           []model.Count
}

// Steps works out, on the source's rows, the gain of every feature that can
// divide each inner node of a single tree.
func Steps(ctx context.Context, m *model.Model, source stream.Source) ([]Step, error) {
	t, err := m.Single()
	if err != nil {
		return nil, err
	}
	o, err := options.Of(m.Header)
	if err != nil {
		return nil, err
	}
	space := spill.NewSpace(budget.MachineLimits())
	defer space.Close()
	columns, err := ingest.ReadAs(ctx, space, source, &m.Label, m.Features, o.Weight)
	if err != nil {
		return nil, err
	}
	return work.Supervise(ctx, func(ctx context.Context) ([]Step, error) {
		rows, err := dataset.Exact(ctx, space, columns, dataset.ByContent)
		if err != nil {
			return nil, err
		}
		return newWorksheet(rows, space, o.AsTrained(m.Header, dataset.Measure(ctx, rows.Schema, rows))).steps(ctx, m, t)
	})
}

func (w *worksheet) steps(ctx context.Context, m *model.Model, t model.Tree) (steps []Step, err error) {
	const stepBytes, branchBytes, countBytes = 800, 300, 16
	rowsAt := map[int]fractional.Sample{0: w.allRows()}
	for node := range t {
		rows := rowsAt[node]
		delete(rowsAt, node)
		if t[node].IsLeaf() || len(rows.Rows) == 0 {
			continue
		}
		trials, err := w.trials(ctx, rows)
		if err != nil {
			return nil, err
		}
		feature, children := int(t[node].Feature), slices.Collect(t.Children(node))
		trials[feature].Feature, trials[feature].Branches = feature, nil
		for _, child := range children {
			trials[feature].Branches = append(trials[feature].Branches, t[child].When)
		}
		for i, branch := range w.divide(rows, feature, trials[feature].Branches) {
			rowsAt[children[i]] = branch
		}
		for _, step := range w.stepsAt(rows, slices.DeleteFunc(trials, func(t grow.Trial) bool { return t.Branches == nil || m.Features[t.Feature].IsWithheld }), feature) {
			step.Node, step.Condition = node, sqlgen.Branch(m, t, node)
			steps = append(steps, step)
			if err := w.Memory.Grow(int64(stepBytes + len(step.Branches)*(branchBytes+countBytes*len(t[node].Counts)))); err != nil {
				return nil, err
			}
		}
	}
	return steps, nil
}

// stepsAt works out each feature's split of one node.
func (w *worksheet) stepsAt(rows fractional.Sample, trials []grow.Trial, chosenFeature int) []Step {
	steps, workings := make([]Step, len(trials)), make([]working, len(trials))
	for i := range trials {
		workings[i] = w.workOut(rows, trials[i])
		steps[i] = w.newStep(&trials[i], &workings[i])
	}
	chosen := slices.IndexFunc(trials, func(t grow.Trial) bool { return t.Feature == chosenFeature })
	steps[chosen].Chosen = true
	contest := w.newContest(workings, chosen)
	for i := range steps {
		steps[i].Score, steps[i].Note = contest.score(&workings[i]), contest.note(&workings[i])
	}
	return steps
}

func (w *worksheet) newStep(trial *grow.Trial, worked *working) Step {
	f := &w.header.Features[trial.Feature]
	step := Step{
		Feature: f.Name, Support: worked.whole.support, Threshold: w.threshold(trial),
		Entropy: w.forClasses(worked.whole.entropy), ConditionalEntropy: w.forClasses(worked.after), Gain: worked.gain,
		SplitInformation: worked.splitInformation, GainRatio: w.gainRatio(worked), Gini: w.forClasses(worked.gini),
	}
	for i, p := range worked.branches {
		step.Branches = append(step.Branches, Branch{sqlgen.Condition(f, &trial.Branches[i]), p.support, w.forClasses(p.entropy), p.counts})
	}
	return step
}

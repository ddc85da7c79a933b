package functions

import (
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/explain"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/render/nodes"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

func workedSteps(s *session, m *model.Model, name data.Value) ([]explain.Step, error) {
	return withSource(s, name, func(src *source) ([]explain.Step, error) { return explain.Steps(s.context(), m, src) })
}

func treeSteps(s *session, m *model.Model, args []data.Value) (host.Rows, error) {
	steps, err := workedSteps(s, m, args[0])
	type branch struct {
		Condition string          `json:"condition"`
		Support   data.Value      `json:"support"`
		Entropy   data.Value      `json:"entropy"`
		Counts    json.RawMessage `json:"counts"`
	}
	return host.List(len(steps), func(i int) []data.Value {
		step := &steps[i]
		branches := make([]branch, len(step.Branches))
		for i, b := range step.Branches {
			branches[i] = branch{b.Condition, data.Float(b.Support), data.Float(b.Entropy), nil}
			if !m.IsRegression() {
				branches[i].Counts = nodes.ByClass(m.ClassKeys(), b.Counts)
			}
		}
		list, _ := jsonResult(branches) // texts and values always marshal
		return []data.Value{
			integer(step.Node), textOrNull(step.Condition), data.Float(step.Support), data.Float(step.Entropy), data.Text(step.Feature),
			data.Float(step.ConditionalEntropy), data.Float(step.Gain), data.Bool(step.Chosen), list,
		}
	}), err
}

func treeSplits(s *session, m *model.Model, args []data.Value) (host.Rows, error) {
	steps, err := workedSteps(s, m, args[0])
	return host.List(len(steps), func(i int) []data.Value {
		step := &steps[i]
		return []data.Value{
			integer(step.Node), data.Text(step.Feature), step.Threshold, data.Float(step.Gain), data.Float(step.SplitInformation),
			data.Float(step.GainRatio), data.Float(step.Gini), data.Float(step.Score), data.Bool(step.Chosen), textOrNull(step.Note),
		}
	}), err
}

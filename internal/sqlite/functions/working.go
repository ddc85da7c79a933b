package functions

import (
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/nodes"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/study/worksheet"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func workedSteps(s *session, m *model.Model, name value.Value) ([]worksheet.Step, error) {
	return withSourceFor(s, m.Header, name, func(src *source) ([]worksheet.Step, error) { return worksheet.Steps(s.context(), m, src) })
}

func treeSteps(s *session, m *model.Model, args []value.Value) (host.Rows, error) {
	steps, err := workedSteps(s, m, args[0])
	type branch struct {
		Condition string          `json:"condition"`
		Support   value.Value     `json:"support"`
		Entropy   value.Value     `json:"entropy"`
		Counts    json.RawMessage `json:"counts"`
	}
	return host.List(len(steps), func(i int) []value.Value {
		step := &steps[i]
		branches := make([]branch, len(step.Branches))
		for i, b := range step.Branches {
			branches[i] = branch{b.Condition, value.Float(b.Support), value.Float(b.Entropy), nil}
			if !m.IsRegression() {
				branches[i].Counts = nodes.ByClass(m.ClassKeys(), b.Counts)
			}
		}
		list, _ := jsonResult(branches) // texts and values always marshal
		return []value.Value{
			integer(step.Node), textOrNull(step.Condition), value.Float(step.Support), value.Float(step.Entropy), value.Text(step.Feature),
			value.Float(step.ConditionalEntropy), value.Float(step.Gain), value.Bool(step.Chosen), list,
		}
	}), err
}

func treeSplits(s *session, m *model.Model, args []value.Value) (host.Rows, error) {
	steps, err := workedSteps(s, m, args[0])
	return host.List(len(steps), func(i int) []value.Value {
		step := &steps[i]
		return []value.Value{
			integer(step.Node), value.Text(step.Feature), step.Threshold, value.Float(step.Gain), value.Float(step.SplitInformation),
			value.Float(step.GainRatio), value.Float(step.Gini), value.Float(step.Score), value.Bool(step.Chosen), textOrNull(step.Note),
		}
	}), err
}

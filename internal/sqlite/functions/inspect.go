package functions

import (
	"cmp"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/render/nodes"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

func treeInfo(_ *session, m *model.Model, _ []data.Value) (data.Value, error) {
	return jsonResult(m.Summary())
}

func treeJSON(s *session, m *model.Model, _ []data.Value) (data.Value, error) {
	text, err := interruptibly(s, m, func() ([]byte, error) { return nodes.JSON(m) })
	return data.JSONText(text), err
}

func treeNodes(_ *session, m *model.Model, _ []data.Value) (host.Rows, error) {
	total := 0
	for _, t := range m.Trees {
		total += len(t)
	}
	number, first, describe := 0, 0, nodes.Rows(m, 0)
	return host.List(total, func(i int) []data.Value {
		if i-first == len(m.Trees[number]) {
			number, first, describe = number+1, i, nodes.Rows(m, number+1)
		}
		n, counts := describe(i-first), data.Value{}
		if n.Counts != nil {
			counts = data.JSONText(n.Counts)
		}
		return []data.Value{
			integer(number), integer(n.Node), n.Parent, integer(n.Depth), n.Condition, n.Feature, n.Threshold, data.Bool(n.IsLeaf),
			n.Prediction, n.Support, n.Confidence, n.Impurity, n.Gain, counts,
		}
	}), nil
}

func treeRules(s *session, m *model.Model, _ []data.Value) (host.Rows, error) {
	return interruptibly(s, m, func() (host.Rows, error) { return listRules(m) })
}

func listRules(m *model.Model) (host.Rows, error) {
	t, err := m.Single()
	if err != nil {
		return nil, err
	}
	var rules [][]data.Value
	limits, bytes := data.MachineLimits(), int64(0)
	for node, region := range t.Regions() {
		if n := &t[node]; n.IsLeaf() {
			rule := sqlgen.Rule(m, region)
			rules = append(rules, []data.Value{integer(node), data.Text(rule), m.Answer(n), data.Float(n.Support), data.Float(m.Confidence(n))})
			bytes += int64(len(rule))
			if err := limits.Memory.CheckSoFar(bytes); err != nil {
				return nil, err
			}
		}
	}
	return host.List(len(rules), func(i int) []data.Value { return rules[i] }), nil
}

func treeImportance(_ *session, m *model.Model, _ []data.Value) (host.Rows, error) {
	var rows [][]data.Value
	for feature, share := range m.Importance() {
		rows = append(rows, []data.Value{data.Text(m.Features[feature].Name), data.Float(share)})
	}
	slices.SortStableFunc(rows, func(a, b []data.Value) int { return cmp.Compare(b[1].Float(), a[1].Float()) })
	return host.List(len(rows), func(i int) []data.Value { return rows[i] }), nil
}

package functions

import (
	"cmp"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/nodes"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func treeInfo(_ *session, m *model.Model, _ []value.Value) (value.Value, error) {
	return jsonResult(m.Summary())
}

func treeJSON(s *session, m *model.Model, _ []value.Value) (value.Value, error) {
	text, err := interruptibly(s, m, func() ([]byte, error) { return nodes.JSON(m) })
	return value.JSONText(text), err
}

func treeNodes(_ *session, m *model.Model, _ []value.Value) (host.Rows, error) {
	total := 0
	for _, t := range m.Trees {
		total += len(t)
	}
	branches := sqlgen.NewBranches()
	number, first, describe := 0, 0, nodes.Rows(m, 0, branches.SQL)
	return host.List(total, func(i int) []value.Value {
		if i-first == len(m.Trees[number]) {
			number, first, describe = number+1, i, nodes.Rows(m, number+1, branches.SQL)
		}
		n, counts := describe(i-first), value.Value{}
		if n.Counts != nil {
			counts = value.JSONText(n.Counts)
		}
		return []value.Value{
			integer(number), integer(n.Node), n.Parent, integer(n.Depth), n.Condition, n.Feature, n.Threshold, value.Bool(n.IsLeaf),
			n.Prediction, n.Support, n.Confidence, n.Impurity, n.Gain, counts, probabilityAt(m, &m.Trees[number][i-first]),
		}
	}), nil
}

// probabilityAt is that of the class of interest. It is NULL without one, and in a boosted tree.
func probabilityAt(m *model.Model, n *model.Node) value.Value {
	if class := m.Positive(); class != model.None && m.Kind.KnowsLabels() {
		return value.Float(n.Share(class))
	}
	return value.Value{}
}

func treeRules(s *session, m *model.Model, _ []value.Value) (host.Rows, error) {
	return interruptibly(s, m, func() (host.Rows, error) { return listRules(m) })
}

func listLines(m *model.Model, lines []model.Line) host.Rows {
	return host.List(len(lines), func(i int) []value.Value {
		return []value.Value{integer(i), value.Text(sqlgen.Rule(m, lines[i].Region)), value.Float(lines[i].Points), value.Float(lines[i].Support), {}, {}}
	})
}

func listRules(m *model.Model) (host.Rows, error) {
	if card := m.Card(); card != nil {
		return listLines(m, card.Lines()), nil
	}
	t, err := m.Single()
	if err != nil {
		return nil, err
	}
	var rules [][]value.Value
	limits, bytes := budget.MachineLimits(), int64(0)
	for node, region := range t.Regions() {
		if n := &t[node]; n.IsLeaf() {
			rule := sqlgen.Rule(m, region)
			rules = append(rules, []value.Value{integer(node), value.Text(rule), m.Answer(n), value.Float(n.Support), value.Float(m.Confidence(n)), probabilityAt(m, n)})
			bytes += int64(len(rule))
			if err := limits.Memory.GrowTo(bytes); err != nil {
				return nil, err
			}
		}
	}
	return host.List(len(rules), func(i int) []value.Value { return rules[i] }), nil
}

func treeImportance(_ *session, m *model.Model, _ []value.Value) (host.Rows, error) {
	var rows [][]value.Value
	for feature, share := range m.ByColumn(m.Importance()) {
		rows = append(rows, []value.Value{value.Text(m.Features[feature].Name), value.Float(share)})
	}
	slices.SortStableFunc(rows, func(a, b []value.Value) int { return cmp.Compare(b[1].Float(), a[1].Float()) })
	return host.List(len(rows), func(i int) []value.Value { return rows[i] }), nil
}

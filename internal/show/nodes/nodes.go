// Package nodes lists a model's nodes as users see them, for tree_nodes and tree_json.
package nodes

import (
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Row is a node as users see it. What does not apply to it is NULL.
type Row struct {
	Node       int             `json:"node"`
	Parent     value.Value     `json:"parent"`
	Depth      int             `json:"depth"`
	Condition  value.Value     `json:"condition"`
	Feature    value.Value     `json:"feature"`
	Threshold  value.Value     `json:"threshold"`
	IsLeaf     bool            `json:"is_leaf"`
	Prediction value.Value     `json:"prediction"`
	Support    value.Value     `json:"support"`
	Confidence value.Value     `json:"confidence"`
	Impurity   value.Value     `json:"impurity"`
	Gain       value.Value     `json:"gain"`
	Counts     json.RawMessage `json:"counts"`
}

// Rows returns a function that describes the nodes of one of a model's trees.
func Rows(m *model.Model, number int, condition func(m *model.Model, t model.Tree, node int) value.Value) func(node int) Row {
	m, t := m.Shown(number)
	depths := t.Depths()
	return func(i int) Row {
		n := &t[i]
		node := Row{
			Node: i, Depth: depths[i], IsLeaf: n.IsLeaf(), Prediction: m.Answer(n),
			Support: value.Float(n.Support), Confidence: value.Float(m.Confidence(n)), Impurity: value.Float(m.Unscaled(n.Impurity)),
		}
		if !m.Kind.KnowsLabels() {
			node.Impurity = value.Value{}
		}
		if i > 0 {
			node.Parent, node.Condition = value.Int(int64(n.Parent)), condition(m, t, i)
		}
		if !n.IsLeaf() {
			node.Feature, node.Gain = value.Text(m.ColumnName(int(n.Feature))), value.Float(m.Unscaled(n.Gain))
		}
		if threshold, ok := t.Threshold(i); ok && m.Features[n.Feature].Derivation == nil {
			node.Threshold = m.Features[n.Feature].Decode(threshold)
		}
		if !m.IsRegression() {
			node.Counts = ByClass(m.ClassKeys(), n.Counts)
		}
		return node
	}
}

// ByClass is a JSON object of class → support.
func ByClass(keys [][]byte, counts []model.Count) []byte {
	out := []byte("{")
	for i, count := range counts {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, keys[count.Class]...), ':'), value.Float(count.Support).String()...)
	}
	return append(out, '}')
}

// briefCondition is SQL, or words for a statistic or a score, whose SQL is long or cannot be written.
func briefCondition(m *model.Model, t model.Tree, node int) value.Value {
	if derive.IsExpression(&m.Features[t[t[node].Parent].Feature]) {
		return value.Text(sqlgen.Branch(m, t, node))
	}
	return value.Text(show.BranchText(m, t, node, 0))
}

// JSON is the summary, the column spec, and a list of nodes for each tree.
// The lists are flat, as no reader of JSON takes nesting thousands deep.
func JSON(m *model.Model) ([]byte, error) {
	type column struct {
		Name       string        `json:"name"`
		Kind       string        `json:"kind"`
		Categories []value.Value `json:"categories,omitempty"`
		Missing    []string      `json:"missing,omitempty"`
		Cuts       []float64     `json:"cuts,omitempty"`
	}
	whole := struct {
		model.Summary
		Link    string    `json:"link,omitempty"`
		Start   []float64 `json:"start,omitempty"`
		Columns []column  `json:"columns"`
		Nodes   [][]Row   `json:"nodes"`
	}{Summary: m.Summary()}
	if card := m.Card(); card != nil { // whose nodes are shown in points
		whole.Link, whole.Start = map[bool]string{false: "points", true: "factors"}[card.Multiplies()], []float64{card.Start}
	} else if b, isBoosted := model.AsBoosted(m.Kind); isBoosted {
		whole.Link, whole.Start = b.Link.String(), b.Start
	}
	for _, f := range m.Columns() {
		whole.Columns = append(whole.Columns, column{f.Name, f.Kind.String(), f.Categories, f.Missing, f.Cuts})
	}
	for number, t := range m.Trees {
		nodes, describe := make([]Row, len(t)), Rows(m, number, briefCondition)
		for i := range nodes {
			nodes[i] = describe(i)
		}
		whole.Nodes = append(whole.Nodes, nodes)
	}
	return value.Marshal(whole)
}

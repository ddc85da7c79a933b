// Package nodes lists a model's nodes as users see them, for tree_nodes and tree_json.
package nodes

import (
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlgen"
)

// A Row is a node as users see it. What does not apply to it is NULL.
type Row struct {
	Node       int             `json:"node"`
	Parent     data.Value      `json:"parent"`
	Depth      int             `json:"depth"`
	Condition  data.Value      `json:"condition"`
	Feature    data.Value      `json:"feature"`
	Threshold  data.Value      `json:"threshold"`
	IsLeaf     bool            `json:"is_leaf"`
	Prediction data.Value      `json:"prediction"`
	Support    data.Value      `json:"support"`
	Confidence data.Value      `json:"confidence"`
	Impurity   data.Value      `json:"impurity"`
	Gain       data.Value      `json:"gain"`
	Counts     json.RawMessage `json:"counts"`
}

// Rows returns a function that describes the nodes of one of a model's trees.
func Rows(m *model.Model, number int) func(node int) Row {
	m, t := m.OfTree(number), m.Trees[number]
	if m.Combine == model.Sum {
		t = t.Reachable()
	}
	depths := t.Depths()
	return func(i int) Row {
		n := &t[i]
		node := Row{
			Node: i, Depth: depths[i], IsLeaf: n.IsLeaf(), Prediction: m.Answer(n),
			Support: data.Float(n.Support), Confidence: data.Float(m.Confidence(n)), Impurity: data.Float(m.Unscaled(n.Impurity)),
		}
		if m.Combine == model.Sum {
			node.Impurity = data.Value{}
		}
		if i > 0 {
			node.Parent, node.Condition = data.Int(int64(n.Parent)), data.Text(sqlgen.Branch(m, t, i))
		}
		if !n.IsLeaf() {
			node.Feature, node.Gain = data.Text(m.Features[n.Feature].Name), data.Float(m.Unscaled(n.Gain))
		}
		if threshold, ok := t.Threshold(i); ok {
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
		out = append(append(append(out, keys[count.Class]...), ':'), data.Float(count.Support).String()...)
	}
	return append(out, '}')
}

// JSON is the summary, the column spec, and a list of nodes for each tree.
// The lists are flat, as no reader of JSON takes nesting thousands deep.
func JSON(m *model.Model) ([]byte, error) {
	type column struct {
		Name       string       `json:"name"`
		Kind       string       `json:"kind"`
		Categories []data.Value `json:"categories,omitempty"`
		Missing    []string     `json:"missing,omitempty"`
		Cuts       []float64    `json:"cuts,omitempty"`
	}
	whole := struct {
		model.Summary
		Link    string    `json:"link,omitempty"`
		Start   []float64 `json:"start,omitempty"`
		Columns []column  `json:"columns"`
		Nodes   [][]Row   `json:"nodes"`
	}{Summary: m.Summary(), Start: m.Start}
	if m.Combine == model.Sum {
		whole.Link = [...]string{"identity", "log", "logit", "softmax"}[m.Link]
	}
	for i := range m.Features {
		f := &m.Features[i]
		whole.Columns = append(whole.Columns, column{f.Name, f.Kind.String(), f.Categories, f.Missing, f.Cuts})
	}
	for number, t := range m.Trees {
		nodes, describe := make([]Row, len(t)), Rows(m, number)
		for i := range nodes {
			nodes[i] = describe(i)
		}
		whole.Nodes = append(whole.Nodes, nodes)
	}
	return data.Marshal(whole)
}

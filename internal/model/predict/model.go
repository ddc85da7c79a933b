// Package predict is the compact form of a model, which scores rows.
//
// It holds each tree's splits and answers and nothing else, and is built
// straight from the stored bytes. A [Vote] takes one row down the trees; a
// [Batch] takes many at once, several times faster.
package predict

import (
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// A Model scores rows. It is safe to share.
type Model struct {
	*model.Header
	model.Ensemble[*Tree]
	Tested []int // the features that some split is on, or that a forecast reads, in order

	voting voting
}

// Decode reads and checks a stored model.
func Decode(stored []byte) (*Model, error) {
	h, trees, err := model.DecodeWith(stored, new(builder).start)
	if err != nil {
		return nil, err
	}
	return newModel(h, trees), nil
}

// Compile makes the compact form of a model in memory.
func Compile(m *model.Model) *Model {
	trees, b := model.Ensemble[*Tree]{Kind: m.Kind}, new(builder)
	for _, t := range m.Trees {
		trees.Trees = append(trees.Trees, model.Build(t, b.start(m.Header, m.Kind.HasValues(m.Header), len(t))))
	}
	return newModel(m.Header, trees)
}

// CompileTree makes the compact form of one tree.
func CompileTree(h *model.Header, t model.Tree) *Tree {
	return model.Build(t, new(builder).start(h, h.IsRegression(), len(t)))
}

func newModel(h *model.Header, trees model.Ensemble[*Tree]) *Model {
	m := &Model{Header: h, Ensemble: trees}
	isTested := make([]bool, len(h.Features))
	for _, t := range trees.Trees {
		for i := range t.splits {
			isTested[t.splits[i].feature] = true
		}
	}
	for _, feature := range h.Forecast.Needs() {
		isTested[feature] = true
	}
	for feature, tested := range isTested {
		if tested {
			m.Tested = append(m.Tested, feature)
		}
	}
	switch kind := trees.Kind.(type) {
	case model.OneTree:
		m.voting = single{}
	case model.Forest:
		m.voting = forest{Model: m}
	case model.Boosted:
		m.voting = newBoosted(m, kind)
	case model.Scorecard:
		m.voting = newBoosted(m, kind.Boosted)
	}
	return m
}

// TestedColumns lists, in order, the plain columns that are tested or that a tested feature comes from.
func (m *Model) TestedColumns() (columns []int) {
	for _, feature := range m.Tested {
		columns = append(columns, m.ColumnOf(feature))
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// Bind finds the tested features among a source's columns.
func (m *Model) Bind(columns stream.Names) (*schema.Binding, error) {
	b, err := schema.Bind(columns, m.Features, m.Tested)
	if err != nil && m.Related != nil {
		return nil, fmt.Errorf("the model tests a feature that is missing (tree_score makes those of related tables, and tree_features gives their SQL): %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("the model tests a feature that is missing (pass NULL if it is unknown): %w", err)
	}
	return b, nil
}

// BindForRanges is Bind, and also takes any column that only the ranges test.
func (m *Model) BindForRanges(columns stream.Names) (*schema.Binding, error) {
	b, err := m.Bind(columns)
	if err == nil {
		b.AddHints(columns, m.Ranges.Tested())
	}
	return b, err
}

// Bytes estimates the memory that the model takes.
func (m *Model) Bytes() (bytes int) {
	bytes = m.Header.Bytes()
	for _, t := range m.Trees {
		bytes += t.bytes()
	}
	return bytes + m.voting.bytes()
}

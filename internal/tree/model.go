package tree

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// A Model is a column spec, a list of trees and a way to combine them. It is
// never changed once it is in use, and is then safe to share.
type Model struct {
	Label        data.Feature
	Features     []data.Feature
	Trees        []Tree
	Forest       bool      // the trees' shares or means are averaged
	ClassWeights []float64 // nil unless class_weight was given
	Scale        float64   // a power of two near the largest label, or 1
	Report       Report

	compile sync.Once
	routers []*Router
	tested  []int

	spell     sync.Once
	classKeys [][]byte
}

// A Report is what training has to say that the trees do not show.
type Report struct {
	Algorithm     string          `json:"algorithm"`
	Rows          int64           `json:"rows"`
	SkippedRows   int64           `json:"skipped_rows"`
	Commonest     int             `json:"commonest_class"`
	TrainingScore float64         `json:"training_score"`
	OOBScore      *float64        `json:"oob_score,omitempty"`
	Warnings      []string        `json:"warnings"`
	Options       json.RawMessage `json:"options"`
}

// IsRegression reports whether the model predicts a number.
func (m *Model) IsRegression() bool { return m.Label.Kind != data.Categorical }

// Task is data.Classification or data.Regression.
func (m *Model) Task() string {
	if m.IsRegression() {
		return data.Regression
	}
	return data.Classification
}

// Answer is what a node predicts.
func (m *Model) Answer(n *Node) data.Value {
	if m.IsRegression() {
		return data.Float(n.Mean)
	}
	return m.Label.Categories[n.Class]
}

// Confidence is the share of a node's answer, or NaN in a regression.
func (m *Model) Confidence(n *Node) float64 {
	if m.IsRegression() {
		return math.NaN()
	}
	return n.Share(int(n.Class))
}

// ClassKeys is each class's name as a JSON string.
func (m *Model) ClassKeys() [][]byte {
	m.spell.Do(func() {
		for _, name := range m.Label.CategoryNames() {
			key, _ := data.Marshal(name) // a string always marshals
			m.classKeys = append(m.classKeys, key)
		}
	})
	return m.classKeys
}

// Unscaled turns a node's impurity or gain into the label's own units.
func (m *Model) Unscaled(impurity float64) float64 { return impurity * m.Scale * m.Scale }

// Single is the model's tree, or an error for a forest.
func (m *Model) Single() (Tree, error) {
	if m.Forest {
		return nil, fmt.Errorf(`this is for single trees, and the model is a forest of %d; train with another "algorithm"`, len(m.Trees))
	}
	return m.Trees[0], nil
}

// CheckClasses is an error for a regression.
func (m *Model) CheckClasses() error {
	if m.IsRegression() {
		return errors.New(`the model is a regression, which has no classes; to get classes, train with "task": "classification"`)
	}
	return nil
}

// FindClass is the index of a class.
func (m *Model) FindClass(class data.Value) (int, error) {
	if err := m.CheckClasses(); err != nil {
		return 0, err
	}
	return m.Label.FindClass(class)
}

// RankedClass is FindClass, but for NULL it is the later of two classes, or else None.
func (m *Model) RankedClass(class data.Value) (int, error) {
	switch {
	case !data.IsNull(class):
		return m.FindClass(class)
	case len(m.Label.Categories) == 2:
		return 1, nil
	}
	return None, nil
}

// WeightColumn is the name of the column that weighed the training rows, or "".
func (m *Model) WeightColumn() string {
	var options struct{ Weight string }
	json.Unmarshal(m.Report.Options, &options) // a model without a report has none
	return options.Weight
}

// FeatureNames lists the features in source order.
func (m *Model) FeatureNames() []string {
	names := make([]string, len(m.Features))
	for i := range m.Features {
		names[i] = m.Features[i].Name
	}
	return names
}

// Tested lists, in order, the features that some node tests.
func (m *Model) Tested() []int {
	m.compile.Do(m.compileTrees)
	return m.tested
}

func (m *Model) compileTrees() {
	isTested := make([]bool, len(m.Features))
	for _, t := range m.Trees {
		m.routers = append(m.routers, NewRouter(t))
		for i := range t {
			if !t[i].IsLeaf() {
				isTested[t[i].Feature] = true
			}
		}
	}
	for feature, tested := range isTested {
		if tested {
			m.tested = append(m.tested, feature)
		}
	}
}

// Importance is each feature's share of the total gain, weighted by support.
// Every tree of a forest has the same say.
func (m *Model) Importance() []float64 {
	shares := make([]float64, len(m.Features))
	trees := 0.0
	for _, t := range m.Trees {
		gain := func(n *Node) float64 { return n.Gain * (n.Weight(m.ClassWeights) / t[0].Weight(m.ClassWeights)) }
		total := 0.0
		for i := range t {
			total += gain(&t[i])
		}
		if !(total > 0) {
			continue
		}
		trees++
		for i := range t {
			if !t[i].IsLeaf() {
				shares[t[i].Feature] += gain(&t[i]) / total
			}
		}
	}
	for i := range shares {
		shares[i] /= max(1, trees)
	}
	return shares
}

// A Summary describes a model to users. Its keys are public for good.
type Summary struct {
	Task          string          `json:"task"`
	Algorithm     string          `json:"algorithm"`
	Label         string          `json:"label"`
	Rows          int64           `json:"rows"`
	SkippedRows   int64           `json:"skipped_rows"`
	Features      []string        `json:"features"`
	Classes       []data.Value    `json:"classes"`
	Trees         int             `json:"trees"`
	Leaves        int             `json:"leaves"`
	Depth         int             `json:"depth"`
	TrainingScore data.Value      `json:"training_score"`
	OOBScore      *data.Value     `json:"oob_score,omitempty"`
	Warnings      []string        `json:"warnings"`
	Options       json.RawMessage `json:"options"`
}

// Summary describes the model. A forest's leaves are those of all its trees.
func (m *Model) Summary() Summary {
	s := Summary{
		Task: m.Task(), Algorithm: m.Report.Algorithm, Label: m.Label.Name,
		Rows: m.Report.Rows, SkippedRows: m.Report.SkippedRows,
		Features: m.FeatureNames(), Classes: m.Label.Categories, Trees: len(m.Trees),
		TrainingScore: data.Float(m.Report.TrainingScore),
		Warnings:      append([]string{}, m.Report.Warnings...), Options: m.Report.Options,
	}
	if m.Forest {
		s.OOBScore = &data.Value{}
	}
	if m.Report.OOBScore != nil {
		s.OOBScore = new(data.Float(*m.Report.OOBScore))
	}
	for _, t := range m.Trees {
		s.Leaves += t.Leaves()
		s.Depth = max(s.Depth, slices.Max(t.Depths()))
	}
	return s
}

package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/profile"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Model is a header and the trees in full, with all that training knew of
// each node. It is never changed once it is in use, and is then safe to share.
// Package predict has the smaller form that scores rows.
type Model struct {
	*Header
	Ensemble[Tree]
}

// Bytes estimates the memory that it takes.
func (m *Model) Bytes() (bytes int) {
	for _, t := range m.Trees {
		bytes += int(t.Bytes())
	}
	return bytes + m.Header.Bytes()
}

// Bytes estimates the memory of the label and the features.
func (h *Header) Bytes() int {
	bytes := h.Label.Bytes()
	for i := range h.Features {
		bytes += h.Features[i].Bytes()
	}
	return bytes
}

// Renumber gives each split the new number of its feature.
func (m *Model) Renumber(numbers []int) {
	for step := range m.Ranges.steps() {
		step.Feature = numbers[step.Feature]
	}
	for _, t := range m.Trees {
		for i := range t {
			if !t[i].IsLeaf() {
				t[i].Feature = int32(numbers[t[i].Feature])
			}
		}
	}
}

// TestedColumns lists, in order, the plain columns that a prediction needs.
func (m *Model) TestedColumns() (columns []int) {
	isTested := make([]bool, len(m.Columns()))
	for _, feature := range m.Forecast.Needs() {
		isTested[m.ColumnOf(feature)] = true
	}
	for _, t := range m.Trees {
		for i := range t {
			if !t[i].IsLeaf() {
				isTested[m.ColumnOf(int(t[i].Feature))] = true
			}
		}
	}
	return slices.DeleteFunc(ints.UpTo(len(isTested)), func(column int) bool { return !isTested[column] })
}

// A Header is all of a model but its trees.
type Header struct {
	Label        schema.Feature
	Features     []schema.Feature // the plain columns, and then any that are derived from them
	ClassWeights []float64        // nil unless class_weight was given
	Scale        float64          // a power of two near the largest label, or 1
	Smooth       float64          // how much the shares of classes are smoothed
	Forecast     *Forecast        // nil unless the model is of time series
	Related      *related.Plan    // nil unless some columns are made from other tables
	Ranges       *Ranges          // nil unless the model is of a number, and training held rows out
	Report       Report
	Profile      *profile.Profile // nil if an engine counted the rows, and in models of version 1.1

	parse     sync.Once
	aim       Aim
	spell     sync.Once
	classKeys [][]byte
}

// A Report is what training has to say that the trees do not show.
type Report struct {
	Algorithm       string   `json:"algorithm"`
	Rows            int64    `json:"rows"`
	SkippedRows     int64    `json:"skipped_rows"`
	Commonest       int      `json:"commonest_class"`
	TrainingScore   float64  `json:"training_score"`
	OOBScore        *float64 `json:"oob_score,omitempty"`
	ValidationScore *float64 `json:"validation_score,omitempty"`
	ValidationLoss  *float64 `json:"validation_loss,omitempty"`
	*Proof
	Warnings []string        `json:"warnings"`
	Options  json.RawMessage `json:"options"`

	Notes []string `json:"-"` // warnings about this run, which are not stored
}

// A Proof is what a search for the optimal tree has shown.
type Proof struct {
	Proven     bool    `json:"proven"`
	LowerBound float64 `json:"lower_bound"` // the errors that no tree within the limits avoids
}

// The algorithms of imported models.
const LightGBM, XGBoost = "lightgbm", "xgboost"

// IsImported reports whether another library trained the model, so that its rows and its options are unknown.
func (h *Header) IsImported() bool {
	return h.Report.Algorithm == LightGBM || h.Report.Algorithm == XGBoost
}

// CountsRows reports whether supports are numbers of rows. XGBoost's are sums of second derivatives.
func (h *Header) CountsRows() bool { return h.WeightColumn() == "" && h.Report.Algorithm != XGBoost }

// IsRegression reports whether the model predicts a number.
func (h *Header) IsRegression() bool { return h.Label.Kind != schema.Categorical }

// Task is schema.Classification or schema.Regression.
func (h *Header) Task() string {
	if h.IsRegression() {
		return schema.Regression
	}
	return schema.Classification
}

// Answer is what a node predicts.
func (h *Header) Answer(n *Node) value.Value {
	if h.IsRegression() {
		return value.Float(n.Value)
	}
	return h.Label.Categories[n.Class]
}

// Confidence is the share of a node's answer, or NaN in a regression.
func (h *Header) Confidence(n *Node) float64 {
	if h.IsRegression() {
		return math.NaN()
	}
	return n.Share(int(n.Class))
}

// ClassKeys is each class's name as a JSON string.
func (h *Header) ClassKeys() [][]byte {
	h.spell.Do(func() {
		for _, name := range h.Label.CategoryNames() {
			key, _ := value.Marshal(name) // a string always marshals
			h.classKeys = append(h.classKeys, key)
		}
	})
	return h.classKeys
}

// Unscaled turns a node's impurity or gain into the label's own units.
func (h *Header) Unscaled(impurity float64) float64 { return impurity * h.Scale * h.Scale }

// CheckClasses is an error for a regression.
func (h *Header) CheckClasses() error {
	if h.IsRegression() {
		return errors.New(`the model is a regression, which has no classes; to get classes, train with "task": "classification"`)
	}
	return nil
}

// FindClass is the index of a class.
func (h *Header) FindClass(class value.Value) (int, error) {
	if err := h.CheckClasses(); err != nil {
		return 0, err
	}
	return h.Label.FindClass(class)
}

// RankedClass is FindClass, but for NULL it is the class of the option "positive", the later of two, or else None.
func (h *Header) RankedClass(class value.Value) (int, error) {
	if !value.IsNull(class) {
		return h.FindClass(class)
	}
	return h.Positive(), nil
}

// Positive is the class that the option "positive" named, which is the last; else the later of two; else None.
func (h *Header) Positive() int {
	if classes := len(h.Label.Categories); classes == 2 || h.Label.Traits.Has(schema.HasPositive) {
		return classes - 1
	}
	return None
}

// OneClass is RankedClass for what cannot do without a class.
func (h *Header) OneClass(class value.Value) (int, error) {
	index, err := h.RankedClass(class)
	if err == nil && index == None && !h.IsRegression() {
		return None, fmt.Errorf("say which class, as the last argument; those of %s are %s", suggest.Quote(h.Label.Name), suggest.List(h.Label.CategoryNames()))
	}
	return index, err
}

// An Aim is the training options that are read back from the report, to judge a model or to word it. No prediction depends on them.
type Aim struct {
	Weight   string   `json:"weight,omitempty"`
	Loss     string   `json:"loss,omitempty"`
	Quantile *float64 `json:"quantile,omitempty"`
	Power    float64  `json:"power,omitempty"`
	Series   []string `json:"series,omitzero"`
	Nulls    string   `json:"nulls,omitempty"`
}

// Aim must not be called before the report has its options.
func (h *Header) Aim() Aim {
	h.parse.Do(func() { json.Unmarshal(h.Report.Options, &h.aim) }) // a model without a report has none
	return h.aim
}

// WeightColumn is the name of the column that weighed the training rows, or "".
func (h *Header) WeightColumn() string { return h.Aim().Weight }

// Columns are the plain features, in source order.
func (h *Header) Columns() []schema.Feature {
	return h.Features[:sort.Search(len(h.Features), func(i int) bool { return h.Features[i].Derivation != nil })]
}

// ColumnNames are those of the plain features.
func (h *Header) ColumnNames() []string { return schema.NamesOf(h.Columns()) }

// ColumnOf is the plain column that a feature is, or comes from.
func (h *Header) ColumnOf(feature int) int { return schema.ColumnOf(h.Features, feature) }

// ColumnName is the name of that column.
func (h *Header) ColumnName(feature int) string { return h.Features[h.ColumnOf(feature)].Name }

// ByColumn adds up a figure of each feature to one of each plain column, in place.
func (h *Header) ByColumn(figures []float64) []float64 {
	columns := len(h.Columns())
	for feature := columns; feature < len(figures); feature++ {
		figures[h.ColumnOf(feature)] += figures[feature]
	}
	return figures[:columns]
}

// FindFeature is the index of a plain or derived feature, or an error that suggests the right name.
func (h *Header) FindFeature(name string) (int, error) {
	return stream.NewNames("the model's features", schema.NamesOf(h.Features)).Find(name)
}

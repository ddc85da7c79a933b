package model

import (
	"encoding/json"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Summary describes a model to users. Its keys are public for good.
type Summary struct {
	Task            string         `json:"task"`
	Algorithm       string         `json:"algorithm"`
	Label           string         `json:"label"`
	Rows            int64          `json:"rows"`
	SkippedRows     int64          `json:"skipped_rows"`
	Features        []string       `json:"features"`
	Derived         []string       `json:"derived"`
	Series          *SeriesSummary `json:"series,omitempty"`
	Related         []related.Path `json:"related,omitempty"`
	Undated         []string       `json:"undated,omitempty"`
	Classes         []value.Value  `json:"classes"`
	Trees           int            `json:"trees"`
	Rounds          int            `json:"rounds,omitempty"`
	Start           *float64       `json:"start,omitempty"` // the points that a scorecard starts at
	Leaves          int            `json:"leaves"`
	Depth           int            `json:"depth"`
	TrainingScore   value.Value    `json:"training_score"`
	OOBScore        *value.Value   `json:"oob_score,omitempty"`
	ValidationScore *value.Value   `json:"validation_score,omitempty"`
	ValidationLoss  *float64       `json:"validation_loss,omitempty"`
	*Proof
	Warnings []string        `json:"warnings"`
	Options  json.RawMessage `json:"options"`

	Needed []string `json:"-"` // the features that a row must have, as a split tests them
}

// Summarise checks a stored model and describes it, without keeping its nodes.
// The leaves of an ensemble are those of all its trees.
func Summarise(stored []byte) (Summary, error) {
	var tested []bool
	h, sizes, err := DecodeWith(stored, func(h *Header, _ bool, _ int) Builder[treeSize] {
		if tested == nil {
			tested = make([]bool, len(h.Features))
		}
		return &treeSize{tested: tested}
	})
	if err != nil {
		return Summary{}, err
	}
	return summarise(h, sizes), nil
}

// Summary is [Summarise] for a model in memory.
func (m *Model) Summary() Summary {
	sizes, tested := Ensemble[treeSize]{Kind: m.Kind}, make([]bool, len(m.Features))
	for _, t := range m.Trees {
		sizes.Trees = append(sizes.Trees, Build(t, &treeSize{tested: tested}))
	}
	return summarise(m.Header, sizes)
}

func summarise(h *Header, sizes Ensemble[treeSize]) Summary {
	s := Summary{
		Task: h.Task(), Algorithm: h.Report.Algorithm, Label: h.Label.Name,
		Rows: h.Report.Rows, SkippedRows: h.Report.SkippedRows,
		Features: h.ColumnNames(), Derived: schema.NamesOf(h.Features[len(h.Columns()):]), Classes: h.Label.Categories, Trees: len(sizes.Trees),
		TrainingScore: value.Float(h.Report.TrainingScore), ValidationLoss: h.Report.ValidationLoss, Proof: h.Report.Proof,
		Warnings: append([]string{}, h.Report.Warnings...), Options: h.Report.Options,
	}
	sizes.Kind.describe(&s)
	if h.IsImported() {
		s.TrainingScore = value.Value{}
	}
	if h.Report.OOBScore != nil {
		s.OOBScore = new(value.Float(*h.Report.OOBScore))
	}
	if h.Report.ValidationScore != nil {
		s.ValidationScore = new(value.Float(*h.Report.ValidationScore))
	}
	for _, size := range sizes.Trees {
		s.Leaves += size.leaves
		s.Depth = max(s.Depth, size.depth)
	}
	if h.Forecast != nil {
		s.Series = h.summariseSeries(sizes.Trees[0].tested)
	}
	for _, feature := range h.Forecast.Needs() {
		sizes.Trees[0].tested[feature] = true
	}
	for i := range h.Features {
		if f := &h.Features[h.ColumnOf(i)]; sizes.Trees[0].tested[i] && !f.Traits.Has(schema.Optional) && !slices.Contains(s.Needed, f.Name) {
			s.Needed = append(s.Needed, f.Name)
		}
	}
	if h.Related != nil {
		s.Related, s.Undated = h.Related.Paths(), h.undated(s.Needed)
	}
	return s
}

// A treeSize is a Builder that only measures.
type treeSize struct {
	leaves, depth int
	tested        []bool // of each feature, shared by all trees of a model
	unfinished    int    // splits above the next node
}

func (s *treeSize) Node(n *Node) {
	s.depth = max(s.depth, s.unfinished)
	if n.IsLeaf() {
		s.leaves++
	} else {
		s.unfinished++
		s.tested[n.Feature] = true
	}
}

func (s *treeSize) Split(int, []Branch) { s.unfinished-- }
func (s *treeSize) Tree() treeSize      { return *s }

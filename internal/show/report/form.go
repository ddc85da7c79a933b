package report

import (
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A form asks for a row's values. The script takes them down Nodes, which are in preorder, tree after tree.
type form struct {
	Fields []field
	Nodes  []node
}

type field struct {
	Feature    int
	Name       string
	Type       string   // of the input, or "" to choose among Categories
	Example    string   // of a time, which is typed as text, as a browser's own field gives nothing until it is whole
	Blanks     []string // the categories that mean NULL
	Categories []string // in the order of their codes
	Another    int      // the code of a value that is not listed, or −1
	Missing    string   // the numbers that mean NULL, between spaces
	Texts      string   // for a text, JSON of its categories and of those that mean NULL: see Texts in page.js
}

type texts struct {
	Known    []string `json:"known"`
	Missing  []string `json:"missing"`
	HasOther bool     `json:"hasOther"`
}

// A node is what the script knows of one: see Node in page.js.
type node struct {
	Way     string   `json:"way"`
	Answer  string   `json:"answer"`
	Points  float64  `json:"points"`
	End     int32    `json:"end"`
	Feature int32    `json:"feature"`
	Derive  string   `json:"derive,omitempty"`  // what its split takes of that column: a part of a date, "contains" or "length"
	Letters []string `json:"letters,omitempty"` // of the word, each in all its spellings
	Numbers bool     `json:"numbers,omitempty"`
	Low     *float64 `json:"low,omitempty"`
	High    *float64 `json:"high,omitempty"`
	Codes   []int32  `json:"codes,omitempty"`
	Blank   bool     `json:"blank,omitempty"`
}

// mostItems keeps the page small enough to mail. It counts nodes and categories.
const mostItems = 60_000

// form returns nil for a model that the script cannot follow. The nodes lack their words.
func (j *judgement) form(w *wording) *form {
	order, _ := j.byImportance()
	items := len(j.Model.Trees[0])
	for _, feature := range order {
		items += len(j.Model.Features[feature].Categories)
	}
	hasPeople := slices.ContainsFunc(order, func(feature int) bool { return w.namesPeople(&j.Model.Features[feature]) }) // whom it would list
	if items > mostItems || len(order) == 0 || hasPeople {
		return nil
	}
	f := &form{}
	for _, feature := range order {
		f.Fields = append(f.Fields, newField(feature, &j.Model.Features[feature], j.isText(feature)))
	}
	for _, t := range j.Model.Trees {
		root := int32(len(f.Nodes))
		for i := range t {
			n, when := &t[i], &t[i].When
			told := node{End: root + n.End, Feature: n.Feature, Numbers: when.HasNumbers(), Codes: when.Codes, Blank: when.Null}
			if !n.IsLeaf() {
				told.Feature = int32(j.Model.ColumnOf(int(n.Feature)))
				if !told.setDerivation(&j.Model.Features[n.Feature]) {
					return nil
				}
			}
			if when.HasLow() {
				told.Low = &when.Low
			}
			if when.HasHigh() {
				told.High = &when.High
			}
			f.Nodes = append(f.Nodes, told)
		}
	}
	return f
}

// isText reports whether the tree tests a column's words.
func (j *judgement) isText(column int) bool {
	return j.Model.Features[column].Kind == schema.Categorical &&
		slices.ContainsFunc(j.Compact.Tested, func(feature int) bool { return feature != column && j.Model.ColumnOf(feature) == column })
}

// setDerivation tells the script how to derive a feature. It reports false for a form that the script does not know.
func (n *node) setDerivation(f *schema.Feature) bool {
	switch form := derive.FormOf(f).(type) {
	case derive.Part:
		n.Derive = form.String()
	case derive.Length:
		n.Derive = "length"
	case derive.Contains:
		n.Derive = "contains"
		for _, letter := range form.Word {
			n.Letters = append(n.Letters, string(form.Case.Spellings(letter)))
		}
	}
	return f.Derivation == nil || n.Derive != ""
}

func (d *describer) answer(node int) string {
	if d.Model.IsRegression() {
		return d.prediction(node)
	}
	if d.class != model.None {
		return d.prediction(node) + ", with a " + percent(d.nodes[node].Share(d.class)) + " chance of " + className(&d.Model.Label, d.class)
	}
	return d.prediction(node) + ", " + percent(d.Model.Confidence(&d.nodes[node])) + " likely"
}

func newField(number int, feature *schema.Feature, isText bool) field {
	f := field{Feature: number, Name: sqltext.Visible(feature.Name), Another: -1}
	switch {
	case isText:
		spelled, _ := value.Marshal(texts{feature.CategoryNames(), append([]string{}, feature.Missing...), feature.Traits.Has(schema.HasOther)}) // texts always marshal
		f.Type, f.Texts = "text", string(spelled)
		return f
	case feature.Kind == schema.Categorical:
		names := feature.CategoryNames()
		if other, exists := feature.OtherCode(); exists {
			f.Another, names = other, names[:other]
		}
		for _, name := range names {
			f.Categories = append(f.Categories, word(value.Text(name)))
		}
		for _, name := range feature.Missing {
			f.Blanks = append(f.Blanks, word(value.Text(name)))
		}
	case feature.IsClock():
		f.Type, f.Example = "text", "16:22"
	case feature.Kind == schema.Numeric:
		f.Type = "number"
	case feature.Traits.Has(schema.AsWritten):
		f.Type, f.Example = "text", "2024-05-31 16:22"
	case feature.Traits.Has(schema.HasTime):
		f.Name, f.Type, f.Example = f.Name+" (UTC)", "text", "2024-05-31 16:22"
	default:
		f.Type = "date"
	}
	unmarked := schema.Feature{Kind: feature.Kind, Notation: feature.Notation}
	for _, spelling := range feature.NullSpellings() {
		if x, err := unmarked.Encode(spelling); err == nil && x == x && f.Type != "" {
			f.Missing = strings.TrimSpace(f.Missing + " " + value.FormatNumber(x))
		}
	}
	return f
}

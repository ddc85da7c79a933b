// Package foreign makes models of ours from those that LightGBM and XGBoost have saved.
//
// A reader for each library fills in an [ensemble], in terms that both share. features.go
// then names its columns and categories, and trees.go builds our trees from it.
// The files come from anyone, so nothing in them is trusted.
package foreign

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Limits on a file, which keep what it can claim in proportion to real models.
const (
	MostBytes      = 256 << 20
	mostTrees      = 200_000
	mostNumbers    = 40_000_000 // or lines
	mostDepth      = 2000
	mostCategories = 200_000 // of all columns together
	mostCodes      = 1 << 26 // that all splits list together
)

func tooMany(what string, most int) error {
	return fmt.Errorf("the model has more than %d %s, which is the limit; import a smaller one", most, what)
}

// Names supply what a file lacks, or replace what it has.
type Names struct {
	Label      string
	Classes    Classes
	Features   []string
	Categories Categories
	Missing    []float64 // the numbers that XGBoost was told mean NULL; nil if the user has not said
	Rounds     *int      // to keep
}

// Classes are in the order of the library's numbers for them.
type Classes []value.Value

// Categories lists those of each column, in the order of their codes.
type Categories map[string][]value.Value

func (Classes) Wanted() string { return `a list of texts or numbers, such as ["no", "yes"]` }
func (Categories) Wanted() string {
	return `an object of column → list, such as {"size": ["small", "large"]}`
}

// An ensemble is what a library's file says.
type ensemble struct {
	library string
	link    model.Link
	aim     model.Aim
	start   []float64 // of each score
	trees   [][]tree  // of each score
	columns []column
	rows    int64 // that it was trained on, or 0 if that is unknown

	missing []float64 // the numbers that mean NULL in every column

	namedCodes int // that LightGBM's splits have named so far
	warnings   []string
	// If the file's names of categories cannot be used, these say why, and of how many columns.
	whyUnnamed     string
	unnamedColumns int
}

type column struct {
	name       string
	categories []value.Value // by code; nil if the file has only the codes
	codes      []int32       // that training met, where the file lists those
	span       string        // of its numbers, as LightGBM writes it
	zeroIsNull bool
	isFlag     bool // it held only 0 and 1, and so may be a BOOLEAN elsewhere
}

// A tree has its root first.
type tree []node

type node struct {
	isLeaf bool
	value  float64
	weight float64 // of a leaf's training rows

	column   int
	gain     float64
	children [2]int
	nullTo   int     // which of the children
	atMost   float64 // a number up to this goes to the first child
	isGroup  bool    // instead, the codes go to the child codesTo, and all others to its sibling
	codes    []int32
	codesTo  int
}

// Import reads LightGBM's text or XGBoost's JSON or UBJSON.
func Import(file []byte, names Names) (*model.Model, error) {
	if len(file) > MostBytes {
		return nil, fmt.Errorf("the file has more than %d MB, which is the limit; import a model with fewer trees", MostBytes>>20)
	}
	file, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, err
	}
	e, err := read(bytes.TrimSpace(file), names)
	if err != nil {
		return nil, err
	}
	h := &model.Header{Scale: 1, Report: model.Report{Algorithm: e.library, Rows: e.rows, Warnings: e.warnings}}
	if h.Report.Options, err = value.Marshal(e.aim); err != nil {
		return nil, err
	}
	if h.Label, err = e.label(names); err != nil {
		return nil, err
	}
	b, err := newBuilder(e, names)
	if err != nil {
		return nil, err
	}
	h.Features = b.features
	m := &model.Model{Header: h, Ensemble: model.Ensemble[model.Tree]{Kind: model.Boosted{Start: e.start, Link: e.link}}}
	if m.Trees, err = b.buildAll(); err != nil {
		return nil, err
	}
	if usual := m.UsualAnswer(); !h.IsRegression() {
		h.Report.Commonest = max(0, slices.Index(usual, slices.Max(usual)))
	}
	return m, nil
}

func read(file []byte, names Names) (*ensemble, error) {
	switch {
	case bytes.HasPrefix(file, []byte("tree\n")), bytes.HasPrefix(file, []byte("tree\r")):
		if names.Missing != nil || names.Rounds != nil {
			return nil, errors.New(`the options "missing" and "rounds" are for XGBoost, and LightGBM's file says both; leave them out`)
		}
		return readLightGBM(string(file))
	case bytes.HasPrefix(file, []byte("{L")):
		text, err := ubjsonToJSON(file)
		if err != nil {
			return nil, err
		}
		return readXGBoost(text, names)
	case bytes.HasPrefix(file, []byte("binf")):
		return nil, errors.New(`this is XGBoost's old binary format; save the model again with save_model("model.json")`)
	case bytes.HasPrefix(file, []byte("{")):
		return readXGBoost(file, names)
	case model.IsStored(file):
		return nil, errors.New("this is already a model of ours; pass it to tree_save")
	}
	return nil, fmt.Errorf("%s is not what LightGBM's or XGBoost's save_model writes; pass the file's content, such as readfile('model.txt') in a shell",
		value.Describe(value.TextBytes(file[:min(len(file), 200)])))
}

func damaged(format string, parts ...any) error {
	return fmt.Errorf("the file is damaged ("+format+"); save the model again", parts...)
}

func cannotScore(what string) error {
	return fmt.Errorf("the model has %s, which cannot be scored here; train it again without that", what)
}

func (e *ensemble) label(names Names) (schema.Feature, error) {
	f := schema.Feature{Name: cmp.Or(names.Label, "label")}
	if e.link == model.Identity || e.link == model.Log {
		if names.Classes != nil {
			return f, errors.New(`option "classes" is for a classifier, and this model predicts a number; leave it out`)
		}
		return f, nil
	}
	classes := max(2, len(e.start))
	f.Kind, f.Categories = schema.Categorical, names.Classes
	for class := 0; names.Classes == nil && class < classes; class++ {
		f.Categories = append(f.Categories, value.Int(int64(class)))
	}
	if len(f.Categories) != classes {
		return f, fmt.Errorf(`option "classes" lists %d, and the model has %d; list them all, in the order of their numbers`, len(f.Categories), classes)
	}
	if !slices.ContainsFunc(f.Categories, func(v value.Value) bool { return !value.IsNumber(v) }) {
		f.Traits = schema.ByNumber
	}
	f.Prepare()
	return f, checkDistinct(f.Categories, "the classes")
}

func checkDistinct(values []value.Value, what string) error {
	var met value.Dictionary
	for i, v := range values {
		if value.IsNull(v) || met.Code(v) != i {
			return fmt.Errorf("%s must all differ, and none be null, but include %s", what, value.Describe(v))
		}
	}
	return nil
}

// setScores makes room for the trees of that many scores.
func (e *ensemble) setScores(scores int) error {
	if isSoftmax := e.link == model.Softmax; scores < 1 || scores > schema.MaxClasses || isSoftmax != (scores > 1) {
		return cannotScore(fmt.Sprint(scores, " outputs"))
	}
	e.start, e.trees = make([]float64, scores), make([][]tree, scores)
	return nil
}

// doubt notes a column whose categories the user must name.
func (e *ensemble) doubt(why string) {
	e.whyUnnamed, e.unnamedColumns = cmp.Or(e.whyUnnamed, why), e.unnamedColumns+1
}

// unknownObjective is for one that has no link of ours.
func unknownObjective(name string) error { return cannotScore("the objective " + suggest.Quote(name)) }

func isSane(x float64) bool { return math.Abs(x) <= model.MostAddend }

// aimAtQuantile notes how the model is to be judged, if the file says.
func (e *ensemble) aimAtQuantile(share string) {
	if x, err := strconv.ParseFloat(strings.Trim(share, "[]"), 64); err == nil && 0 < x && x < 1 {
		e.aim = model.Aim{Loss: "quantile", Quantile: new(value.Round(x, 7))}
	}
}

// aimAtPower is for a model of the logarithm, with the Tweedie loss of some power.
func (e *ensemble) aimAtPower(power string) {
	e.link = model.Log
	if x, _ := strconv.ParseFloat(power, 64); x == 1 {
		e.aim.Loss = "poisson"
	} else if 1 < x && x <= 2 {
		e.aim = model.Aim{Loss: "tweedie", Power: value.Round(x, 7)}
	}
}

// whole is 0 for a text that is no whole number.
func whole(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// setShareAsClasses is for an objective whose labels may lie between 0 and 1.
func (e *ensemble) setShareAsClasses() {
	e.link = model.Logit
	e.warnings = append(e.warnings, "The model predicts a share, so it has two classes here. The library's number is the probability of the later one.")
}

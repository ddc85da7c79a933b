// Package report writes the page of tree_report.
//
// judge.go reads the rows and keeps only sums of them. A file for each part of
// the page turns those into words and charts, and page.html lays them out.
package report

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Request is a model to report on, and the rows to judge it by.
type Request struct {
	Model   *model.Model
	Compact *predict.Model
	// Read shows the source from its start, each time that it is called.
	Read func(func(stream.Source) error) error

	Name, Table string // of the model and the source, where they have one
	Title       string
	Class       value.Value
	Folds       *int // nil to cross-validate only on the training rows
}

// A page is all that the template shows. A part that does not apply is nil.
type page struct {
	Title    string
	Opening  opening
	Features features
	Forecast *forecast
	Tree     *tree
	Card     *card
	Ranking  *ranking
	Classes  *classes
	Numbers  *numbers
	Changes  *changes
	Warnings []string
	Training string // a statement

	Style  template.CSS
	Script template.JS
}

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string

	layout = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(markup)) })
)

// HTML judges the model, and writes the page.
func HTML(ctx context.Context, r Request) (string, error) {
	j, err := judge(ctx, &r)
	if err != nil {
		return "", err
	}
	return work.Supervise(ctx, func(ctx context.Context) (string, error) {
		p, err := j.page(ctx)
		if err != nil {
			return "", err
		}
		var out strings.Builder
		err = layout().Execute(&out, p)
		return out.String(), err
	})
}

func (j *judgement) page(ctx context.Context) (p page, err error) {
	p = page{
		Title:    sqltext.Visible(cmp.Or(j.Title, "Predicting "+j.Model.Label.Name)),
		Forecast: j.forecast(), Changes: j.changesSection(), Training: j.training(), Style: template.CSS(style), Script: template.JS(script),
	}
	for _, warning := range slices.Concat(j.Model.Report.Warnings, j.Warnings) {
		warning = sqltext.Visible(warning)
		if !slices.Contains(p.Warnings, warning) {
			p.Warnings = append(p.Warnings, warning)
		}
	}
	if p.Features, err = j.features(ctx); err != nil {
		return p, err
	}
	if j.Model.IsSingle() && len(j.Model.Trees[0]) > 1 {
		p.Tree = j.tree()
	} else if card := j.Model.Card(); card != nil && card.Terms != nil {
		p.Card = j.card(card)
	}
	if j.Model.IsRegression() {
		p.Numbers = j.numbers()
	} else {
		p.Ranking, p.Classes = j.ranking(), j.classes()
	}
	p.Opening = j.opening(&p)
	return p, nil
}

// training lists the features, as the table may have columns that the model was not shown.
func (j *judgement) training() string {
	if j.Model.IsImported() {
		return ""
	}
	table := "your_table"
	if j.isTraining {
		table = cmp.Or(j.Table, table)
	}
	compact, _ := j.options.MarshalJSON() // options that were read can be written
	var indented bytes.Buffer
	json.Indent(&indented, compact, "", "")
	options := strings.NewReplacer(",\n", ", ", "\n", "").Replace(indented.String())
	return fmt.Sprintf("SELECT tree_train(%s, %s, %s, %s);", sqltext.String(cmp.Or(j.Name, "model")), sqltext.String(table),
		sqltext.String(j.Model.Label.Name), sqltext.String(options))
}

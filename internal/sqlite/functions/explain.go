package functions

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/explain"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/row"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func treeExplain(p *predictor, _ []value.Value) (value.Value, error) {
	if p.IsSingle() {
		return p.explainPath()
	} else if card := p.held.Full.Card(); card != nil {
		return p.explainLines(card)
	}
	return p.explainContributions()
}

// explainLines lists the lines that the row meets, the strongest first.
func (p *predictor) explainLines(card *model.Card) (value.Value, error) {
	type reason struct {
		Feature   string      `json:"feature"` // the first, if the line has two
		Value     value.Value `json:"value"`
		Line      string      `json:"line"`
		Condition string      `json:"condition"`
		Points    float64     `json:"points"`
	}
	met := card.Met(p.encoded)
	e := struct {
		Prediction value.Value `json:"prediction"`
		Confidence value.Value `json:"confidence"`
		Start      float64     `json:"start"`
		Total      float64     `json:"total"`
		Lines      []reason    `json:"lines"`
	}{Prediction: p.vote.Value(), Start: card.Start, Total: card.Total(met), Lines: []reason{}}
	if !p.IsRegression() {
		e.Confidence = value.Float(p.vote.Share(p.vote.Class()))
	}
	slices.SortStableFunc(met, func(a, b model.Line) int { return cmp.Compare(math.Abs(b.Score), math.Abs(a.Score)) })
	for _, line := range met {
		if line.Score == 0 && slices.ContainsFunc(card.Terms, func(t model.Term) bool { return t[0].Tree == line.Tree && t.IsPair() }) {
			continue // a rule of two columns that does not hold is no reason
		}
		m, column := p.held.Full, p.ColumnName(line.Region[0].Feature)
		e.Lines = append(e.Lines, reason{column, p.valueOf(column), show.ForSQL.Sentence(m, line), sqlgen.Rule(m, line.Region), line.Points})
	}
	return jsonResult(e)
}

func (p *predictor) explainPath() (value.Value, error) {
	type test struct {
		Feature   string      `json:"feature"`
		Value     value.Value `json:"value"`
		Condition string      `json:"condition"`
		Derived   string      `json:"derived,omitempty"` // the condition in words
	}
	var e struct {
		Prediction value.Value `json:"prediction"`
		Confidence value.Value `json:"confidence"`
		Support    value.Value `json:"support"`
		Rule       string      `json:"rule"`
		Path       []test      `json:"path"`
		StoppedAt  string      `json:"stopped_at,omitempty"`
	}
	t := p.held.Full.Trees[0]
	var region model.Region
	e.Path = []test{}
	for _, node := range t.Path(p.vote.Node()) {
		feature := int(t[t[node].Parent].Feature)
		step := test{Feature: p.ColumnName(feature), Value: p.valueOf(p.ColumnName(feature)), Condition: sqlgen.Branch(p.held.Full, t, node)}
		if p.Features[feature].Derivation != nil {
			step.Derived = show.BranchText(p.held.Full, t, node, math.MaxInt)
		}
		e.Path = append(e.Path, step)
		region = region.Narrow(t, node)
	}
	reached := &t[p.vote.Node()]
	e.Prediction, e.Confidence, e.Support = p.vote.Value(), value.Float(p.Confidence(reached)), value.Float(reached.Support)
	e.Rule = sqlgen.Rule(p.held.Full, region)
	if !reached.IsLeaf() {
		e.StoppedAt = p.ColumnName(int(reached.Feature))
	}
	return jsonResult(e)
}

// explainContributions is for the class that is predicted.
func (p *predictor) explainContributions() (result value.Value, err error) {
	type part struct {
		Feature      string      `json:"feature"`
		Value        value.Value `json:"value"`
		Contribution value.Value `json:"contribution"`
	}
	var e struct {
		Prediction    value.Value `json:"prediction"`
		Confidence    value.Value `json:"confidence"`
		Baseline      value.Value `json:"baseline"`
		Contributions []part      `json:"contributions"`
	}
	if p.explainer == nil {
		if p.explainer, err = newExplainer(p.session, p.held.Full); err != nil {
			return result, err
		}
	}
	reason := &explain.Reason{Row: slices.Clone(p.encoded), Class: model.None}
	if !p.IsRegression() {
		reason.Class, e.Confidence = p.vote.Class(), value.Float(p.vote.Share(p.vote.Class()))
	}
	if err := p.session.explain(p.explainer, []*explain.Reason{reason}); err != nil {
		return result, err
	}
	e.Prediction, e.Baseline = p.vote.Value(), value.Float(p.explainer.Baseline(reason.Class))
	for i, name := range p.Contributors() {
		e.Contributions = append(e.Contributions, part{name, p.valueOf(name), value.Float(reason.Contributions[i])})
	}
	slices.SortStableFunc(e.Contributions, func(a, b part) int {
		return cmp.Compare(math.Abs(b.Contribution.Float()), math.Abs(a.Contribution.Float()))
	})
	return jsonResult(e)
}

// valueOf is what the last row gave for a column.
func (p *predictor) valueOf(column string) value.Value {
	if i := p.names.IndexOfFeature(column); i >= 0 && p.fields[i].Form != row.Nested {
		return p.fields[i].Value
	}
	return value.Value{}
}

func treeDependence(s *session, m *predict.Model, args []value.Value) (host.Rows, error) {
	name, err := textArg(args[1], "the feature's name")
	if err != nil {
		return nil, err
	}
	feature, featureErr := m.FindFeature(name)
	class, classErr := m.OneClass(args[2])
	if err := cmp.Or(featureErr, classErr); err != nil {
		return nil, err
	}
	limits := budget.MachineLimits()
	rows, err := withSourceFor(s, m.Header, args[0], func(src *source) (*explain.Background, error) { return explain.ReadBackground(m, src, feature, limits) })
	if err != nil {
		return nil, err
	}
	points, err := work.Supervise(s.context(), func(ctx context.Context) ([]explain.Point, error) {
		return rows.Dependence(ctx, limits.Threads, feature)
	})
	return host.List(len(points), func(i int) []value.Value {
		return []value.Value{points[i].Value, value.Float(points[i].Support), value.Float(points[i].Answers[max(0, class)])}
	}), err
}

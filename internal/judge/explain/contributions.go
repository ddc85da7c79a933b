// Package explain says what a model makes of each feature: Shapley values for a row, and partial dependence.
package explain

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// An Explainer shares a model's answers out among its features. What it shares
// is a class's probability or the number, or for boosting the sum before the link.
// It is for one goroutine.
type Explainer struct {
	model       *model.Model
	quadratures []quadrature // of each tree
	walkRows    int          // how many rows one walk may take
	baselines   map[int]float64
}

// NewExplainer passes over the model's nodes once.
func NewExplainer(m *model.Model) *Explainer {
	const mostRows, mostNumbers = 64, 1 << 20
	e := &Explainer{model: m, walkRows: mostRows, baselines: map[int]float64{}}
	byPoints := map[int]quadrature{}
	for _, t := range m.Trees {
		features := 1
		for _, region := range t.Regions() {
			features = max(features, len(region))
		}
		points := (features + 1) / 2
		if _, found := byPoints[points]; !found {
			byPoints[points] = gaussLegendre(points)
		}
		e.quadratures = append(e.quadratures, byPoints[points])
		e.walkRows = max(1, min(e.walkRows, mostNumbers/points/(1+slices.Max(t.Depths()))))
	}
	return e
}

// A term is the trees that add up to what is explained, and what each node adds.
type term struct {
	model.Addends
	answer func(*model.Node) float64
}

func (e *Explainer) term(class int) term {
	m := e.model
	t := term{Addends: m.Kind.Addends(len(m.Trees), class)}
	t.answer = func(n *model.Node) float64 { return t.Factor * n.Share(class) }
	if m.Kind.HasValues(m.Header) {
		t.answer = func(n *model.Node) float64 { return t.Factor * n.Value }
	}
	return t
}

// Baseline is the answer when no feature is known. The class of a regression is model.None.
// That of a forecast is 0, as the contribution of the series' past holds all that its columns do not.
func (e *Explainer) Baseline(class int) float64 {
	if e.model.Forecast != nil {
		return 0
	}
	return e.baselineOfTrees(class)
}

func (e *Explainer) baselineOfTrees(class int) float64 {
	if baseline, found := e.baselines[class]; found {
		return baseline
	}
	term := e.term(class)
	baseline := term.Start
	for i := term.First; i < len(e.model.Trees); i += term.Stride {
		t := e.model.Trees[i]
		reach := make([]float64, len(t))
		reach[0] = 1
		for node := range t {
			if t[node].IsLeaf() {
				baseline += reach[node] * term.answer(&t[node])
			}
			support := branchSupport(t, node)
			for child := range t.Children(node) {
				reach[child] = reach[node] * (t[child].Support / support)
			}
		}
	}
	e.baselines[class] = baseline
	return baseline
}

// A Reason is a row to explain, and then the explanation.
type Reason struct {
	Row           []float64 // encoded; Explain may change it
	Class         int
	Contributions []float64 // of each of the model's Contributors. A column's include what is derived from it.
}

// Explain sets the contributions of each reason.
func (e *Explainer) Explain(ctx context.Context, threads int, reasons []*Reason) error {
	reasons = slices.Clone(reasons)
	slices.SortStableFunc(reasons, func(a, b *Reason) int { return a.Class - b.Class })
	var groups [][]*Reason
	size := min(e.walkRows, (len(reasons)+threads-1)/threads)
	for start, end := 0, 1; end <= len(reasons); end++ {
		if end == len(reasons) || end-start == size || reasons[end].Class != reasons[start].Class {
			groups, start = append(groups, reasons[start:end]), end
		}
	}
	err := work.Each(ctx, threads, len(groups), func(_, i int) error { return e.explainAlike(ctx, groups[i]) })
	for i := 0; err == nil && e.model.Forecast != nil && i < len(reasons); i++ {
		e.addPast(reasons[i])
	}
	return err
}

// addPast puts the trees' contributions in the label's units, and gives the rest of the prediction to the series' past.
func (e *Explainer) addPast(r *Reason) {
	f := e.model.Forecast
	prediction := f.Number(r.Row, e.baselineOfTrees(model.None)+info.Total(r.Contributions))
	for i := range r.Contributions {
		r.Contributions[i] = r.Contributions[i]*r.Row[f.Feature(series.Scale)] + 0 // which makes 0 of −0
	}
	r.Contributions = append(r.Contributions, prediction-info.Total(r.Contributions))
}

// explainAlike is for reasons of one class.
func (e *Explainer) explainAlike(ctx context.Context, reasons []*Reason) error {
	var rows, contributions [][]float64
	features := ints.UpTo(len(e.model.Features))
	for _, r := range reasons {
		e.model.Kind.ReadUnknowns(e.model.Header, features, r.Row)
		r.Contributions = make([]float64, len(r.Row))
		rows, contributions = append(rows, r.Row), append(contributions, r.Contributions)
	}
	w, term := newWalk(ctx, rows, contributions), e.term(reasons[0].Class)
	for i := term.First; i < len(e.model.Trees) && ctx.Err() == nil; i += term.Stride {
		w.add(e.model.Trees[i], e.quadratures[i], term.answer)
	}
	for _, r := range reasons {
		r.Contributions = e.model.ByColumn(r.Contributions)
	}
	return ctx.Err()
}

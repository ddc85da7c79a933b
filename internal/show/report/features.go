package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/explain"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/picture"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// features is what matters most, and how the answer moves with it.
type features struct {
	Importance []bar
	Others     int // the features that are not listed
	Dependence []figure
	Sample     string // says so if not all rows were used
}

const mostListed, mostFollowed, mostBars = 10, 6, 8

// byImportance lists the features that the model tests, the most important first.
func (j *judgement) byImportance() (order []int, importance []float64) {
	order, importance = slices.Clone(j.Compact.Tested), j.Model.Importance()
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(importance[b], importance[a]) })
	return order, importance
}

// An effect is how one answer moves with a feature.
type effect struct {
	feature *schema.Feature
	class   int // or 0 for the number
	points  []explain.Point
}

func (j *judgement) features(ctx context.Context) (f features, err error) {
	order, importance := j.byImportance()
	for _, feature := range order[:min(len(order), mostListed)] {
		name := sqltext.Visible(j.Model.Features[feature].Name)
		f.Importance = append(f.Importance, bar{name, show.FinePercent(importance[feature]), length(importance[feature] / importance[order[0]])})
	}
	f.Others = len(j.Model.Features) - len(f.Importance)
	if j.sample.Len() < j.sampled {
		f.Sample = rows(float64(j.sample.Len()))
	}

	// The charts share a scale, so that a larger effect looks larger.
	var effects []effect
	low, high := math.Inf(1), math.Inf(-1)
	for _, feature := range order[:min(len(order), mostFollowed)] {
		e := effect{feature: &j.Model.Features[feature], class: j.class}
		if e.points, err = j.sample.Dependence(ctx, budget.MachineLimits().Threads, feature); err != nil {
			return f, err
		}
		if e.class == model.None {
			e.class = e.mostMoved()
		}
		least, most := e.span(e.class)
		effects, low, high = append(effects, e), min(low, least), max(high, most)
	}
	for _, e := range effects {
		f.Dependence = append(f.Dependence, j.drawEffect(e, low, high))
	}
	return f, nil
}

func (e *effect) span(class int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range e.points {
		low, high = min(low, p.Answers[class]), max(high, p.Answers[class])
	}
	return low, high
}

func (e *effect) mostMoved() (class int) {
	widest := 0.0
	for i := range e.points[0].Answers {
		if low, high := e.span(i); high-low > widest {
			class, widest = i, high-low
		}
	}
	return class
}

func (j *judgement) drawEffect(e effect, low, high float64) figure {
	f := figure{Title: sqltext.Visible(e.feature.Name)}
	room, factor := (high/2-low/2)/6, 1.0
	y := picture.Scale{Title: "predicted " + sqltext.Visible(j.Model.Label.Name), Low: low - room, High: high + room}
	spell := func(x float64) string { return briefBeside(x, high-low) }
	if !j.Model.IsRegression() {
		y = picture.Scale{Title: "chance of " + className(&j.Model.Label, e.class), High: 100 * min(1, 1.1*high), Unit: "%"}
		spell, factor = show.FinePercent, 100
	}
	const fewValues = 3
	if e.feature.Kind == schema.Categorical || len(e.points) <= fewValues {
		f.Caption = y.Title
		if len(e.points) > mostBars {
			f.Caption += fmt.Sprintf(", for the %d commonest values", mostBars)
		}
		for _, p := range e.commonest() {
			x, base := p.Answers[e.class], min(0, low-room)
			if !j.Model.IsRegression() {
				base = 0
			}
			f.Bars = append(f.Bars, bar{word(p.Value), spell(x), length((x/2 - base/2) / (high/2 - base/2))})
		}
		return f
	}
	var line []picture.Point
	for _, p := range e.points {
		if value.IsNull(p.Value) {
			f.Caption = "Where it is blank: " + spell(p.Answers[e.class]) + "."
		} else {
			line = append(line, picture.Point{X: p.Encoded, Y: factor * p.Answers[e.class]})
		}
	}
	chart := picture.NewChart(y.Title+" by "+f.Title, picture.Scale{Title: f.Title, Low: line[0].X, High: line[len(line)-1].X, Kind: e.feature.Kind}, y)
	chart.Line(line)
	f.Chart = svg(chart)
	return f
}

// commonest is the values that get a bar. Categories have no order, so the highest answer comes first.
func (e *effect) commonest() []explain.Point {
	points := slices.Clone(e.points)
	if e.feature.Kind == schema.Categorical {
		slices.SortStableFunc(points, func(a, b explain.Point) int { return cmp.Compare(b.Support, a.Support) })
		points = points[:min(len(points), mostBars)]
		slices.SortStableFunc(points, func(a, b explain.Point) int { return cmp.Compare(b.Answers[e.class], a.Answers[e.class]) })
	}
	return points
}

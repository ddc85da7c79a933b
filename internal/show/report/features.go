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
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/picture"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// features is what matters most, and how the answer moves with it.
type features struct {
	Importance []bar
	Others     int // the features that are not listed
	Dependence []figure
	IsForecast bool   // the model is a forecast, whose trees only add to each series' past
	Sample     string // says so if not all rows were used
}

const mostListed, mostFollowed, mostBars = 10, 6, 8

// byImportance lists the plain columns that the model tests, the most important first.
func (j *judgement) byImportance() (order []int, importance []float64) {
	order, importance = j.Compact.TestedColumns(), j.Model.ByColumn(j.Model.Importance())
	if j.Model.Forecast != nil { // which reads its time and its keys, whether or not the trees test them
		order = slices.DeleteFunc(order, func(column int) bool { return importance[column] == 0 })
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(importance[b], importance[a]) })
	return order, importance
}

// followed lists the features whose effect can be drawn, the most important first. The parts
// of a date and the words of a text stand for themselves. A statistic stands for its column.
func (j *judgement) followed() []int {
	m, importance := j.Model, j.Model.Importance()
	var order []int
	for _, feature := range j.Compact.Tested {
		if slices.Contains(m.Forecast.Needs(), feature) { // the series are drawn in a section of their own
			continue
		}
		if _, isLookup := derive.FormOf(&m.Features[feature]).(derive.Lookup); isLookup {
			importance[m.ColumnOf(feature)] += importance[feature]
			feature = m.ColumnOf(feature)
		}
		if derive.IsExpression(&m.Features[feature]) && !slices.Contains(order, feature) && !j.isOvershadowed(feature) && !m.Features[feature].NamesPeople() {
			order = append(order, feature)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(importance[b], importance[a]) })
	return order[:min(len(order), mostFollowed)]
}

// isOvershadowed reports whether a feature is a word of a text that is also tested as a whole: as
// a category, or by statistics or scores. The word's own effect would be a small part of what it does.
func (j *judgement) isOvershadowed(feature int) bool {
	m := j.Model
	isWord := func(feature int) bool {
		form := derive.FormOf(&m.Features[feature])
		_, isContains := form.(derive.Contains)
		_, isLength := form.(derive.Length)
		return isContains || isLength
	}
	return isWord(feature) && slices.ContainsFunc(j.Compact.Tested, func(other int) bool { return m.ColumnOf(other) == m.ColumnOf(feature) && !isWord(other) })
}

// An effect is how one answer moves with a feature.
type effect struct {
	feature *schema.Feature
	class   int // or 0 for the number
	points  []explain.Point
	isTrend bool // of a date, apart from its parts
}

func (j *judgement) features(ctx context.Context) (f features, err error) {
	order, importance := j.byImportance()
	for _, feature := range order[:min(len(order), mostListed)] {
		name := sqltext.Visible(j.Model.Features[feature].Name)
		f.Importance = append(f.Importance, bar{name, percent(importance[feature]), length(importance[feature] / importance[order[0]])})
	}
	f.IsForecast = j.Model.Forecast != nil
	f.Others = len(j.Model.Columns()) - len(f.Importance)
	if j.sample.Len() < j.sampled {
		f.Sample = rows(float64(j.sample.Len()))
	}

	// The charts share a scale, so that a larger effect looks larger.
	var effects []effect
	low, high := math.Inf(1), math.Inf(-1)
	for _, feature := range j.followed() {
		e := effect{feature: &j.Model.Features[feature], class: j.class}
		dependence := j.sample.Dependence
		if e.feature.Kind == schema.Date && slices.ContainsFunc(j.Compact.Tested, func(other int) bool { return other != feature && j.Model.ColumnOf(other) == feature }) {
			dependence, e.isTrend = j.sample.Trend, true
		}
		if e.points, err = dependence(ctx, budget.MachineLimits().Threads, feature); err != nil {
			return f, err
		}
		if e.class == model.None {
			e.class = e.mostMoved()
		}
		least, most := e.span(e.class)
		effects, low, high = append(effects, e), min(low, least), max(high, most)
	}
	for _, e := range effects {
		if drawn := j.drawEffect(e, low, high); len(drawn.Bars) > 1 || drawn.Chart != "" { // as one bar compares nothing
			f.Dependence = append(f.Dependence, drawn)
		}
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
	if e.isTrend {
		f.Caption = "The trend alone, with each row's weekday and other parts of the date left as they are. "
	}
	room, factor := (high/2-low/2)/6, 1.0
	y := picture.Scale{Title: "predicted " + sqltext.Visible(j.Model.Label.Name), Low: low - room, High: high + room}
	spell := func(x float64) string { return briefBeside(x, high-low) }
	if !j.Model.IsRegression() {
		y = picture.Scale{Title: "chance of " + className(&j.Model.Label, e.class), High: 100 * min(1, 1.1*high), Unit: "%"}
		spell, factor = percent, 100
	}
	const fewValues = 3
	if e.feature.Kind == schema.Categorical || len(e.points) <= fewValues {
		f.Caption += y.Title
		if len(e.points) > len(e.commonest()) {
			f.Caption += fmt.Sprintf(", for the %d commonest values", mostBars)
		}
		for _, p := range e.commonest() {
			x, base := p.Answers[e.class], min(0, low-room)
			if !j.Model.IsRegression() {
				base = 0
			}
			f.Bars = append(f.Bars, bar{breakable.Replace(e.name(p)), spell(x), length((x/2 - base/2) / (high/2 - base/2))})
		}
		return f
	}
	var line []picture.Point
	for _, p := range e.points {
		if value.IsNull(p.Value) {
			f.Caption += "Where it is blank: " + spell(p.Answers[e.class]) + "."
		} else {
			line = append(line, picture.Point{X: p.Encoded, Y: factor * p.Answers[e.class]})
		}
	}
	chart := picture.NewChart(y.Title+" by "+f.Title, picture.Scale{Title: f.Title, Low: line[0].X, High: line[len(line)-1].X, Kind: e.feature.Kind, Notation: e.feature.Notation}, y)
	chart.Line(line)
	f.Chart = svg(chart)
	return f
}

func (e *effect) name(p explain.Point) string {
	if e.feature.NegatedName != "" && !value.IsNull(p.Value) {
		return []string{"no", "yes"}[int(p.Encoded)]
	}
	return word(p.Value)
}

// commonest is the values that get a bar. A column's categories have no order, so the highest answer comes first.
func (e *effect) commonest() []explain.Point {
	points := slices.Clone(e.points)
	if e.feature.Kind == schema.Categorical && e.feature.Derivation == nil {
		slices.SortStableFunc(points, func(a, b explain.Point) int { return cmp.Compare(b.Support, a.Support) })
		if len(e.feature.Categories) > private.ManyValues {
			points = slices.DeleteFunc(points, func(p explain.Point) bool { return private.HasContact(p.Value) })
		}
		points = points[:min(len(points), mostBars)]
		slices.SortStableFunc(points, func(a, b explain.Point) int { return cmp.Compare(b.Answers[e.class], a.Answers[e.class]) })
	}
	return points
}

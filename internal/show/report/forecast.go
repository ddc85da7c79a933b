package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/picture"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// forecast is the largest series: their past, the backtest, and what is to come.
type forecast struct {
	Introduction string
	Figures      []figure
}

const mostDrawnSeries = 6

// A track is what the source and the backtest have shown of one series, by its encoded times.
type track struct {
	*series.Series
	actual, predicted map[float64]float64
	rows              map[int][]float64 // by position, if some columns must be known ahead
	folds             map[float64]int
}

// newTracks starts one for each of the largest series that are still running.
func newTracks(f *model.Forecast) (tracks []*track) {
	if f == nil {
		return nil
	}
	order, now := ints.UpTo(len(f.Series)), slices.Index(f.Knots, 1)
	size := func(i int) float64 { return math.Abs(f.Series[i].Levels.At(max(0, now))) }
	order = slices.DeleteFunc(order, func(i int) bool { return !f.Series[i].IsRunning })
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	for _, i := range order[:min(len(order), mostDrawnSeries)] {
		tracks = append(tracks, &track{&f.Series[i], map[float64]float64{}, map[float64]float64{}, map[int][]float64{}, map[float64]int{}})
	}
	return tracks
}

// trackOf returns nil for a row of a series that is not drawn.
func (j *judgement) trackOf(h *model.Header, row []float64) *track {
	key := h.KeyOf(h.Forecast.Find(row))
	for _, t := range j.tracks {
		if slices.EqualFunc(key, j.Model.KeyOf(t.Series), func(a, b value.Value) bool { return value.Compare(a, b) == 0 }) {
			return t
		}
	}
	return nil
}

// follow notes a row of a drawn series. fold is model.None for the answers of the reported model itself.
func (j *judgement) follow(fold int, vote *predict.Vote, o schema.Outcome) {
	h, row := vote.Header(), vote.Row()
	if h.Forecast == nil || len(h.Forecast.Keys) > 0 && h.Forecast.Find(row) == &h.Forecast.New {
		return
	}
	t, time := j.trackOf(h, row), row[h.Forecast.Derivation.Column]
	if t == nil {
		return
	}
	position := int(h.Forecast.Position(time))
	if t.actual[time] = o.Actual; position > 0 {
		t.predicted[time], t.folds[time] = vote.Encoded(), fold
	}
	if fold == model.None && position > -mostDrawnSteps && len(j.Compact.KnownAhead()) > 0 {
		t.rows[position] = slices.Clone(row)
	}
}

const mostDrawnSteps = 2000

func (j *judgement) forecast() *forecast {
	f := j.Model.Forecast
	if f == nil {
		return nil
	}
	horizon := j.horizon()
	section := &forecast{Introduction: fmt.Sprintf("The grey line is what happened. The blue line is the forecast for the next %s, and its band should hold 8 in 10 of the values to come.", f.Span(f.TimeColumn(), horizon))}
	if j.folds > 0 {
		section.Introduction += " The orange line is the backtest: what was forecast for each stretch, from only the times before it."
	} else if slices.ContainsFunc(j.tracks, func(t *track) bool { return len(t.predicted) > 0 }) {
		section.Introduction += " The orange line is what it forecast for these rows."
	}
	if len(f.Series) > len(j.tracks) {
		section.Introduction += fmt.Sprintf(" These are the largest %d of %s series.", len(j.tracks), brief(float64(len(f.Series))))
	}
	if ahead := j.Compact.KnownAhead(); len(ahead) > 0 {
		section.Introduction += fmt.Sprintf(" The forecast needs %s in advance. The picture takes what the rows had a year earlier, or else in their last season.", sqltext.Visible(list(ahead, "and")))
	}
	for i, t := range j.tracks {
		section.Figures = append(section.Figures, j.drawSeries(i, t, horizon))
	}
	return section
}

// horizon is how many steps ahead are drawn: as many as a fold of the backtest has, or the judged rows reach, but at least a season.
func (j *judgement) horizon() int {
	f, longest := j.Model.Forecast, 0
	for _, t := range j.tracks {
		counts := map[int]int{}
		for _, fold := range t.folds {
			counts[fold]++
			longest = max(longest, counts[fold])
		}
	}
	const fewSteps = 4
	return min(mostDrawnSteps, max(fewSteps, f.Season, longest))
}

func (j *judgement) drawSeries(number int, t *track, horizon int) figure {
	f := j.Model.Forecast
	const pastHorizons, fewSteps, manySteps = 3, 24, 120
	start := f.Time(-max(fewSteps, horizon, min(manySteps, pastHorizons*horizon)))
	actual, backtests := []picture.Point{}, map[int][]picture.Point{}
	for _, time := range slices.Sorted(maps.Keys(t.actual)) {
		if time <= start || f.Position(time) > float64(horizon) {
			continue
		}
		actual = append(actual, picture.Point{X: time, Y: t.actual[time]})
		if fold, isPredicted := t.folds[time]; isPredicted {
			backtests[fold] = append(backtests[fold], picture.Point{X: time, Y: t.predicted[time]})
		}
	}
	ahead, lows, highs := j.ahead(t, horizon)
	x, y := picture.Scale{Title: sqltext.Visible(f.TimeColumn().Name), Kind: f.TimeColumn().Kind}, picture.Scale{Title: sqltext.Visible(j.Model.Label.Name)}
	x.Low, x.High, y.Low, y.High = math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, p := range slices.Concat(append(slices.Collect(maps.Values(backtests)), actual, ahead, lows, highs)...) {
		x.Low, x.High, y.Low, y.High = min(x.Low, p.X), max(x.High, p.X), min(y.Low, p.Y), max(y.High, p.Y)
	}
	drawn := figure{Title: j.seriesName(number, t)}
	chart := picture.NewWideChart(y.Title+" of "+drawn.Title, x, y)
	chart.Band(lows, highs)
	chart.Trace(actual, picture.Past)
	for _, fold := range slices.Sorted(maps.Keys(backtests)) {
		chart.Trace(backtests[fold], picture.Backtest)
	}
	chart.Trace(ahead, picture.Future)
	drawn.Chart = svg(chart)
	return drawn
}

// ahead returns a series' forecast, and the ends of its range if the model has one.
func (j *judgement) ahead(t *track, horizon int) (line, lows, highs []picture.Point) {
	f, vote := j.Model.Forecast, j.Compact.NewVote()
	for _, position := range f.Ahead(horizon) {
		row := slices.Repeat([]float64{math.NaN()}, len(j.Model.Features))
		copy(row, j.standInRow(t, position))
		if _, err := j.Compact.MoveTo(row, t.Series, position); err != nil || position > horizon {
			break
		}
		vote.Predict(row)
		line = append(line, picture.Point{X: f.Time(position), Y: vote.Encoded()})
		if j.Model.Ranges != nil {
			lows = append(lows, picture.Point{X: f.Time(position), Y: vote.Quantile(model.LowChance)})
			highs = append(highs, picture.Point{X: f.Time(position), Y: vote.Quantile(model.HighChance)})
		}
	}
	return line, lows, highs
}

// standInRow returns the row whose columns stand in for those that must be known ahead: the source's own, or that of a year or some seasons earlier.
func (j *judgement) standInRow(t *track, position int) []float64 {
	f := j.Model.Forecast
	earlier := []int{position}
	if f.TimeColumn().Kind == schema.Date {
		earlier = append(earlier, int(f.Position(float64(time.UnixMilli(int64(f.Time(position))).UTC().AddDate(-1, 0, 0).UnixMilli()))))
	}
	for _, candidate := range append(earlier, position-(position+f.Season-1)/f.Season*f.Season, t.Last) {
		if row := t.rows[candidate]; row != nil {
			return row
		}
	}
	return nil
}

func (j *judgement) seriesName(number int, t *track) string {
	var words []string
	for i, cell := range j.Model.KeyOf(t.Series) {
		column := &j.Model.Features[j.Model.Forecast.Keys[i]]
		if column.NamesPeople() || private.HasContact(cell) {
			return fmt.Sprint("Series ", number+1)
		} else if cell.Type() != value.TextType {
			words = append(words, sqltext.Visible(column.Name)+" "+word(cell))
		} else {
			words = append(words, sqltext.Visible(cell.String()))
		}
	}
	return cmp.Or(strings.Join(words, " · "), sqltext.Visible(j.Model.Label.Name))
}

// openOnForecast sets the model beside repeating the last season. It reports false if the rows are not all later than what it had seen.
func (j *judgement) openOnForecast(o *opening) bool {
	f, ours, naive := j.Model.Forecast, j.MASE(), j.NaiveMASE()
	if f == nil || !(naive > 0) {
		return false
	}
	repeating := "repeating the last value"
	if f.Season > 1 {
		repeating = "repeating the last " + f.SeasonName(f.TimeColumn(), f.Season)
	}
	gain, relation := 1-ours/naive, "smaller"
	if gain < 0 {
		gain, relation = -gain, "larger"
	}
	o.Verdict = fmt.Sprintf("Its errors are %s %s than those of %s", value.Percent(gain), relation, repeating)
	if len(f.Series) > 1 {
		o.Verdict += ", with each series counted in its own scale"
	}
	o.Verdict += "."
	ours, naive = j.BothMAEs()
	o.Figures = []headline{{value.Percent(gain), relation + " errors than " + repeating}, {brief(ours), "average error, against " + brief(naive)}}
	if j.Model.Ranges != nil {
		o.Figures = append(o.Figures, headline{percent(j.InRange()), "lay in their range, which is meant to hold 80%"})
	}
	return true
}

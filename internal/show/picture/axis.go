package picture

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An axis shows one feature from 0 to 1: numbers on a scale, categories in bands.
type axis struct {
	*schema.Feature
	number    int // of the feature
	title     string
	low, high float64
}

const mostBands = 40

func newAxis(m *model.Model, name string) (*axis, error) {
	number, err := m.FindFeature(name)
	if err != nil {
		return nil, err
	}
	a := &axis{Feature: new(m.Features[number]), number: number, title: shortColumns(m, widestName).of(sqltext.Visible(m.Features[number].Name), widestName), low: math.Inf(1), high: math.Inf(-1)}
	return a, a.checkBands()
}

func (a *axis) checkBands() error {
	if len(a.Categories) > mostBands {
		return fmt.Errorf("%s has over %d categories, which is the most that an axis can show; choose another feature", suggest.Quote(a.Name), mostBands)
	}
	return nil
}

// meet gives a value a band, for a feature whose categories the model has not kept. Its
// rows, which have been encoded, move up if the band comes before theirs.
func (a *axis) meet(v value.Value, rows [][]float64) (code float64, err error) {
	at, isKnown := slices.BinarySearchFunc(a.Categories, v, value.Compare)
	if !isKnown {
		a.Categories = slices.Insert(a.Categories, at, value.Clone(v))
		for _, row := range rows {
			if row[a.number] >= float64(at) {
				row[a.number]++
			}
		}
	}
	return float64(at), a.checkBands()
}

// include stretches the axis to x, as far as differences stay finite.
func (a *axis) include(x float64) {
	x = max(-1e307, min(x, 1e307))
	if x == x {
		a.low, a.high = min(a.low, x), max(a.high, x)
	}
}

// pad leaves that share of room around what has been included.
func (a *axis) pad(share float64) {
	room := share * (a.high - a.low)
	switch {
	case a.Kind == schema.Categorical:
		a.low, a.high = -0.5, float64(max(1, len(a.Categories)))-0.5
		return
	case a.low > a.high:
		a.low, a.high, room = 0, 1, 0
	case room == 0 && a.Kind == schema.Date:
		room = float64(30 * 24 * time.Hour / time.Millisecond)
	case room == 0:
		room = max(1, math.Abs(a.low)/2)
	}
	a.low, a.high = a.low-room, a.high+room
}

func (a *axis) at(x float64) float64 { return max(0, min(1, (x-a.low)/(a.high-a.low))) }

// spans is the stretches of the axis that meet a condition; nil means all of it.
func (a *axis) spans(c *model.Condition) (spans [][2]float64) {
	switch {
	case c == nil:
		return [][2]float64{{0, 1}}
	case c.HasNumbers():
		return [][2]float64{{a.at(c.Low), a.at(c.High)}}
	}
	for i, code := range c.Codes {
		if end := a.at(float64(code) + 0.5); i > 0 && c.Codes[i-1] == code-1 {
			spans[len(spans)-1][1] = end
		} else {
			spans = append(spans, [2]float64{a.at(float64(code) - 0.5), end})
		}
	}
	return spans
}

type tick struct {
	at   float64
	text string
}

// ticks are the categories, or up to about that many round numbers or days.
func (a *axis) ticks(most float64) (ticks []tick) {
	short := shortCategories(a.Feature, widestLabel)
	for code, category := range a.Categories {
		ticks = append(ticks, tick{a.at(float64(code)), short[show.Word(category)]})
	}
	if a.Kind == schema.Categorical {
		return ticks
	}
	if a.Kind == schema.Date {
		return a.dateTicks(most)
	}
	rough := (a.high - a.low) / most
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	if a.IsClock() {
		steps := []float64{1, 5, 15, 30, 60, 120, 180, 360}
		step = steps[min(len(steps)-1, sort.SearchFloat64s(steps, rough))]
	}
	for i := 0.0; i < 10; i++ {
		x := (math.Ceil(a.low/step) + i) * step
		text := value.FormatNumber(value.Round(x, 15) + 0)
		if a.IsClock() {
			text = a.Decode(x).String()
		}
		if x <= a.high && (x >= 0 || !a.IsClock()) {
			ticks = append(ticks, tick{a.at(x), text})
		}
	}
	return ticks
}

package model

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Forecast is the part of a model of time series that comes from their own past. Its features are the model's last.
type Forecast struct {
	*series.Past
	Derivation *schema.Derivation
}

// AddForecast makes a boosted model one of series, whose times are in one of its columns.
func (h *Header) AddForecast(past *series.Past, timeColumn int) {
	h.Features = schema.Derive(h.Features, timeColumn, past)
	h.Forecast = &Forecast{past, h.Features[len(h.Features)-1].Derivation}
}

// Feature returns the number that an output has among the model's features.
func (f *Forecast) Feature(output series.Output) int { return f.Derivation.First + int(output) }

// TimeColumn is the feature that has the times.
func (f *Forecast) TimeColumn() *schema.Feature { return f.Derivation.Plain }

// Needs lists the features that every prediction reads, whatever the trees test. The forecast may be nil.
func (f *Forecast) Needs() []int {
	if f == nil {
		return nil
	}
	return append(f.Derivation.Columns(), ints.UpTo(f.Feature(series.Outputs))[f.Derivation.First:]...)
}

// Number returns the prediction for an encoded row, given the sum of its trees.
func (f *Forecast) Number(row []float64, trees float64) float64 {
	return f.Predict(row[f.Derivation.First:], trees)
}

// KeyOf returns the values that name a series.
func (h *Header) KeyOf(s *series.Series) (key []value.Value) {
	for i, column := range h.Forecast.Keys {
		if key = append(key, value.Value{}); s.Key[i] != series.Null {
			key[i] = h.Features[column].Categories[s.Key[i]]
		}
	}
	return key
}

// Contributors names what a prediction is shared out among: the plain columns, and for a forecast the series' past.
func (h *Header) Contributors() []string {
	if h.Forecast == nil {
		return h.ColumnNames()
	}
	return append(h.ColumnNames(), h.Features[h.Forecast.Feature(series.Expected)].Name)
}

// A SeriesSummary describes a forecast to users.
type SeriesSummary struct {
	Columns []string `json:"columns"`
	Count   int      `json:"count"`
	Running int      `json:"running"`
	Step    string   `json:"step"`
	Seasons []string `json:"seasons"`
}

// summariseSeries is given which features the trees test.
func (h *Header) summariseSeries(isTested []bool) *SeriesSummary {
	f, column := h.Forecast, h.Forecast.TimeColumn()
	s := &SeriesSummary{Columns: []string{}, Count: len(f.Series), Step: f.Span(column, 1), Seasons: []string{}}
	if f.Unit == series.Encoded && column.Kind != schema.Date {
		s.Step = value.FormatNumber(f.Length)
	}
	for _, key := range f.Keys {
		s.Columns = append(s.Columns, h.Features[key].Name)
	}
	for i := range f.Series {
		s.Running += int(value.Bool(f.Series[i].IsRunning).Int())
	}
	if f.Season > 1 {
		s.Seasons = append(s.Seasons, f.SeasonName(column, f.Season))
	}
	for feature := range h.Features {
		isOfTime := isTested[feature] && h.ColumnOf(feature) == f.Derivation.Column
		if isOfTime && derive.FormOf(&h.Features[feature]) == derive.MonthDay && !slices.Contains(s.Seasons, "year") {
			s.Seasons = append(s.Seasons, "year")
		}
	}
	return s
}

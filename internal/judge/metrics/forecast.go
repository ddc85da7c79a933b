package metrics

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// Forecasts sums up a forecast's errors beside those of repeating the last season.
type Forecasts struct {
	weight, ours, naive float64
	hasNewSeries        bool
	// The scaled sums divide each error by its series' mean change from one season to the next. They leave out a series that had none.
	scaledWeight, scaled, scaledNaive float64
}

func (f *Forecasts) add(vote *predict.Vote, o schema.Outcome) {
	// Only a row that is later than its series' past has a last season. An earlier one makes the naive errors NaN.
	change, naive := vote.Output(series.Change), math.Abs(o.Actual-vote.Output(series.LastSeason))
	if change == 0 && math.IsNaN(naive) {
		f.hasNewSeries = true
		return
	}
	f.weight, f.ours, f.naive = f.weight+o.Weight, f.ours+o.Weight*math.Abs(o.Actual-vote.Encoded()), f.naive+o.Weight*naive
	if change > 0 {
		f.scaledWeight += o.Weight
		f.scaled += o.Weight * math.Abs(o.Actual-vote.Encoded()) / change
		f.scaledNaive += o.Weight * naive / change
	}
}

// MASE is the mean absolute scaled error (Hyndman and Koehler, 2006).
func (f *Forecasts) MASE() float64 { return f.scaled / f.scaledWeight }

// NaiveMASE is the MASE of repeating the last season.
func (f *Forecasts) NaiveMASE() float64 { return f.scaledNaive / f.scaledWeight }

// BothMAEs returns the mean absolute errors of the forecast and of repeating the last season, on the series that have one.
func (f *Forecasts) BothMAEs() (ours, naive float64) { return f.ours / f.weight, f.naive / f.weight }

// NaiveMAE is the second of those, or NaN unless it is of all rows.
func (f *Forecasts) NaiveMAE() float64 {
	if f.hasNewSeries {
		return math.NaN()
	}
	return f.naive / f.weight
}

package metrics

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// Forecasts sums up a forecast's errors beside those of repeating the last season.
type Forecasts struct {
	weight, naive float64
	// The scaled sums divide each error by its series' mean change from one season to the next. They leave out a series that had none.
	scaledWeight, scaled, scaledNaive float64
}

func (f *Forecasts) add(vote *predict.Vote, o schema.Outcome) {
	// Only a row that is later than its series' past has a last season. An earlier one makes the naive errors NaN.
	change, naive := vote.Output(series.Change), math.Abs(o.Actual-vote.Output(series.LastSeason))
	if change == 0 && math.IsNaN(naive) { // as in a new series
		return
	}
	f.weight, f.naive = f.weight+o.Weight, f.naive+o.Weight*naive
	if change > 0 {
		f.scaledWeight += o.Weight
		f.scaled += o.Weight * math.Abs(o.Actual-vote.Encoded()) / change
		f.scaledNaive += o.Weight * naive / change
	}
}

// MASE is the mean absolute scaled error (Hyndman and Koehler, 2006).
func (f *Forecasts) MASE() float64 { return f.scaled / f.scaledWeight }

// NaiveMASE is that of repeating the last season, and NaiveMAE its mean absolute error.
func (f *Forecasts) NaiveMASE() float64 { return f.scaledNaive / f.scaledWeight }
func (f *Forecasts) NaiveMAE() float64  { return f.naive / f.weight }

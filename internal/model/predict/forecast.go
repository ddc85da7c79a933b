package predict

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// KnownAhead lists the columns that a forecast's trees test, apart from its time and its series' columns.
func (m *Model) KnownAhead() (columns []int) {
	own := m.Forecast.Derivation.Columns()
	return slices.DeleteFunc(m.TestedColumns(), func(column int) bool { return slices.Contains(own, column) })
}

// MoveTo gives an encoded row a series and the time of a position, which it returns as it is spelled.
func (m *Model) MoveTo(row []float64, s *series.Series, position int) (time value.Value, err error) {
	f, column := m.Forecast, m.Forecast.Derivation.Column
	time = f.Spell(f.TimeColumn(), position)
	if row[column], err = f.TimeColumn().Encode(time); err != nil {
		return time, fmt.Errorf("%s has no time that is %d steps ahead; ask for fewer", suggest.Quote(f.TimeColumn().Name), position)
	}
	for i, key := range f.Keys {
		if row[key] = float64(s.Key[i]); s.Key[i] == series.Null {
			row[key] = math.NaN()
		}
	}
	for _, d := range schema.Derivations(m.Features, m.Tested) {
		if d.Column == column {
			d.Fill(row, &time)
		}
	}
	return time, nil
}

// RefillForecast derives a forecast's features again, once some of a row's columns have changed.
func (m *Model) RefillForecast(row []float64) {
	if m.Forecast != nil {
		m.Forecast.Derivation.Fill(row, nil)
	}
}

// Output returns one of the features that the series' past gives the vote's row, or NaN if the model is no forecast.
func (v *Vote) Output(output series.Output) float64 {
	if v.model.Forecast == nil {
		return math.NaN()
	}
	return v.row[v.model.Forecast.Feature(output)]
}

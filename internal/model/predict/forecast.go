package predict

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Forecast is the prediction and the range of one series at one of the next steps.
type Forecast struct {
	Series                *series.Series
	Time                  value.Value
	Step                  int
	Prediction, Low, High float64
}

// Forecasts returns a function that gives those of the running series, a series at a time, and then io.EOF.
func (m *Model) Forecasts(steps int, coverage float64) (next func() (Forecast, error), err error) {
	const mostSteps = 1_000_000
	switch {
	case m.Forecast == nil:
		return nil, errors.New(`the model is not of time series; train with "series" as well as "time", such as {"time": "day", "series": ["store"]}, which says why if the rows form none`)
	case len(m.KnownAhead()) > 0:
		return nil, fmt.Errorf(`the model tests %s, which must be known ahead; pass a table of the coming rows to tree_score, or train with that in "exclude"`, suggest.List(m.KnownAhead()))
	case steps < 1 || steps > mostSteps:
		return nil, fmt.Errorf("steps must be from 1 to %d, but got %d", mostSteps, steps)
	case !(0 < coverage && coverage < 1):
		return nil, fmt.Errorf("coverage must be a number between 0 and 1, such as 0.95, but got %v", coverage)
	}
	left, positions, step := m.Forecast.Series, m.Forecast.Ahead(steps), 0
	vote, row := m.NewVote(), slices.Repeat([]float64{math.NaN()}, len(m.Features))
	return func() (Forecast, error) {
		for len(left) > 0 && (step == steps || !left[0].IsRunning || !m.Forecast.IsOpen(&left[0], positions[step])) {
			if step++; step >= steps || !left[0].IsRunning {
				left, step = left[1:], 0
			}
		}
		if len(left) == 0 {
			return Forecast{}, io.EOF
		}
		time, err := m.MoveTo(row, &left[0], positions[step])
		step++
		vote.Predict(row)
		return Forecast{&left[0], time, step, vote.Encoded(), vote.Quantile(0.5 - coverage/2), vote.Quantile(0.5 + coverage/2)}, err
	}, nil
}

// KnownAhead lists the columns that a forecast's trees test, apart from its time and its series' columns.
func (m *Model) KnownAhead() (names []string) {
	for _, column := range m.TestedColumns() {
		if !slices.Contains(m.Forecast.Derivation.Columns(), column) {
			names = append(names, m.ColumnName(column))
		}
	}
	return names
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

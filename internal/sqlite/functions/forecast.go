package functions

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// mostSteps bounds the list of a forecast's positions.
const mostSteps = 1_000_000

// forecasts are the rows of tree_forecast, a series at a time.
type forecasts struct {
	*predict.Model
	positions []int
	coverage  float64

	vote         *predict.Vote
	row          []float64
	series, step int         // of the next row
	name         value.Value // of that series
}

func treeForecast(_ *session, m *predict.Model, args []value.Value) (_ host.Rows, err error) {
	if m.Forecast == nil {
		return nil, errors.New(`the model is not of time series; train one with the options "time" and "series", such as {"time": "day", "series": ["store"]}`)
	}
	if ahead := m.KnownAhead(); len(ahead) > 0 {
		var names []string
		for _, column := range ahead {
			names = append(names, m.ColumnName(column))
		}
		return nil, fmt.Errorf(`the model tests %s, which must be known ahead; pass a table of the coming rows to tree_score, or train with that in "exclude"`, suggest.List(names))
	}
	n, _ := value.AsNumber(args[0])
	steps, isWhole := value.Whole(n)
	if !isWhole || steps < 1 || steps > mostSteps {
		return nil, fmt.Errorf("steps must be a whole number from 1 to %d, but got %s", mostSteps, value.Describe(args[0]))
	}
	f := &forecasts{Model: m, positions: m.Forecast.Ahead(int(steps)), coverage: model.HighChance - model.LowChance, vote: m.NewVote()}
	f.row = slices.Repeat([]float64{math.NaN()}, len(m.Features))
	if !value.IsNull(args[1]) {
		f.coverage, err = chanceArg(args[1], "coverage", "0.95")
	}
	return f, err
}

func (f *forecasts) Next() (_ []value.Value, err error) {
	all := f.Forecast.Series
	for f.series < len(all) && (f.step == len(f.positions) || !all[f.series].IsRunning) {
		f.series, f.step = f.series+1, 0
	}
	if f.series == len(all) {
		return nil, io.EOF
	}
	if f.step == 0 {
		f.name = f.nameOf(&all[f.series])
	}
	time, err := f.MoveTo(f.row, &all[f.series], f.positions[f.step])
	if err != nil {
		return nil, err
	}
	f.step++
	f.vote.Predict(f.row)
	low, high := f.vote.Quantile(0.5-f.coverage/2), f.vote.Quantile(0.5+f.coverage/2)
	return []value.Value{f.name, time, integer(f.step), f.vote.Value(), value.Float(low), value.Float(high)}, nil
}

// nameOf is a JSON object of a series' columns, in their order.
func (f *forecasts) nameOf(s *series.Series) value.Value {
	var members [][]byte
	for i, cell := range f.KeyOf(s) {
		member, _ := value.Marshal(map[string]value.Value{f.ColumnName(f.Forecast.Keys[i]): cell}) // values always marshal
		members = append(members, member[1:len(member)-1])
	}
	return value.JSONText(fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))))
}

func (*forecasts) Close() error { return nil }

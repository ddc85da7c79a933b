package functions

import (
	"bytes"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// forecasts are the rows of tree_forecast.
type forecasts struct {
	*predict.Model
	next   func() (predict.Forecast, error)
	series *series.Series // of the last row
	name   value.Value    // of that series
}

func treeForecast(_ *session, m *predict.Model, args []value.Value) (_ host.Rows, err error) {
	n, _ := value.AsNumber(args[0])
	steps, isWhole := value.Whole(n)
	if !isWhole {
		return nil, fmt.Errorf("steps must be a whole number, such as 28, but got %s", value.Describe(args[0]))
	}
	f, coverage := &forecasts{Model: m}, model.HighChance-model.LowChance
	if !value.IsNull(args[1]) {
		if coverage, err = chanceArg(args[1], "coverage", "0.95"); err != nil {
			return nil, err
		}
	}
	f.next, err = m.Forecasts(int(steps), coverage)
	return f, err
}

func (f *forecasts) Next() ([]value.Value, error) {
	row, err := f.next()
	if err != nil {
		return nil, err
	}
	if row.Series != f.series {
		f.series, f.name = row.Series, f.nameOf(row.Series)
	}
	return []value.Value{f.name, row.Time, integer(row.Step), value.Float(row.Prediction), value.Float(row.Low), value.Float(row.High)}, nil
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

package onnx_test

import (
	"math"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/export/exporttest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/onnx"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func TestTheGraphAnswersAsPredictionDoes(t *testing.T) {
	exporttest.Each(t, func(t *testing.T, c exporttest.Case) {
		s := load(tabletest.Must(onnx.Model(c.Model, "")))
		for i, row := range c.Rows {
			values := map[string]tensor{"x": numbers(math.NaN()), "at": numbers(math.NaN()), "kind": {texts: []string{string(row[1].Bytes())}}, "code": {texts: []string{string(row[3].Bytes())}}}
			if !value.IsNull(row[0]) {
				values["x"] = numbers(row[0].Float())
			}
			if at, err := time.Parse(time.DateTime, row[2].String()); err == nil {
				values["at"] = numbers(float64(at.UnixMilli()))
			}
			s.run(values)
			got, want := values["prediction"], c.Predictions[i]
			if got.texts != nil && got.texts[0] != want.String() || got.texts == nil && !(math.Abs(got.numbers[0]-want.Float()) < 1e-9) {
				t.Fatalf("%v is predicted as %v; want %v", row, got, want)
			}
			if shares := values["probabilities"].numbers; !c.IsRegression() && !(math.Abs(shares[len(shares)-1]-c.LastShares[i]) < 1e-9) {
				t.Fatalf("%v has the probabilities %v; want the last to be %v", row, shares, c.LastShares[i])
			}
		}
	})
}

package metrics

import (
	"math"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func TestFiguresFollowTheirDefinitions(t *testing.T) {
	tally := NewTally(&model.Header{Scale: 4})
	losses := NewLosses(&model.Header{Scale: 4})
	for _, add := range []func(actual, predicted, weight float64){tally.Add, losses.Add} {
		add(1, 2, 3)
		add(9, 5, 1)
	}
	mean, stddev := MeanAndStddev([]float64{1, 2, 6})
	for name, figure := range map[string]struct{ got, want float64 }{
		"MAE":                        {losses.MAE(), (3*1 + 4) / 4.0},
		"RMSE":                       {losses.RMSE(), math.Sqrt((3*1 + 16) / 4.0)},
		"R²":                         {tally.Score(), 1 - (3*1+16)/(3*4+36.0)},
		"the mean":                   {mean, 3},
		"the standard deviation":     {stddev, math.Sqrt((4 + 1 + 9) / 2.0)},
		"the loss of a rare outcome": {LogLoss(1e-9), 9 * math.Ln10},
		"the loss of a sure mistake": {LogLoss(0), 15 * math.Ln10},
	} {
		if math.Abs(figure.got-figure.want) > 1e-12 {
			t.Errorf("%s is %v, want %v", name, figure.got, figure.want)
		}
	}
}

func TestBalancedAccuracyCountsOnlyTheClassesThatOccur(t *testing.T) {
	e := Evaluation{Classes: make([]value.Value, 3), confusion: map[[2]int]float64{{0, 0}: 9, {0, 2}: 1, {1, 1}: 1, {1, 0}: 1}}
	if got := e.BalancedAccuracy(); math.Abs(got-(0.9+0.5)/2) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

package evaluate_test

import (
	"math"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
)

// The model is always right, and a tenth of the rows have the class 1. Shuffled, a row of class 0
// is wrong one time in ten, and one of class 1 nine times. With nine times the weight on class 1, that is half.
func TestPermutationWeighsTheRows(t *testing.T) {
	for weight, want := range map[float64]float64{1: 0.18, 9: 0.5} {
		source := func() stream.Source {
			return tabletest.Numbers("y x w", 5000, func(i int) []float64 {
				if i%10 == 0 {
					return []float64{1, 1, weight}
				}
				return []float64{0, 0, 1}
			})
		}
		m := predict.Compile(tabletest.Must(learn.Train(t.Context(), source(), "y", options.Options{Weight: "w"})))
		rows := tabletest.Must(evaluate.Load(m, source(), budget.MachineLimits()))
		if got := tabletest.Must(rows.Permutation(t.Context(), 2, tabletest.Must(metrics.FindMetric("", m.Header))))[0].Mean; math.Abs(got-want) > 0.02 {
			t.Errorf("with the weight %v, shuffling loses %v; want %v", weight, got, want)
		}
	}
}

package ranges

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

func TestTheIthOfNNumbersStandsForItsShareOfTheGaps(t *testing.T) {
	sorted := []weighted{{10, 1}, {20, 1}, {40, 1}}
	for chance, want := range map[float64]float64{0.1: 10, 0.25: 10, 0.5: 20, 0.625: 30, 0.9: 40} {
		if got := quantile(sorted, chance); got != want {
			t.Errorf("at %v, got %v; want %v", chance, got, want)
		}
	}
}

// The errors are uniform. In one category those above the prediction are ten times as large.
func TestStepsFindTheNoisyCategoryAndItsSide(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	var answers []evaluate.Answer
	for i := range 4000 {
		row, miss := []float64{random.Float64(), float64(i % 4)}, 2*random.Float64()-1
		if row[1] == 2 && miss > 0 {
			miss *= 10
		}
		answers = append(answers, evaluate.Answer{Outcome: schema.Outcome{Actual: miss, Weight: 1}, Row: row})
	}
	h := &model.Header{Features: []schema.Feature{{Kind: schema.Numeric}, {Kind: schema.Categorical}}}
	h.Ranges = Fit(answers, Settings{Features: h.Features, Testable: []int{0, 1}, Inflation: 1})
	for category, want := range [][2]float64{{-0.8, 0.8}, {-0.8, 0.8}, {-0.8, 8}} {
		row := []float64{0.5, float64(category)}
		low, high := h.Quantile(row, 0, model.LowChance), h.Quantile(row, 0, model.HighChance)
		if math.Abs(low/want[0]-1) > 0.25 || math.Abs(high/want[1]-1) > 0.25 {
			t.Errorf("category %d has %.2f to %.2f; want %v", category, low, high, want)
		}
	}
	if slices.Contains(h.Ranges.Tested(), 0) {
		t.Errorf("a step tests the column of noise: %+v", h.Ranges)
	}
}

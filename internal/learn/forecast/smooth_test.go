package forecast

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 })
}

func TestAMovingAverageKeepsALineAndDropsASeason(t *testing.T) {
	for _, season := range [][]float64{{3, -1, -2}, {5, -5, 1, -1}} {
		var line, values []float64
		for i := range 13 {
			line, values = append(line, 7+2*float64(i)), append(values, 7+2*float64(i)+season[i%len(season)])
		}
		if got := movingAverage(values, len(season)); !near(got, line) {
			t.Errorf("with the season %v, got %v; want %v", season, got, line)
		}
	}
}

func TestSmoothingFollowsItsDefinitions(t *testing.T) {
	gap, ones := math.NaN(), []float64{1, 1, 1, 1}
	level, squares := smoothLevel([]float64{8, 2, gap, 4}, ones, 0.5)
	for name, figure := range map[string]struct{ got, want float64 }{
		"the level":              {level, (8/8.0 + 2/4.0 + 4) / (1/8.0 + 1/4.0 + 1)},
		"its squared errors":     {squares, 6*6 + 0},
		"the slope of a line":    {slope([]float64{1, 4, gap, 10}, 2), 3},
		"the mean change":        {meanChange([]float64{0, 4, gap, 3}, ones, 1), (4/2.0 + 1) / 1.5},
		"the better one's share": {blend([]float64{2, 1}, 2)[1], 0.8},
		"the seasonal change":    {history{first: -4, values: []float64{1, 5, 3, gap, 9}}.seasonalChange(2), (2 + 6) / 2.0},
	} {
		if math.Abs(figure.got-figure.want) > 1e-9 {
			t.Errorf("%s is %v; want %v", name, figure.got, figure.want)
		}
	}
}

func TestOnlyAValueFarBeyondAllOthersIsASpike(t *testing.T) {
	values := slices.Repeat([]float64{10, 12}, 15)
	values[4], values[9] = 17, 1000
	want := slices.Clone(values)
	want[9] = 12
	if got := withoutSpikes(values); !near(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

func TestRegressionFindsTheWeightsOfExactEquations(t *testing.T) {
	random, want := rand.New(rand.NewPCG(0, 0)), [terms]float64{0.3, 0, -0.2, 0, 0.6, 1, 0, 0.1}
	equations := make([]equation, 500)
	for i := range equations {
		for k := range terms {
			equations[i].terms[k] = random.NormFloat64()
			equations[i].miss += want[k] * equations[i].terms[k]
		}
	}
	equations[0].miss = 1e4 // which Huber's loss all but ignores
	got := regress(equations, 1, 500)
	if !slices.EqualFunc(got[:], want[:], func(a, b float64) bool { return math.Abs(a-b) < 0.02 }) {
		t.Errorf("got %.3f; want %v", got, want)
	}
}

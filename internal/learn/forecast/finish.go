package forecast

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/ranges"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// finish makes the model of a forecaster and its trees, which may be nil. The backtest gives its ranges and its scores.
func (f *fitting) finish(ctx context.Context, final *forecaster, m *model.Model, b *backtest) (*model.Model, error) {
	if m == nil {
		leaf := model.Tree{{Parent: model.None, End: 1, Feature: model.None, Support: float64(f.Len())}}
		m = &model.Model{Header: &model.Header{Label: f.Label.Feature, Features: f.Schema().Features}}
		m.Trees, m.Kind = []model.Tree{leaf}, model.Boosted{Start: []float64{0}}
	}
	m.ForgetUntested()
	past, err := f.past(ctx, final)
	if err != nil {
		return nil, err
	}
	names := m.ColumnNames()
	for _, key := range f.keys { // whose values are kept, whether or not the trees test them
		column := slices.Index(names, f.Features[key].Name)
		past.Keys, m.Features[column] = append(past.Keys, column), f.Features[key].Feature
	}
	m.AddForecast(past, slices.Index(names, f.Features[f.timeColumn].Name))
	m.Scale = f.unit
	f.addRanges(m.Header, b)
	f.addScores(m.Header, final, b)
	return m, nil
}

// scaledError returns the error of a trial, in the units that a stored model's ranges have.
func (b *backtest) scaledError(t *trial) float64 {
	return (t.actual - b.predict(t)) / t.spread.At(t.ahead) / series.ErrorFactor(t.pattern, b.isProportional)
}

// addRanges finds how the backtest's errors grow with the steps ahead, and has package ranges describe what is left.
func (f *fitting) addRanges(h *model.Header, b *backtest) {
	// A few stretches as long as the horizon may all have been calm ones, so the ranges are wider where there are few.
	stretches, weights := float64(len(f.tried))*max(1, float64(-f.origin)/float64(f.horizon)), b.seriesWeights()
	growthAt, caution := b.growth(weights), 1+0.25/math.Sqrt(stretches)
	for _, knot := range h.Forecast.Knots {
		h.Forecast.Growth = append(h.Forecast.Growth, caution*growthAt(max(1, knot)))
	}
	const mostAnswers, largeError = 10_000, 4
	var answers []evaluate.Answer
	add := func(miss, pattern, weight float64) { // the pattern stands where the ranges expect a prediction
		answers = append(answers, evaluate.Answer{Outcome: schema.Outcome{Actual: pattern + miss, Weight: weight}, Prediction: pattern})
	}
	cells, bias, total := map[cell]bool{}, 0.0, tiny
	for i := 0; i < len(b.trials); i += 1 + len(b.trials)/mostAnswers {
		t := &b.trials[i]
		miss, weight := b.scaledError(t)/growthAt(t.ahead), weights[t.series]
		cells[t.cell], bias, total = true, bias+weight*max(-largeError, min(miss, largeError)), total+weight
		add(miss, t.pattern, weight)
	}
	// The backtest is one stretch of history. Where it ran high the future may as well run low, so each error also counts with the opposite bias.
	for _, a := range answers {
		add(a.Actual-a.Prediction-2*bias/total, a.Prediction, a.Weight)
	}
	// A few errors of the usual size give a range also to a backtest that has hardly any.
	for _, miss := range [...]float64{0.2, 0.6, 1, 1.5, 2.3} {
		add(miss, 0, 1)
		add(-miss, 0, 1)
	}
	// Forecasts of one row from several origins share most of their error, and so do those of neighbouring rows.
	inflation := 2 * float64(len(answers)) / float64(max(1, len(cells)))
	h.Ranges = ranges.Fit(answers, ranges.Settings{Inflation: inflation, IsNeverNegative: f.isNeverNegative})
}

// seriesWeights says how much each series' errors tell of the others'. Those of one that has collapsed, or has fallen silent, tell little.
func (b *backtest) seriesWeights() map[int]float64 {
	sizes, counts := map[int]float64{}, map[int]float64{}
	for i := range b.trials {
		t := &b.trials[i]
		sizes[t.series], counts[t.series] = sizes[t.series]+min(mostScaledError, math.Abs(b.scaledError(t))), counts[t.series]+1
	}
	sorted := []float64{1} // which is what the spread promises, and decides between two series
	for number, size := range sizes {
		sizes[number] = size / counts[number]
		sorted = append(sorted, sizes[number])
	}
	slices.Sort(sorted)
	const larger, smaller, leastWeight = 2.5, 5, 1e-6
	usual := max(tiny, math.Sqrt(sorted[(len(sorted)-1)/2]*sorted[len(sorted)/2]))
	for number, size := range sizes {
		weight := min(1, larger*usual/size, smaller*size/usual)
		if sizes[number] = max(leastWeight, weight*weight*weight); len(sizes) == 1 {
			sizes[number] = 1
		}
	}
	return sizes
}

// growth returns a function that gives the usual size of the errors some steps ahead, in the series' own spreads.
// Beyond the backtest's horizon it goes on rising slowly, as the trend may turn.
func (b *backtest) growth(weights map[int]float64) func(ahead int) float64 {
	logs, roots, horizon := make([]float64, len(b.trials)), make([]float64, len(b.trials)), 1
	for i := range b.trials {
		t := &b.trials[i]
		logs[i], roots[i] = math.Log(float64(t.ahead)), math.Sqrt(min(mostScaledError, math.Abs(b.scaledError(t))))
		horizon = max(horizon, min(t.ahead, b.horizons[len(b.horizons)-1]))
	}
	var atDoublings []float64
	for ahead, least := 1, 0.0; ahead < 2*horizon; ahead *= 2 {
		const priorWeight = 0.1 // of an error as large as the spread
		sum, total := priorWeight, priorWeight
		for i, root := range roots {
			weight := weights[b.trials[i].series] * nearness(2*logs[i], 2*math.Log(float64(ahead)))
			sum, total = sum+weight*root, total+weight
		}
		least = max(least, sum*sum/(total*total)) // so that no range narrows with the steps
		atDoublings = append(atDoublings, least)
	}
	return func(ahead int) float64 {
		i, last := bits.Len(uint(ahead))-1, len(atDoublings)-1
		if i >= last {
			return atDoublings[last] * math.Sqrt(math.Sqrt(float64(ahead)/float64(int(1)<<last)))
		}
		return atDoublings[i] + (atDoublings[i+1]-atDoublings[i])*(float64(ahead)/float64(int(1)<<i)-1)
	}
}

// addScores sets the model's scores on the training rows, and in the backtest.
func (f *fitting) addScores(h *model.Header, final *forecaster, b *backtest) {
	fitted, outputs := metrics.NewTally(h), make([]float64, series.Outputs)
	for number, history := range f.histories {
		for i, x := range history.values {
			if !isKnown(x) {
				continue
			}
			trees := 0.0
			if final.effects != nil {
				trees = float64(final.effects[number][i])
			}
			h.Forecast.Fill(&h.Forecast.Series[number], history.first+i, outputs)
			fitted.Add(x*f.unit, h.Forecast.Predict(outputs, trees), 1)
		}
	}
	if h.Report.TrainingScore = fitted.Score(); len(b.trials) == 0 {
		return
	}
	heldOut, losses := metrics.NewTally(h), metrics.NewLosses(&model.Header{Scale: f.unit})
	for i := range b.trials {
		actual, prediction := b.trials[i].actual*f.unit, b.predict(&b.trials[i])*f.unit
		heldOut.Add(actual, prediction, 1)
		losses.Add(actual, prediction, 1)
	}
	h.Report.ValidationScore, h.Report.ValidationLoss = new(heldOut.Score()), new(min(losses.RMSE()*losses.RMSE(), math.MaxFloat64))
}

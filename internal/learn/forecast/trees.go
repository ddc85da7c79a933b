package forecast

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/features"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Booster learns a table's label with boosted trees, and returns a model of its plain columns. It holds out whole groups, and uses up the rows.
// The model is nil if the trees do no better than a constant.
type Booster func(ctx context.Context, space *spill.Space, rows *ingest.Result) (*model.Model, error)

// departures returns how far each step of a history lies from its trend and its usual season, in units of its scale.
// If some trees have been fitted already, the trend and the season are those without their effects.
func (s *smoother) departures(h history, effects []float32) []float64 {
	calm := s.withoutEffects(h, effects)
	trend, fine := movingAverage(calm.values, s.window), decompose(calm, seasonWindow(len(s.shared)), s.isProportional)
	season, departures := fine.season(s.shared, []float64{1}), s.unitsOfTrees(h, effects)
	for i, x := range h.values {
		departures[i] = (x - trend[i] - fine.scales[i]*season[series.PhaseOf(h.first+i, len(season))]) / departures[i]
	}
	return departures
}

// boostDepartures learns from a sample of the rows up to a position. It returns nil if the trees have nothing to test.
func (f *fitting) boostDepartures(ctx context.Context, space *spill.Space, s *smoother, last int) (*model.Model, error) {
	const mostRows, fewestRows = 150_000, 20
	isDrawn, drawn := make([]uint8, 0, f.Len()), []cell{}
	for c := range f.cells() {
		takes := c.position <= last && ints.Mix(uint64(c.series), uint64(c.position))%uint64(f.Len()) < mostRows
		if isDrawn = append(isDrawn, uint8(value.Bool(takes).Int())); takes {
			drawn = append(drawn, c)
		}
	}
	if len(drawn) < fewestRows {
		return nil, nil
	}
	labels, weights, err := f.departuresAt(ctx, s, drawn, last)
	if err != nil {
		return nil, err
	}
	rows, err := f.draw(ctx, space, func(first int, times []uint8) { copy(times, isDrawn[first:]) })
	if err != nil {
		return nil, err
	}
	rows.Label.Values.Update(func(first int, cells []float64) { copy(cells, labels[first:]) })
	// Stretches from all over the history are held out. The latest alone might lack the one month that matters.
	const stretches, stretchesInAYear = 60, 26
	stretch := max(1, min(f.steps()/stretches, cmp.Or(f.year/stretchesInAYear, math.MaxInt)))
	rows.Tags[dataset.Group].Update(func(first int, groups []float64) {
		for i := range groups {
			groups[i] = float64(-drawn[first+i].position / stretch)
		}
	})
	if rows.Weights == nil {
		rows.Weights = rows.Label.Values.Map(rows.Label.Values.NewSibling(), func(float64) float64 { return 1 })
	}
	rows.Weights.Update(func(first int, cells []float64) {
		for i := range cells {
			cells[i] *= weights[first+i]
		}
	})
	m, err := f.boost(work.Quietly(ctx), space, rows)
	if errors.Is(err, ingest.ErrNoFeatures) {
		return nil, nil
	}
	return m, err
}

// departuresAt returns the departures of some cells. It also gives them weights, which are lower for a noisier series.
func (f *fitting) departuresAt(ctx context.Context, s *smoother, cells []cell, last int) (labels, weights []float64, err error) {
	rowsOf, variances := make([][]int, len(f.histories)), make([]float64, len(f.histories))
	for row, c := range cells {
		rowsOf[c.series] = append(rowsOf[c.series], row)
	}
	labels, weights = make([]float64, len(cells)), make([]float64, len(cells))
	err = work.Each(ctx, f.space.Threads, len(rowsOf), func(_, number int) error {
		if rowsOf[number] != nil {
			h := f.histories[number].upTo(last)
			departures := s.departures(h, s.effectsOn(number, 0))
			variances[number] = meanOf(departures, func(_ int, x float64) float64 { return x * x })
			for _, row := range rowsOf[number] {
				labels[row] = max(-mostScaledError, min(departures[cells[row].position-h.first], mostScaledError))
			}
		}
		return nil
	})
	const rounding = 1e-20
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(variances)), func(x float64) bool { return x < rounding })
	usual := append(sorted, 1)[len(sorted)/2]
	for row, c := range cells {
		// A series that has never changed says nothing of the others.
		const least = 1e-6
		if weights[row] = max(least, usual/(usual/2+variances[c.series])); variances[c.series] < rounding {
			weights[row] = least
		}
	}
	return labels, weights, err
}

// effectsOf returns the sum of the trees at each step of some series.
func (f *fitting) effectsOf(ctx context.Context, trees *model.Model, numbers []int) ([][]float32, error) {
	effects := make([][]float32, len(f.histories))
	for _, number := range numbers {
		effects[number] = make([]float32, len(f.histories[number].values))
	}
	compact := predict.Compile(trees)
	var seriesOf, timeOf spill.Cursor
	for batch := range features.Read(trees.Features, f.ColumnsOf(trees)).Batches(ctx, dataset.WholeRows) {
		var rows []int
		var places []*float32
		first, size := batch.Span()
		for i := range size {
			if number := int(seriesOf.At(f.numbers, first+i)); effects[number] != nil {
				position := int(f.calendar.Position(timeOf.At(&f.Features[f.timeColumn].Values, first+i)))
				rows, places = append(rows, i), append(places, &effects[number][position-f.histories[number].first])
			}
		}
		sums, err := compact.Answers(ctx, f.space.Threads, len(rows), func(i int, x []float64) { batch.Values(rows[i], x) })
		if err != nil {
			return nil, err
		}
		for i, sum := range sums {
			// Of several rows at one time the largest sum counts, so that their order cannot matter.
			if x := float32(sum); cmp.Or(cmp.Compare(x*x, *places[i]**places[i]), cmp.Compare(x, *places[i])) > 0 {
				*places[i] = x
			}
		}
	}
	return effects, nil
}

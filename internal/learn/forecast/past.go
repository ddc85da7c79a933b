package forecast

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// past returns what the model keeps of the series.
func (f *fitting) past(ctx context.Context, final *forecaster) (*series.Past, error) {
	p := &series.Past{
		Calendar: f.calendar, Label: f.Label.Name, Season: f.season, Closed: f.closedPhases(), IsProportional: final.isProportional, IsNeverNegative: f.isNeverNegative,
		Series: make([]series.Series, len(f.histories)),
	}
	// A knot stands for several steps, so that the curve is smooth.
	const mostPastKnots, fewestSteps, horizons = 48, 4, 16
	spacing := max(fewestSteps, (f.steps()+mostPastKnots-1)/mostPastKnots)
	for knot := -(f.steps() - 1 + spacing - 1) / spacing * spacing; knot <= 0; knot += spacing {
		p.Knots = append(p.Knots, knot)
	}
	for knot := 1; knot < 2*max(horizons*f.horizon, 4*f.reach); knot *= 2 {
		p.Knots = append(p.Knots, knot)
	}
	if err := f.space.Memory.Reserve(p.Bytes()); err != nil {
		return nil, err
	}
	err := work.Each(ctx, f.space.Threads, len(p.Series), func(_, number int) error {
		p.Series[number] = f.series(final, number, p.Knots, p.Closed, spacing)
		return nil
	})
	if err != nil {
		return nil, err
	}
	p.New = newSeries(p, final.shared)
	return p, nil
}

func (f *fitting) series(final *forecaster, number int, knots, closed []int, spacing int) series.Series {
	h := f.histories[number]
	o := final.outlook(number, h, f.lookBack())
	adjusted := o.adjusted
	if adjusted.first > h.first {
		adjusted = final.outlook(number, h, len(h.values)).adjusted
	}
	levels, smooth := make([]float64, len(knots)), movingAverage(adjusted.values, spacing)
	for i, knot := range slices.Backward(knots) {
		if knot > h.last() {
			levels[i] = final.levelAt(o, knot-h.last())
		} else if levels[i] = smooth[max(0, knot-h.first)]; !isKnown(levels[i]) { // in a gap
			levels[i] = levels[i+1]
		}
		if final.isProportional {
			levels[i] = max(0, levels[i])
		}
	}
	// A phase that the series has never had repeats its last label.
	latest := slices.Repeat(h.values[len(h.values)-1:], f.season)
	for i, x := range h.values {
		if isKnown(x) {
			latest[series.PhaseOf(h.first+i, f.season)] = x
		}
	}
	s := series.Series{
		Key: h.key, Last: h.last(), IsRunning: f.isRunning(h), Closed: f.ownClosedPhases(h, closed),
		Spread: series.Spread{Noise: o.spread.Noise * f.unit, Drift: o.spread.Drift}, Change: h.seasonalChange(f.season) * f.unit,
		Levels: series.Pack(levels, f.unit), Seasons: series.Pack(o.season, 1), Latest: series.Pack(latest, f.unit),
	}
	if o.baseScale > math.Sqrt(tiny) {
		s.BaseScale = o.baseScale * f.unit
	}
	return s
}

func (h history) longestGap() (longest int) {
	gap := 0
	for _, x := range h.values {
		if gap++; isKnown(x) {
			gap = 0
		}
		longest = max(longest, gap)
	}
	return longest
}

// closedPhases lists those that no row has, although they have come round several times.
func (f *fitting) closedPhases() []int {
	const leastCycles = 3
	if f.steps() < leastCycles*f.season {
		return nil
	}
	isOpen := make([]bool, f.season)
	for _, time := range f.times {
		isOpen[series.PhaseOf(int(f.calendar.Position(time)), f.season)] = true
	}
	return slices.DeleteFunc(ints.UpTo(f.season), func(phase int) bool { return isOpen[phase] })
}

// ownClosedPhases lists the further phases that a long series never had, though it had nearly all others.
func (f *fitting) ownClosedPhases(h history, ofAll []int) (closed []int) {
	const leastCycles, usualShare = 8, 0.8
	rows, total := make([]int, f.season), 0
	for i, x := range h.values {
		if isKnown(x) {
			rows[series.PhaseOf(h.first+i, f.season)]++
			total++
		}
	}
	for phase, count := range rows {
		if count == 0 && !slices.Contains(ofAll, phase) {
			closed = append(closed, phase)
		}
	}
	if cycles := len(h.values) / f.season; cycles < leastCycles || float64(total) < usualShare*float64(cycles*(f.season-len(ofAll)-len(closed))) {
		return nil
	}
	return closed
}

// newSeries is the median of the others. It may turn out like any of them, so its spread has their differences in it.
func newSeries(p *series.Past, season []float64) series.Series {
	numbers := make([]float64, len(p.Series))
	median := func(of func(*series.Series) float64) float64 {
		for i := range p.Series {
			numbers[i] = of(&p.Series[i])
		}
		slices.Sort(numbers)
		return numbers[(len(numbers)-1)/2]/2 + numbers[len(numbers)/2]/2
	}
	levels, now := make([]float64, len(p.Knots)), slices.Index(p.Knots, 1)
	for knot := range levels {
		levels[knot] = median(func(s *series.Series) float64 { return s.Levels.At(knot) })
	}
	distance := func(s *series.Series) float64 { return math.Abs(s.Levels.At(now) - levels[now]) }
	spread := median(func(s *series.Series) float64 { return 2*s.Spread.Noise + 2*distance(s) }) + math.Abs(levels[now])/4
	return series.Series{
		BaseScale: median(func(s *series.Series) float64 { return s.BaseScale }), Spread: series.Spread{Noise: spread},
		Levels: series.Pack(levels, 1), Seasons: series.Pack(season, 1), Latest: series.Pack(make([]float64, p.Season), 1),
	}
}

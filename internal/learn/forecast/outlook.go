package forecast

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// A shape says how the series are taken apart.
type shape struct {
	isProportional bool
	// window is that of the trend from which the trees learn the departures. It is 0 if there are no trees.
	window int
}

// The rates at which levels are smoothed, and the decays of the seasons from one cycle to the next.
var (
	rates  = [...]float64{0.8, 0.4, 0.15, 0.05, 0.015}
	decays = []float64{0.95, 0.7, 0.3}
)

// The terms that a level's forecast is made of: the levels at each rate, and then three slopes, the slowest first.
const (
	firstSlope = len(rates)
	terms      = firstSlope + 3
)

// An outlook is what a series' history says of its future.
type outlook struct {
	adjusted  history // without its season and what the trees explain
	level     float64 // a blend of those at each rate, by how well each has forecast this series
	terms     [terms]float64
	season    []float64
	baseScale float64
	spread    series.Spread
}

// A smoother takes the outlook of any series of one panel.
type smoother struct {
	shape
	horizon int
	shared  []float64 // the season
	// effects has the trees' sum at each step of each series' history. It is nil for a series that they have not been asked about.
	effects [][]float32
}

// unitsOfTrees returns the scale that the trees' sum is multiplied by, at each step of a history. effects are those sums, or nil.
func (s *smoother) unitsOfTrees(h history, effects []float32) []float64 {
	scales := decompose(history{first: h.first, values: withoutSpikes(h.values)}, s.window, s.isProportional).scales
	if effects == nil || !s.isProportional {
		return scales
	}
	// The trend of a stretch with many promotions lies above the level that they multiply.
	factors := make([]float64, len(scales))
	for i, x := range h.values {
		factors[i] = 1 + float64(effects[i]) + 0*x // which is NaN in a gap
	}
	const leastFactor = 0.25
	for i, factor := range movingAverage(factors, s.window) {
		scales[i] /= max(leastFactor, factor)
	}
	return scales
}

// withoutEffects returns a history without its spikes, and without what the trees explain.
func (s *smoother) withoutEffects(h history, effects []float32) history {
	if effects != nil {
		values := s.unitsOfTrees(h, effects)
		for i, x := range h.values {
			values[i] = x - values[i]*float64(effects[i])
		}
		h.values = values
	}
	h.values = withoutSpikes(h.values)
	return h
}

// effectsOn returns the trees' sums for a series from a step of its history on, or nil if there are no trees.
func (s *smoother) effectsOn(number, from int) []float32 {
	if s.effects == nil {
		return nil
	}
	return s.effects[number][from:]
}

// seasonWindow is that of the trend that a season is measured from.
func seasonWindow(season int) int { return max(season, 3) }

// outlook is given a series' history, or the start of it. It looks back at most that many steps.
func (s *smoother) outlook(number int, whole history, steps int) *outlook {
	h, season := whole.latest(steps), len(s.shared)
	effects := s.effectsOn(number, h.first-whole.first)
	d := decompose(s.withoutEffects(h, effects), seasonWindow(season), s.isProportional)
	o := &outlook{adjusted: d.history, season: d.season(s.shared, decays), baseScale: d.baseScale}
	if effects != nil && !s.isProportional { // the trees' sums are in units of the whole series' scale
		o.rescale(s.unitsOfTrees(h, effects)[0], d.scales)
	}
	for i := range d.values {
		d.values[i] -= d.scales[i] * o.season[series.PhaseOf(d.first+i, season)]
	}
	const mostEvidence, evidencePerStep = 15, 0.25
	var misses [firstSlope]float64
	for i, rate := range rates {
		o.terms[i], misses[i] = smoothLevel(d.values, d.scales, rate)
	}
	for i, weight := range blend(misses[:], min(mostEvidence, evidencePerStep*float64(len(d.values)))) {
		o.level += weight * o.terms[i]
	}
	for i := range rates {
		o.terms[i] -= o.level
	}
	for i, halfLife := range [...]int{len(d.values), max(8, 2*season), max(2, season/2)} {
		o.terms[firstSlope+i] = slope(d.values, float64(halfLife))
	}
	o.terms[firstSlope] *= steadiness(d.values)
	// A young series has not yet shown its trend, or how far it strays.
	const youth = 8
	young := max(0, 1-float64(len(d.values))/youth)
	for i := firstSlope; i < terms; i++ {
		o.terms[i] *= 1 - young
	}
	// The spread of a series that has fallen silent would decay to nothing.
	const leastShare = 0.1
	near, usual := meanChange(d.values, d.scales, float64(max(12, 2*season))), meanChange(d.values, d.scales, math.Inf(1))
	o.spread = series.Spread{Noise: max(near, leastShare*usual) + young*math.Abs(o.level)/4, Drift: drift(d.values, d.scales, s.horizon)}
	return o
}

// rescale changes the base scale of a series that is not proportional, and the season with it.
func (o *outlook) rescale(baseScale float64, scales []float64) {
	o.season = slices.Clone(o.season)
	for phase := range o.season {
		o.season[phase] *= o.baseScale / baseScale
	}
	o.baseScale = baseScale
	for i := range scales {
		scales[i] = baseScale
	}
}

// termsAt returns what each term would add to the level, that many steps ahead. Beyond the reach, a slope adds ever less.
func (o *outlook) termsAt(ahead, reach int) [terms]float64 {
	at, steps := o.terms, float64(ahead)
	if ahead > reach {
		steps = float64(reach) * (1 + math.Log(steps/float64(reach)))
	}
	for i := firstSlope; i < terms; i++ {
		at[i] *= steps
	}
	return at
}

package forecast

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// A decomposition is a history as a trend, and what departs from that in units of a scale.
type decomposition struct {
	history
	trend, scales []float64
	baseScale     float64
}

// decompose takes the trend over a window. The scale follows it if the series are proportional.
func decompose(h history, window int, isProportional bool) decomposition {
	d := decomposition{history: h, trend: movingAverage(h.values, window), scales: make([]float64, len(h.values))}
	if isProportional {
		const leastShare = 0.02 // of the mean, which keeps the scale above 0
		d.baseScale = max(tiny, leastShare*meanOf(h.values, func(_ int, x float64) float64 { return math.Abs(x) }))
	} else {
		mean := meanOf(h.values, func(_ int, x float64) float64 { return x })
		d.baseScale = max(tiny, meanOf(h.values, func(_ int, x float64) float64 { return math.Abs(x - mean) }))
	}
	for i, level := range d.trend {
		d.scales[i] = scaleAt(level, d.baseScale, isProportional)
	}
	return d
}

func scaleAt(level, baseScale float64, isProportional bool) float64 {
	if isProportional {
		return baseScale + max(0, level)
	}
	return baseScale
}

// A profile is the mean departure at each phase of the season, in units of the scale.
type profile struct {
	phases []float64
	// miss is the mean size of its errors on the latest cycles, each forecast from those before, and evidence how many those are.
	miss, evidence float64
	// noise is the variance of a phase's mean.
	noise float64
}

// profile gives each cycle that much of the weight of the next.
func (d *decomposition) profile(season int, decay float64) profile {
	const recency = 0.7 // the decay of the errors
	sums, scales := make([]float64, season), make([]float64, season)
	var misses, missScales, evidence, cycles, squaredCycles float64
	phase := series.PhaseOf(d.first, season)
	for i, x := range d.values {
		if (len(d.values)-1-i)%season == season-1 {
			misses, missScales, evidence = misses*recency, missScales*recency, evidence*recency
			cycles, squaredCycles = cycles*decay+1, squaredCycles*decay*decay+1
		}
		if isKnown(x) {
			departure := x - d.trend[i]
			if scales[phase] > 0 {
				misses, missScales, evidence = misses+math.Abs(departure-d.scales[i]*sums[phase]/scales[phase]), missScales+d.scales[i], evidence+1
			}
			sums[phase], scales[phase] = sums[phase]*decay+departure, scales[phase]*decay+d.scales[i]
		}
		if phase++; phase == season {
			phase = 0
		}
	}
	for phase := range sums {
		sums[phase] /= scales[phase] // NaN for a phase that has had no row
	}
	p := profile{phases: sums, miss: tiny + misses/max(missScales, tiny*tiny), evidence: evidence}
	const squarePerSize = math.Pi / 2 // of a normal error
	p.noise = squarePerSize * p.miss * p.miss * squaredCycles / (squaredCycles + cycles*cycles)
	return p
}

// season blends the profiles of several decays, by how well each has done of late. It then draws that towards
// the season that all series share, as far as the difference may be noise (after James and Stein).
func (d *decomposition) season(shared []float64, decays []float64) []float64 {
	const mostEvidence, caution = 60, 0.75
	own, noise := make([]float64, len(shared)), 0.0
	if len(shared) == 1 || 2*len(d.values) < 3*len(shared) {
		return shared
	}
	profiles, misses := make([]profile, len(decays)), make([]float64, len(decays))
	for i, decay := range decays {
		profiles[i] = d.profile(len(shared), decay)
		misses[i] = profiles[i].miss
	}
	if profiles[0].evidence == 0 {
		return shared
	}
	for i, weight := range blend(misses, min(mostEvidence, profiles[0].evidence/2)) {
		for phase, x := range profiles[i].phases {
			own[phase] += weight * x
		}
		noise += weight * profiles[i].noise
	}
	const mostLoading = 3
	mean := meanOf(own, func(_ int, x float64) float64 { return x })
	products := meanOf(own, func(phase int, x float64) float64 { return (x - mean) * shared[phase] })
	loading := max(0, min(products/(tiny+meanOf(shared, func(_ int, x float64) float64 { return x * x })), mostLoading))
	for phase := range own {
		own[phase] -= mean + loading*shared[phase]
	}
	trust := max(0, 1-caution*noise/(tiny+meanOf(own, func(_ int, x float64) float64 { return x * x })))
	for phase := range own {
		own[phase] = loading*shared[phase] + trust*orZero(own[phase])
	}
	return own
}

// sharedSeason is the mean of some series' seasons, in which a steady series counts for more. It is flat for just one series.
func sharedSeason(all []decomposition, season int) []float64 {
	var profiles []profile
	var noises []float64
	for i := range all {
		if p := all[i].profile(season, 1); season > 1 && p.evidence > 0 && p.miss > 2*tiny {
			profiles, noises = append(profiles, p), append(noises, p.noise)
		}
	}
	shared := make([]float64, season)
	if len(all) < 2 || len(profiles) == 0 {
		return shared
	}
	slices.Sort(noises)
	var total, noise float64
	for _, p := range profiles {
		weight, mean := 1/(p.noise+noises[len(noises)/2]), meanOf(p.phases, func(_ int, x float64) float64 { return x })
		for phase, x := range p.phases {
			shared[phase] += weight * orZero(x-mean)
		}
		total, noise = total+weight, noise+weight*weight*p.noise
	}
	trust := max(0, 1-noise/(tiny+meanOf(shared, func(_ int, x float64) float64 { return x * x })))
	for phase := range shared {
		shared[phase] *= trust / total
	}
	return shared
}

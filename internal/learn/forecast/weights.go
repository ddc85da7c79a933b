package forecast

import (
	"math"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// How far to trust the fast and the slow levels, and the slopes, is learnt from trials of all series together.
// A fast level is best for the next step, and a slow one for later steps, so each of a few horizons has its own weights.

// weights are those of the terms, at horizons that ascend from 1.
type weights struct {
	horizons []int
	of       [][terms]float64
}

// usualWeights damp the slowest slope by half, as the theta method does. Few trials cannot move far from them.
var usualWeights = [terms]float64{firstSlope: 0.5}

// A forecaster has all that is learnt from a panel, apart from the trees themselves.
type forecaster struct {
	*smoother
	weights
	isNeverNegative bool
}

// levelAt returns the level that an outlook expects some steps ahead.
func (f *forecaster) levelAt(o *outlook, ahead int) float64 {
	next := min(sort.SearchInts(f.horizons, ahead), len(f.horizons)-1)
	before, share := max(0, next-1), 1.0
	if next > 0 && ahead < f.horizons[next] {
		share = float64(ahead-f.horizons[before]) / float64(f.horizons[next]-f.horizons[before])
	}
	level := o.level
	for i, term := range o.termsAt(ahead, 2*f.horizons[len(f.horizons)-1]) {
		level += term * (f.of[before][i]*(1-share) + f.of[next][i]*share)
	}
	if f.isProportional {
		return max(0, level)
	}
	return level
}

// predict returns the forecast of a trial.
func (f *forecaster) predict(t *trial) float64 {
	level := f.levelAt(t.outlook, t.ahead)
	x := level + scaleAt(level, t.baseScale, f.isProportional)*t.pattern
	if f.isNeverNegative {
		return max(0, x)
	}
	return x
}

// An equation says that some weighted terms should add up to a miss. Both are in units of the series' spread.
type equation struct {
	terms       [terms]float64
	miss, ahead float64
}

// fitWeights is given about how many steps of all series the trials cover.
func fitWeights(trials []trial, isProportional bool, horizon, steps int) (w weights) {
	equations := make([]equation, len(trials))
	for i, t := range trials {
		spread, gain := t.spread.At(t.ahead), 1.0 // gain is what the forecast gains with the level
		if isProportional {
			gain += t.pattern
		}
		e := equation{t.termsAt(t.ahead, math.MaxInt), (t.actual - t.level - scaleAt(t.level, t.baseScale, isProportional)*t.pattern) / spread, math.Log(float64(t.ahead))}
		for k := range e.terms {
			e.terms[k] *= gain / spread
		}
		// An equation with very large terms, as after a series has collapsed, would decide the weights alone.
		const largestTerm = 10
		if size := max(slices.Max(e.terms[:]), -slices.Min(e.terms[:])); size > largestTerm {
			for k := range e.terms {
				e.terms[k] *= largestTerm / size
			}
			e.miss *= largestTerm / size
		}
		equations[i] = e
	}
	for ahead := 1; len(w.horizons) == 0 || w.horizons[len(w.horizons)-1] < horizon; ahead *= 4 {
		ahead = min(ahead, horizon)
		w.horizons, w.of = append(w.horizons, ahead), append(w.of, regress(equations, ahead, float64(steps)/float64(ahead)))
	}
	return w
}

// nearness is how much a trial says of some horizon, given the logarithms of both.
func nearness(logAhead, logHorizon float64) float64 {
	const width = 0.8
	distance := (logAhead - logHorizon) / width
	return info.Exp(-distance * distance / 2)
}

// regress is ridge regression with Huber's loss, on the equations near a horizon. They are worth that many independent ones.
func regress(equations []equation, horizon int, evidence float64) [terms]float64 {
	const rounds, ridge, leastRidge, huber = 4, 3, 1e-3, 0.8
	near, misses, total := make([]float64, len(equations)), make([]float64, len(equations)), 0.0
	for i := range equations {
		near[i] = nearness(equations[i].ahead, math.Log(float64(horizon)))
		total += near[i]
	}
	w := usualWeights
	for round := 0; round < rounds && total > 0; round++ {
		usual := tiny // the mean size of a miss
		for i := range equations {
			misses[i] = equations[i].miss
			for k, term := range equations[i].terms {
				misses[i] -= w[k] * term
			}
			usual += near[i] / total * min(math.Abs(misses[i]), mostScaledError)
		}
		var products [terms][terms]float64
		var targets [terms]float64
		for i := range equations {
			e, weight := &equations[i], near[i]/total*usual/max(math.Abs(misses[i]), huber*usual)
			for a, term := range e.terms {
				targets[a] += weight * term * e.miss
				for b := range a + 1 {
					products[a][b] += weight * term * e.terms[b]
				}
			}
		}
		for a := range terms {
			pull := ridge*usual*usual/evidence + leastRidge*products[a][a] + tiny
			products[a][a], targets[a] = products[a][a]+pull, targets[a]+pull*usualWeights[a]
		}
		solve(&products, &targets, &w)
	}
	return w
}

// mostScaledError is the size, in spreads, from which a miss counts no more.
const mostScaledError = 100

// solve improves w, in products × w = targets, by Gauss–Seidel. Only the lower triangle of the symmetric products is read.
func solve(products *[terms][terms]float64, targets, w *[terms]float64) {
	const sweeps = 300
	for range sweeps {
		for a := range terms {
			left := targets[a]
			for b := range terms {
				left -= products[max(a, b)][min(a, b)] * w[b]
			}
			w[a] += left / products[a][a]
		}
	}
}

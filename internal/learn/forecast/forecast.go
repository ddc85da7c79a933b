// Package forecast is the learner of time series.
//
// Trees cannot leave the range that they saw, so each series gets a level and a season of its own (outlook.go).
// How a level goes on is learnt from trials of all series together (weights.go). Boosted trees then explain what
// departs from the series' own past, by the calendar and the columns that are known ahead (trees.go).
//
// A backtest chooses among a few shapes of this: it fits each to the earlier times, and forecasts
// the later ones from many origins. Its errors also give the ranges. The winner is fitted again to all times.
package forecast

import (
	"cmp"
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/features"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A fitting is one call of Fit.
type fitting struct {
	*Panel
	space *spill.Space
	boost Booster
	// tried are the series that weights are learnt from and backtests are run on: all, or a sample of many.
	tried []int
	// origin is the last position that a backtest may learn from.
	origin int
}

// Fit returns a model without its profile, and without the parts of its report that any model has.
func Fit(ctx context.Context, space *spill.Space, p *Panel, boost Booster) (*model.Model, error) {
	const mostTried = 1000
	f := &fitting{Panel: p, space: space, boost: boost, origin: p.origin()}
	for i := range min(mostTried, len(p.histories)) {
		f.tried = append(f.tried, i*len(p.histories)/min(mostTried, len(p.histories)))
	}
	best, err := f.choose(ctx)
	if err != nil {
		return nil, err
	}
	work.Phase(ctx, "learning from all times")
	final, trees, err := f.fit(ctx, space, best.shape, 0, ints.UpTo(len(p.histories)))
	if err != nil {
		return nil, err
	}
	return f.finish(ctx, final, trees, best)
}

// origin leaves a backtest the last fifth of the times. It leaves a whole year or season, if there is enough before that to learn it from.
func (p *Panel) origin() int {
	const laterShare = 5
	origin := int(p.calendar.Position(p.times[len(p.times)-1-max(1, len(p.times)/laterShare)]))
	for _, cycle := range []int{p.year, p.season} {
		if float64(p.steps()) >= (1+features.LeastCycles)*float64(cycle) {
			origin = min(origin, -cycle)
		}
	}
	return origin
}

// fit learns from the times up to a position. The forecaster can then be asked about some series.
func (f *fitting) fit(ctx context.Context, space *spill.Space, sh shape, last int, asked []int) (_ *forecaster, trees *model.Model, err error) {
	s := &smoother{shape: sh, horizon: f.horizon}
	s.shared = f.sharedSeason(s, last)
	// Large effects, such as a promotion's, blur the trend and the season that the first trees learn from. So they are learnt
	// again without that, unless the series are so many that the blur evens out.
	passes := 1
	if f.KnownAhead() != nil && len(f.tried) == len(f.histories) {
		passes++
	}
	for pass := 0; pass < passes && sh.window > 0; pass++ {
		next, err := f.boostDepartures(ctx, space, s, last)
		if err != nil {
			return nil, nil, err
		} else if next == nil {
			break
		}
		if s.effects, err = f.effectsOf(ctx, next, asked); err != nil {
			return nil, nil, err
		}
		trees, s.shared = next, f.sharedSeason(s, last)
	}
	// The first origins have too little behind them to be like the last.
	steps := f.steps() + last
	skipped, horizon := max(min(2*f.season, steps*2/3), steps/3), max(1, min(f.reach, steps/4))
	trials, err := f.trials(ctx, s, last-steps+max(1, skipped), last, horizon)
	return &forecaster{s, fitWeights(trials, sh.isProportional, horizon, len(f.tried)*max(1, steps-skipped)), f.isNeverNegative}, trees, err
}

func (f *fitting) sharedSeason(s *smoother, last int) []float64 {
	var all []decomposition
	for _, number := range f.tried {
		if h := f.histories[number].upTo(last); len(h.values) > 0 {
			all = append(all, decompose(s.withoutEffects(h, s.effectsOn(number, 0)).latest(f.lookBack()), seasonWindow(f.season), s.isProportional))
		}
	}
	return sharedSeason(all, f.season)
}

// A backtest is how one shape did on the later times.
type backtest struct {
	*forecaster
	trials []trial
}

func (f *fitting) backtest(ctx context.Context, sh shape) (*backtest, error) {
	work.Phase(ctx, "backtesting")
	space := f.space.Sub(f.space.Threads)
	defer space.Close()
	fitted, _, err := f.fit(ctx, space, sh, f.origin, f.tried)
	if err != nil {
		return nil, err
	}
	trials, err := f.trials(ctx, fitted.smoother, f.origin, 0, min(f.reach, -f.origin))
	return &backtest{fitted, trials}, err
}

// loss adds the mean and the root mean square of the errors, each in units of its series' change from one season to
// the next. The mean alone would not care for a rare promotion, and the squares would care for little else.
func (f *fitting) loss(b *backtest) float64 {
	changes := map[int]float64{}
	var sizes, squares float64
	for i := range b.trials {
		t := &b.trials[i]
		if changes[t.series] == 0 {
			changes[t.series] = max(tiny, f.histories[t.series].seasonalChange(f.season))
		}
		size := min(mostScaledError, math.Abs(t.actual-b.predict(t))/changes[t.series])
		sizes, squares = sizes+size/float64(len(b.trials)), squares+size*size/float64(len(b.trials))
	}
	return sizes + math.Sqrt(squares)/2
}

// choose tries the simplest shape first. Each later one must do a little better than the best so far.
func (f *fitting) choose(ctx context.Context) (best *backtest, err error) {
	const better, noWorse, littleWorse = 0.98, 1.02, 1.1
	least := math.Inf(1)
	try := func(sh shape, margin float64) {
		var b *backtest
		if err == nil {
			b, err = f.backtest(ctx, sh)
		}
		if err != nil {
			return
		}
		if loss := f.loss(b); best == nil || loss < margin*least {
			best, least = b, loss
		}
	}
	if try(shape{isProportional: f.isNeverNegative}, better); f.isNeverNegative {
		try(shape{}, better)
	}
	if err != nil {
		return nil, err
	}
	// Against a slow trend the trees can learn the year, and slow columns such as the weather. Against a fast one they see only sudden changes, but clearly.
	slow, fast := max(f.year, f.season), max(f.season, 15)
	if f.year < 2 || slow > f.steps() {
		slow = max(fast, f.steps()/3)
	}
	isProportional := best.isProportional
	switch slowly := (shape{isProportional, slow}); {
	case f.year > f.season && -f.origin < f.year && f.steps() > f.year:
		// The backtest lacks some months, and so cannot see what the trees gain in them. Only plain harm rules them out.
		try(slowly, littleWorse)
	case f.KnownAhead() != nil: // A column may only have begun to vary within the backtest.
		try(slowly, noWorse)
	default:
		try(slowly, better)
	}
	if f.KnownAhead() != nil {
		if fast = f.season * ((fast + f.season - 1) / f.season); fast < slow {
			try(shape{isProportional, fast}, better)
		}
		if f.isNeverNegative && err == nil {
			try(shape{!isProportional, cmp.Or(best.window, slow)}, better)
		}
	}
	return best, err
}

// seasonalChange returns the mean size of the change from one season to the next, or 0 if there is none.
func (h history) seasonalChange(season int) float64 {
	return meanOf(h.values, func(i int, x float64) float64 { return math.Abs(x - h.at(h.first+i-season)) })
}

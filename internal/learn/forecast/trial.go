package forecast

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// A trial is a forecast of one series from an earlier origin, beside what came true.
type trial struct {
	*outlook
	cell
	ahead   int
	actual  float64
	pattern float64 // the season and the trees' sum there
}

// lookBack is how many steps of a history an outlook is taken from.
func (p *Panel) lookBack() int { return max(1100, 12*p.season, min(8*p.reach, 20_000)) }

// trials forecasts the tried series from origins between two positions, as far as some reach or the later of them.
// It takes a sample of all such forecasts, whose size does not grow with the panel.
func (f *fitting) trials(ctx context.Context, s *smoother, firstOrigin, last, reach int) ([]trial, error) {
	const fewOutlooks, mostOutlooks, usualSteps, mostTrials = 100, 3000, 500_000, 24_000
	origins := last - firstOrigin
	outlooks := min(origins*len(f.tried), max(fewOutlooks, min(mostOutlooks, usualSteps/min(f.steps(), f.lookBack()))))
	found := make([][]trial, max(0, outlooks))
	err := work.Each(ctx, f.space.Threads, len(found), func(_, i int) error {
		// The picks go evenly through the origins, and through the series within each.
		pick := (i*origins*len(f.tried) + int(ints.Mix(0, uint64(i))%uint64(origins*len(f.tried)))) / outlooks
		number, origin := f.tried[pick%len(f.tried)], firstOrigin+pick/len(f.tried)
		whole := f.histories[number]
		known := whole.upTo(origin)
		if len(known.values) == 0 || whole.last() <= origin {
			return nil
		}
		o := s.outlook(number, known, f.lookBack())
		o.adjusted.values = nil
		if o.spread.Noise <= leastSpread*math.Abs(o.level) || o.spread.Noise < math.Sqrt(tiny) { // a series that has never changed has no scale for its errors
			return nil
		}
		for position := origin + 1; position <= min(last, origin+reach); position++ {
			// Beyond the usual horizon, ever fewer steps are picked.
			isPicked := ints.Mix(uint64(i), uint64(position))%uint64(outlooks*max(min(reach, f.horizon), position-origin)) < mostTrials
			if actual := whole.at(position); isKnown(actual) && isPicked {
				t := trial{o, cell{number, position}, position - known.last(), actual, o.season[series.PhaseOf(position, f.season)]}
				if s.effects != nil {
					t.pattern += float64(s.effects[number][position-whole.first])
				}
				found[i] = append(found[i], t)
			}
		}
		return nil
	})
	return slices.Concat(found...), err
}

// leastSpread is the least spread, beside the level, that is more than rounding.
const leastSpread = 1e-13

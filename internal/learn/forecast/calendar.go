package forecast

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// distinctNumbers lists the different numbers of a column, ascending.
func distinctNumbers(column *spill.Numbers) []float64 {
	seen := map[float64]bool{}
	for _, cells := range column.All() {
		for i, x := range cells {
			if !math.IsNaN(x) && (i == 0 || x != cells[i-1]) {
				seen[x] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// findCalendar reports false unless some ascending times lie on an even grid. They may leave gaps.
func findCalendar(column *schema.Feature, times []float64) (c series.Calendar, isEven bool) {
	c.Latest = times[len(times)-1]
	if day, areMonths := dayOfMonths(times); areMonths && column.Kind == schema.Date {
		c.Unit, c.Day = series.Months, day
	} else if column.Kind == schema.Numeric && areInDigits(times, 12) {
		c.Unit = series.MonthDigits
	}
	counts := map[float64]int{}
	for i := 1; i < len(times); i++ {
		const digits = 11 // so that 0.3 − 0.2 is 0.1
		counts[value.Round(c.Unit.Count(times[i])-c.Unit.Count(times[i-1]), digits)]++
	}
	gaps := slices.Sorted(maps.Keys(counts))
	commonest := slices.MaxFunc(gaps, func(a, b float64) int { return counts[a] - counts[b] })
	for _, c.Length = range []float64{commonest, gaps[0]} {
		isOff := func(x float64) bool {
			steps := (c.Unit.Count(x) - c.Unit.Count(c.Latest)) / c.Length
			return !(math.Abs(steps-c.Position(x)) <= c.Tolerance() && -steps < series.Farthest/1024)
		}
		if gaps[0] > c.Length/2 && !slices.ContainsFunc(times, isOff) {
			return c, true
		}
	}
	return c, false
}

// dayOfMonths reports whether some dates are one to a month, on the same day or near one end of it. It returns that day.
func dayOfMonths(times []float64) (day int, areMonths bool) {
	const firstWeek, lastWeek, lastDay = 7, 25, 31
	var days []int
	for i, x := range times {
		if i > 0 && series.Months.Count(x) == series.Months.Count(times[i-1]) {
			return 0, false
		}
		days = append(days, time.UnixMilli(int64(x)).UTC().Day())
	}
	switch least, most := slices.Min(days), slices.Max(days); {
	case least == most || most <= firstWeek:
		return least, true
	case least >= lastWeek:
		return min(lastDay, most+1), true
	}
	// Such as the second Friday of each month.
	return days[len(days)-1], slices.Max(days)-slices.Min(days) < firstWeek && len(days) > firstWeek
}

// areInDigits reports whether some numbers are a year, and then two digits from 1 to most.
func areInDigits(times []float64, most float64) bool {
	return !slices.ContainsFunc(times, func(x float64) bool {
		return x != math.Trunc(x) || x < 1800_00 || x > 2200_00 || math.Mod(x, 100) < 1 || math.Mod(x, 100) > most
	})
}

func areWeeksInDigits(column *schema.Feature, times []float64) bool {
	return column.Kind == schema.Numeric && areInDigits(times, 53) && !areInDigits(times, 12)
}

// A rhythm is what the calendar says of a panel, in steps.
type rhythm struct {
	season  int // 1 for none
	year    int // 0 if a year is no cycle of several steps
	horizon int // how far ahead such series are usually forecast
	reach   int // and how far they may be
	// mostLate is how late a series' rows may be, without its having ended.
	mostLate int
}

// rhythmOf is for a history of that many steps. It takes the longest season that has come round twice, and is not too fine to keep.
func rhythmOf(c series.Calendar, column *schema.Feature, steps int) rhythm {
	const hour, week, mostPhases, fewSteps = 3600 * value.Second, 7 * value.Day, 1440, 6
	r, stepsIn := rhythm{season: 1, mostLate: 3}, func(length float64) int { return int(length / c.Length) }
	var cycles []float64
	switch {
	case c.Unit != series.Encoded:
		cycles, r.year, r.horizon = []float64{12}, stepsIn(12), stepsIn(24)
	case column.Kind != schema.Date:
		r.horizon = steps / 10
	case c.Length >= week:
		cycles, r.year, r.horizon = []float64{52 * week}, stepsIn(52*week), stepsIn(26*week)
	case c.Length >= value.Day:
		cycles, r.year, r.horizon = []float64{week}, stepsIn(365*value.Day), stepsIn(13*week)
	default:
		cycles, r.year, r.horizon = []float64{week, value.Day, hour}, stepsIn(365*value.Day), min(mostPhases, stepsIn(week))
		r.reach = stepsIn(13 * week)
		r.mostLate = max(r.mostLate, min(steps/10, stepsIn(3*value.Day)))
	}
	r.horizon = max(fewSteps, r.horizon)
	r.reach = max(r.reach, r.horizon)
	for _, cycle := range slices.Backward(cycles) {
		if n := stepsIn(cycle); math.Mod(cycle, c.Length) == 0 && n <= mostPhases && 2*n <= steps {
			r.season = n
		}
	}
	return r
}

// findSeason is for times that are plain numbers. It returns the lag at which the series' changes repeat best, if they plainly do; or else 1.
func findSeason(histories []history, steps int) int {
	const mostLag, leastCycles, leastCorrelation, deviations, mostCells = 200, 3, 0.2, 4, 200_000
	sums, cells := make([]float64, min(mostLag, steps/leastCycles)+1), 0
	for _, h := range histories {
		var changes []float64
		squares := tiny
		for i := max(1, len(h.values)-mostCells); i < len(h.values) && cells < mostCells; i++ {
			change := orZero(h.values[i] - h.values[i-1])
			changes, squares, cells = append(changes, change), squares+change*change, cells+1
		}
		mean := info.Total(changes) / float64(len(changes))
		for lag := range sums {
			for i := lag; i < len(changes); i++ {
				sums[lag] += (changes[i] - mean) * (changes[i-lag] - mean) / squares * float64(len(changes))
			}
		}
	}
	season, best := 1, max(leastCorrelation, deviations/math.Sqrt(float64(cells)))*sums[0]
	for lag := 2; lag < len(sums)-1; lag++ {
		// A multiple of the season repeats about as well, so a longer lag must do clearly better.
		if isPeak := sums[lag] > max(sums[lag-1], sums[lag+1]); isPeak && sums[lag] > best {
			season, best = lag, 1.2*sums[lag]
		}
	}
	return season
}

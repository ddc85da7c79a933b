package features

import (
	"math"
	"slices"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A tree can cut a trend by the year and then by the month, as well as by the date. It then predicts
// next January by the last one, and a rising series falls on New Year's Day. So the parts that repeat
// with some cycle are only offered if the label was nearer to its level a whole cycle before, than to
// its levels since. The date alone predicts by the latest level, so either way the better guess is taken.

// A cycle is a stretch after which some parts of a date come round again.
type cycle struct {
	parts  []derive.Part
	millis float64
	steps  int // of equal length, which each have a level
	blur   int // the steps on either side of a whole cycle that count as one, so that a week's pattern evens out
	// isShort says that the drift within one cycle only matters beside the spread of single rows.
	// Then a weekday stays that moves sales between the hours, and hardly the day's level.
	isShort bool
}

const meanYear = 365.2425 * value.Day

var cycles = []cycle{
	{[]derive.Part{derive.Time}, value.Day, 24, 0, true},
	{[]derive.Part{derive.Weekday}, 7 * value.Day, 7, 0, true},
	{[]derive.Part{derive.Day}, meanYear / 12, 30, 3, false},
	{[]derive.Part{derive.DayOfYear, derive.Month}, meanYear, 12, 0, false},
}

// partsOfATrend lists those of a date's parts that would stand in for a trend.
func (t *Table) partsOfATrend(column *dataset.Column, parts []derive.Part, facts *dataset.Facts) (withheld []derive.Part) {
	const mostLevels = 1 << 16
	for _, c := range cycles {
		if !slices.ContainsFunc(c.parts, func(part derive.Part) bool { return slices.Contains(parts, part) }) {
			continue
		}
		levels := t.levelsBy(column.WallClock(), facts, mostLevels, c.stepOf)
		if levels != nil && c.drifts(levels) {
			withheld = append(withheld, c.parts...)
		}
	}
	return withheld
}

// stepOf numbers the steps. Months differ in length, so those of the two long cycles follow the calendar.
func (c cycle) stepOf(millis float64) (int64, bool) {
	if c.isShort {
		return int64(math.Floor(millis / c.millis * float64(c.steps))), true
	}
	year, month, day := time.UnixMilli(int64(millis)).UTC().Date()
	months := int64(12*year) + int64(month)
	if c.millis == meanYear {
		return months, true
	}
	return months*int64(c.steps) + int64(min(day, c.steps)-1), true
}

// drifts reports whether the level of a cycle before is a worse guess than those in between, beyond luck.
func (c cycle) drifts(levels []*level) bool {
	const fewPairs = 3
	whole := c.distances(levels, c.steps-c.blur, c.steps+c.blur)
	margin := 1 + math.Sqrt(2*float64(2*c.blur+1)/whole.pairs)
	if whole.pairs < fewPairs { // with just one cycle, its end must plainly lead back to its start
		whole, margin = c.distances(levels, c.steps-c.blur-1, c.steps+c.blur), 0.5
	}
	if whole.pairs == 0 {
		span := levels[len(levels)-1].key - levels[0].key
		return span < int64(c.steps) // later rows would have parts that no row had
	}
	between, within := c.distances(levels, 1, c.steps-1), varianceWithin(levels)
	if between.pairs == 0 {
		return false
	}
	far, near := whole.mean(), between.mean()
	// Where the trend is nearly all that there is, a part must show a pattern of its own to stay.
	const nearlyAll, noPattern, markedly = 10, 0.9, 1.5
	if 2*varianceBetween(levels) > nearlyAll*(near+2*within) && c.distances(levels, c.steps, c.steps).mean() > noPattern*near {
		return true
	} else if c.isShort {
		return far+2*within > markedly*(near+2*within)
	}
	byLuck := within * whole.inverseRows / whole.pairs
	return far > margin*near && far > 2*byLuck
}

// lagged sums up pairs of levels.
type lagged struct{ pairs, squares, inverseRows float64 }

func (l lagged) mean() float64 { return l.squares / l.pairs }

// distances takes the levels that are from least to most steps apart.
func (cycle) distances(levels []*level, least, most int) (sum lagged) {
	for i, later := range levels {
		for j := i - 1; j >= 0 && later.key-levels[j].key <= int64(most); j-- {
			if earlier := levels[j]; later.key-earlier.key >= int64(least) {
				sum = lagged{sum.pairs + 1, sum.squares + later.distance(earlier), sum.inverseRows + 1/later.rows + 1/earlier.rows}
			}
		}
	}
	return sum
}

// LeastCycles is how often a cycle must have come round for a forecast's trees to learn it.
const LeastCycles = 1.25

// repeatingParts returns the parts of a series' times whose cycle has come round often enough to be learnt.
// The series' own past has the trend, so the year is not among them.
func (t *Table) repeatingParts(column *dataset.Column) derive.Dates {
	first, last := math.Inf(1), math.Inf(-1)
	for _, times := range column.Values.All() {
		first, last = min(first, slices.Min(times)), max(last, slices.Max(times))
	}
	dates := derive.FitDates(&column.Feature, column.WallClock())
	// What a month did only once may be chance, or part of the trend. A column that follows the year, as the temperature does, is then the better guide.
	hasBetterGuide := last-first < 2*meanYear && slices.ContainsFunc(t.Features, func(other *dataset.Column) bool { return followsTheYear(other, column) })
	dates.Parts = slices.DeleteFunc(dates.Parts, func(part derive.Part) bool {
		return !slices.ContainsFunc(cycles, func(c cycle) bool {
			return slices.Contains(c.parts, part) && last-first >= LeastCycles*c.millis && !(c.millis == meanYear && hasBetterGuide)
		})
	})
	if i := slices.Index(dates.Parts, derive.DayOfYear); i >= 0 {
		dates.Parts[i] = derive.MonthDay
	}
	return dates
}

// followsTheYear reports whether the month explains over half of the variance of a column of numbers. A flag, as of a sale in December, does not count.
func followsTheYear(column, times *dataset.Column) bool {
	if column.Kind != schema.Numeric || column.Traits.Has(schema.ZeroOne) {
		return false
	}
	var sums, rows [13]float64 // of all rows, and then of each month
	var squares, between float64
	for chunk := range spill.Zip(&column.Values, &times.Values) {
		for i, x := range chunk[0] {
			if month := time.UnixMilli(int64(chunk[1][i])).UTC().Month(); !math.IsNaN(x) {
				sums[0], rows[0], sums[month], rows[month], squares = sums[0]+x, rows[0]+1, sums[month]+x, rows[month]+1, squares+x*x
			}
		}
	}
	for month := 1; month < len(sums); month++ {
		between += sums[month] * sums[month] / max(1, rows[month])
	}
	ofMean := sums[0] * sums[0] / rows[0]
	return 2*(between-ofMean) > squares-ofMean && squares-ofMean > 1e-9*squares
}

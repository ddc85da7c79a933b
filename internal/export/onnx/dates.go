package onnx

import (
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// ONNX has no calendar. So a date is parted into centuries, years and days by division, and
// its other parts are looked up by its day in that year.

const daysIn400Years, daysIn4Years = 146_097, 4*365 + 1

// millis reads a number that spells a date. Any other input stays as it is.
func (w *writer) millis(x string, notation schema.Notation) string {
	times := func(x string, factor float64) string { return w.op("Mul", x, w.number(factor)) }
	round := func(x string) string { return w.op("Floor", w.plus(x, 0.5)) }
	switch notation {
	case schema.UnixSeconds:
		return round(times(x, value.Second))
	case schema.UnixMillis:
		return round(x)
	case schema.ExcelDays:
		return times(round(times(w.plus(x, -schema.ExcelEpoch), value.Day/value.Second)), value.Second)
	case schema.DateDigits:
		return times(w.daysOfDigits(x), value.Day)
	}
	return x
}

// daysOfDigits counts those since 1970 of a number such as 20240131. Its years start in March, so that a leap day comes last.
func (w *writer) daysOfDigits(x string) string {
	const daysTo1970 = 719_469 // from 1 March of the year 0, counted from 1
	months, day := w.divide(x, 100)
	year, month := w.divide(months, 100)
	yearBefore, month := w.divide(w.plus(month, -3), 12)
	year = w.op("Add", year, yearBefore)
	days, _ := w.divide(w.plus(w.op("Mul", month, w.number(153)), 2), 5)
	for _, term := range [][2]float64{{1, 365}, {4, 1}, {100, -1}, {400, 1}} { // the days that each of so many years adds
		periods, _ := w.divide(year, term[0])
		days = w.op("Add", days, w.op("Mul", periods, w.number(term[1])))
	}
	return w.plus(w.op("Add", days, day), -daysTo1970)
}

// datePart is NaN where the milliseconds are.
func (w *writer) datePart(millis string, part derive.Part) string {
	days, withinDay := w.divide(millis, value.Day)
	switch part {
	case derive.Time:
		minutes, _ := w.divide(withinDay, 60*value.Second)
		return minutes
	case derive.Weekday:
		_, weekday := w.divide(w.plus(days, 3), 7) // 1970 began on a Thursday
		return weekday
	}
	// Years are counted from 1 March 2000, so that a leap day comes last in each.
	march := time.Date(2000, time.March, 1, 0, 0, 0, 0, time.UTC)
	centuries, day := w.cycles(w.plus(days, float64(-march.UnixMilli()/value.Day)), daysIn400Years)
	years, day := w.cycles(day, daysIn4Years)
	years = w.op("Add", w.op("Mul", centuries, w.number(100)), years)
	var parts []float64 // of each day from 1 March on, in such a year that ends with a leap day
	for i := range 366 {
		date := march.AddDate(3, 0, i)
		parts = append(parts, float64(map[derive.Part]int{derive.Day: date.Day(), derive.Month: int(date.Month()) - 1, derive.DayOfYear: date.YearDay(), derive.Year: date.Year() - 3}[part]))
	}
	isNull := w.op("IsNaN", day)
	x := w.op("Where", isNull, day, w.lookUp(parts, w.cast(w.op("Where", isNull, w.number(0), day), int64s)))
	switch part {
	case derive.Year:
		return w.op("Add", x, years)
	case derive.DayOfYear:
		const newYear = 306 // days after 1 March
		return w.op("Add", x, w.op("Where", w.op("Less", day, w.number(newYear)), w.leapDays(years), w.number(0)))
	}
	return x
}

// cycles parts days into periods, of which every fourth is a day longer, and the days within the last.
func (w *writer) cycles(days string, fourPeriods float64) (periods, rest string) {
	periods, quarters := w.divide(w.plus(w.op("Mul", days, w.number(4)), 3), fourPeriods)
	rest, _ = w.divide(quarters, 4)
	return periods, rest
}

// leapDays is 1 if the year that many after 2000 has a leap day, and else 0.
func (w *writer) leapDays(years string) string {
	divides := func(period float64) string {
		_, rest := w.divide(years, period)
		return w.cast(w.op("Equal", rest, w.number(0)), doubles)
	}
	return w.op("Add", w.op("Sub", divides(4), divides(100)), divides(400))
}

func (w *writer) plus(x string, n float64) string { return w.op("Add", x, w.number(n)) }

// divide rounds down.
func (w *writer) divide(x string, by float64) (quotient, rest string) {
	divisor := w.number(by)
	quotient = w.op("Floor", w.op("Div", x, divisor))
	return quotient, w.op("Sub", x, w.op("Mul", quotient, divisor))
}

// refuseFarDates fails a run that is given microseconds or nanoseconds, as pandas holds them, which lie far past the year 9999.
// ONNX has no assertion, but a look-up past the end of a list is an error that gives its node's name.
func (w *writer) refuseFarDates(millis, column string) string {
	const year10000 = 253_402_300_800_000
	isFar := w.cast(w.op("Greater", w.op("Abs", millis), w.number(year10000)), int64s)
	zero := w.named(column+" has a date past the year 9999; it is probably in too small a unit", "Gather", w.constant(doubleTensor([]float64{0}, 1)), isFar)
	return w.op("Add", millis, zero)
}

// Package series is what a model keeps of time series: their [Calendar], and each one's [Past].
//
// What its code computes is part of the stored format, and must never change. Package learn/forecast fits it.
package series

import (
	"math"
	"slices"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Calendar numbers evenly spaced times. The latest in training has the position 0, so a later one's is its step ahead.
type Calendar struct {
	Unit   Unit
	Length float64 // of a step, in the unit
	Latest float64 // encoded
	Day    int     // of the month, for the unit Months; 31 is every month's last
	// Example is a time as the training rows spelled it.
	Example value.Value
}

// A Unit is what steps are counted in. The numbers are stored.
type Unit uint8

const (
	Encoded     Unit = iota // a date's milliseconds, or a plain number
	Months                  // of a date
	MonthDigits             // the months of a number such as 202405
)

// Slack is the part of a step by which a time may be early, as a day's is when the clocks go forward.
const Slack = 1.0 / 16

// Count returns an encoded time in the unit.
func (u Unit) Count(x float64) float64 {
	switch u {
	case Months:
		year, month, _ := dateOf(x).Date()
		return float64(12*year + int(month))
	case MonthDigits:
		return x - 88*math.Floor(x/100)
	}
	return x
}

func dateOf(millis float64) time.Time { return time.UnixMilli(int64(millis)).UTC() }

// Tolerance is how far a time may lie before the start of its step, in steps. Months are whole numbers, and need none.
func (c *Calendar) Tolerance() float64 {
	if c.Unit == Encoded {
		return Slack
	}
	return 0
}

// Position returns the step that an encoded time lies in, which is a whole number.
func (c *Calendar) Position(x float64) float64 {
	return math.Floor((c.Unit.Count(x)-c.Unit.Count(c.Latest))/c.Length + c.Tolerance())
}

// Time returns the encoded time of a position.
func (c *Calendar) Time(position int) float64 {
	later := float64(float64(position) * c.Length)
	switch c.Unit {
	case Months:
		latest := dateOf(c.Latest)
		first := latest.AddDate(0, int(later), 1-latest.Day())
		return float64(first.AddDate(0, 0, min(c.Day, first.AddDate(0, 1, -1).Day())-1).UnixMilli())
	case MonthDigits:
		months := c.Unit.Count(c.Latest) + later
		return months + 88*math.Floor((months-1)/12)
	}
	return c.Latest + later
}

// Spell writes the time of a position as the training rows did. column is that of the times.
func (c *Calendar) Spell(column *schema.Feature, position int) value.Value {
	x := c.Time(position)
	switch {
	case column.Kind == schema.Date && !column.Notation.IsNumber():
		return value.Text(spellLike(c.Example.Bytes(), x))
	case column.Kind == schema.Date:
		x = column.Notation.Number(x)
	}
	const sureDigits = 15
	n := value.Float(value.Round(x, sureDigits))
	if whole, isWhole := value.Whole(n); isWhole && c.Example.Type() != value.FloatType {
		n = value.Int(whole)
	}
	if c.Example.Type() == value.TextType {
		return value.Text(n.String())
	}
	return n
}

// spellLike puts a date's digits in the place of an example's, and keeps the example's zone.
func spellLike(example []byte, millis float64) string {
	const layout = "2006-01-02 15:04:05.000000000"
	spelled, digits := slices.Clone(example), dateOf(millis).Format(layout)
	for i := range min(len(spelled), len(digits)) {
		if isSeparator := i == len("2006-01-02"); value.CountDigits(spelled[i:]) > 0 {
			spelled[i] = digits[i]
		} else if spelled[i] != digits[i] && !isSeparator {
			break // at the zone
		}
	}
	return string(spelled)
}

// A period is a stretch of time that has a name.
type period struct {
	name   string
	length float64
}

// periods lists those of a column's calendar, the longest first.
func (c *Calendar) periods(column *schema.Feature) []period {
	const minute, hour = 60 * value.Second, 3600 * value.Second
	if c.Unit != Encoded {
		return []period{{"year", 12}, {"quarter", 3}, {"month", 1}}
	} else if column.Kind == schema.Date {
		return []period{{"week", 7 * value.Day}, {"day", value.Day}, {"hour", hour}, {"minute", minute}, {"second", value.Second}}
	}
	return nil
}

// Span says how long some steps are, as "28 days" or "1 year". Plain numbers have only "steps".
func (c *Calendar) Span(column *schema.Feature, steps int) string {
	count, name := float64(steps), "step"
	for _, p := range c.periods(column) {
		// Steps are counted in the period that suits one of them.
		if math.Mod(c.Length, p.length) == 0 {
			count, name = count*c.Length/p.length, p.name
			break
		}
	}
	if count != 1 {
		name += "s"
	}
	return value.FormatNumber(count) + " " + name
}

// SeasonName says what a season of that many steps is called, as "week".
func (c *Calendar) SeasonName(column *schema.Feature, steps int) string {
	const weeksInAYear = 52 * 7 * value.Day
	periods := append(c.periods(column), period{"year", weeksInAYear})
	if i := slices.IndexFunc(periods, func(p period) bool { return p.length == float64(steps)*c.Length }); i >= 0 {
		return periods[i].name
	}
	return c.Span(column, steps)
}

package schema

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Notation is how a column spells its dates or times. The numbers are stored.
type Notation uint8

const (
	Plain        Notation = iota // numbers as they are, and dates as in ISO 8601
	UnixSeconds                  // 1706745600
	UnixMillis                   // 1706745600000
	ExcelDays                    // 45323
	DateDigits                   // 20240201
	YearMonth                    // '2024-02'
	TimeOfDay                    // '16:22:05', which is numeric: the minutes since midnight
	WholeMinutes                 // likewise, for the part of a date; it is never stored
)

// ExcelEpoch is the number that Excel gives to 1 January 1970.
const ExcelEpoch = 25569

// IsClock reports whether the feature's numbers are minutes since midnight.
func (f *Feature) IsClock() bool { return f.Notation == TimeOfDay || f.Notation == WholeMinutes }

// IsNumber reports whether a date is spelled as one.
func (n Notation) IsNumber() bool { return UnixSeconds <= n && n <= DateDigits }

func (n Notation) example() string {
	const iso, clock = "an ISO date such as '2024-05-31'", "a time such as '16:22'"
	return [...]string{
		Plain: iso, UnixSeconds: "Unix seconds or " + iso, UnixMillis: "Unix milliseconds or " + iso, ExcelDays: "Excel's number of the day or " + iso,
		DateDigits: "a number such as 20240531 or " + iso, YearMonth: "a month such as '2024-05'", TimeOfDay: clock, WholeMinutes: clock,
	}[n]
}

// Millis reads a number as a date. It reports false unless that lies in the years 0 to 9999.
func (n Notation) Millis(x float64) (millis float64, ok bool) {
	const earliest, latest = -62_167_219_200_000, 253_402_300_799_999
	switch n {
	case UnixSeconds:
		millis = math.Floor(float64(x*value.Second) + 0.5)
	case UnixMillis:
		millis = math.Floor(x + 0.5)
	case ExcelDays: // whose fractions only come near a second
		millis = math.Floor(float64((x-ExcelEpoch)*(value.Day/value.Second))+0.5) * value.Second
	case DateDigits:
		digits := int(x)
		year, month, day := digits/10000, time.Month(digits/100%100), digits%100
		date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
		return float64(date.UnixMilli()), float64(digits) == x && 1000 <= year && year <= 9999 && date.Month() == month && date.Day() == day
	}
	return millis + 0, earliest <= millis && millis <= latest
}

// Number is the reverse of Millis.
func (n Notation) Number(millis float64) float64 {
	switch n {
	case UnixSeconds:
		return millis / value.Second
	case ExcelDays:
		return millis/value.Day + ExcelEpoch
	case DateDigits:
		year, month, day := time.UnixMilli(int64(millis)).UTC().Date()
		return float64(10000*year + 100*int(month) + day)
	}
	return millis
}

// readText reads a date or a time, and says what its spelling showed.
func (n Notation) readText(text []byte) (x float64, traits Traits, ok bool) {
	if n == TimeOfDay {
		seconds, ok := value.ParseTimeOfDay(text)
		if seconds%60 != 0 {
			traits = HasTime
		}
		return float64(seconds) / 60, traits, ok
	}
	if n == YearMonth && len(text) == len("2024-05") {
		text = slices.Concat(text, []byte("-01"))
	}
	millis, form, ok := value.ParseDate(text)
	if form&value.WithTime != 0 {
		traits |= HasTime
	}
	if form&value.WithOtherZone != 0 {
		traits |= OtherZone
	}
	if form&value.WithOffset != 0 {
		traits |= AsWritten
	}
	return millis, traits, ok
}

// FormatClock spells minutes since midnight to the second.
func FormatClock(minutes float64) string {
	seconds := int(math.Round(60 * minutes))
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

// clockThreshold moves a midpoint to the start of its second, or to the last second of its minute.
func clockThreshold(midpoint float64, traits Traits) float64 {
	const rounding = 1e-6
	if traits.Has(HasTime) {
		return math.Floor(60*midpoint+rounding) / 60
	}
	return (60*math.Floor(midpoint) + 59) / 60
}

// dateThreshold moves a midpoint to where it reads well and still parts low
// from the next value: the end of its day, or the start of its second.
func dateThreshold(low, midpoint float64, traits Traits) float64 {
	if !traits.Has(HasTime) {
		return math.Floor(midpoint/value.Day)*value.Day + value.Day - 1
	}
	if t := math.Floor(midpoint/value.Second) * value.Second; t >= low {
		return t
	}
	return math.Floor(midpoint)
}

package derive

import (
	"math"
	"strings"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Part is a piece of a date, such as its weekday. The numbers are stored.
type Part uint8

const (
	Time    Part = iota // in whole minutes since midnight
	Weekday             // from 0 for Monday
	Day
	DayOfYear
	Month // from 0 for January
	Year
	// MonthDay is 1225 on each 25 December. A forecast has it in place of DayOfYear, which a leap year moves.
	MonthDay
	Parts // how many there are
)

func (p Part) String() string {
	return [Parts]string{"time", "weekday", "day", "day_of_year", "month", "year", "month_day"}[p]
}

var partCategories = [Parts]string{Weekday: "Mon Tue Wed Thu Fri Sat Sun", Month: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"}

// Dates derives parts of a date.
type Dates struct {
	Parts     []Part
	AsWritten bool // by the clock where a date was written, and not in UTC
}

// FitDates takes the parts that vary among a column's dates, which are given as the clock showed them.
func FitDates(column *schema.Feature, cells *spill.Numbers) Dates {
	d := Dates{AsWritten: column.Traits.Has(schema.AsWritten)}
	var first *[Parts]int
	var varies [Parts]bool
	for _, dates := range cells.All() {
		for _, x := range dates {
			if math.IsNaN(x) {
				continue
			}
			parts := partsOf(x)
			if first == nil {
				first = new(parts)
			}
			for part := range Parts {
				varies[part] = varies[part] || parts[part] != first[part]
			}
		}
	}
	for part := range MonthDay {
		if varies[part] && (column.Notation != schema.YearMonth || part >= Month) {
			d.Parts = append(d.Parts, part)
		}
	}
	return d
}

func partsOf(millis float64) [Parts]int {
	t := time.UnixMilli(int64(millis)).UTC()
	year, month, day := t.Date()
	hour, minute, _ := t.Clock()
	return [Parts]int{Time: 60*hour + minute, Weekday: (int(t.Weekday()) + 6) % 7, Day: day, DayOfYear: t.YearDay(), Month: int(month) - 1, Year: year, MonthDay: 100*int(month) + day}
}

// Apply takes x for the time on the clock, unless the cell has a zone to say otherwise.
func (d Dates) Apply(x float64, cell *value.Value, features []float64) {
	if d.AsWritten && cell != nil && value.IsDate(*cell) {
		x = value.WallClock(cell.Bytes())
	}
	parts := partsOf(x)
	for i, part := range d.Parts {
		features[i] = float64(parts[part])
	}
}

func (d Dates) Features(column string) (features []schema.Feature) {
	for _, part := range d.Parts {
		f := schema.Feature{Name: part.String() + "(" + column + ")"}
		if part == Time {
			f.Notation = schema.WholeMinutes
		}
		for name := range strings.FieldsSeq(partCategories[part]) {
			f.Kind, f.Categories = schema.Categorical, append(f.Categories, value.Text(name))
		}
		features = append(features, f)
	}
	return features
}

func (d Dates) Only(features []int) schema.Deriver {
	return Dates{pick(d.Parts, features), d.AsWritten}
}

func (Dates) Bytes() int64 { return 0 }

func (d Dates) Form(feature int) schema.Form { return d.Parts[feature] }

// IsFree reports whether a part can change alone. The day, month and year depend on each other.
func (p Part) IsFree() bool { return p == Time || p == Weekday }

// SetPart gives a row's date another value of one part. Those that are not free move together with the date. A NULL date stays NULL.
// With movesDate the date follows a free part too, as a series' season is read from it.
func SetPart(row []float64, f *schema.Feature, x float64, movesDate bool) {
	d, date := f.Derivation, &row[f.Derivation.Column]
	parts := d.Deriver.(Dates).Parts
	switch part := parts[f.Output]; {
	case math.IsNaN(*date) || math.IsNaN(x):
		*date = math.NaN()
		d.Fill(row, nil)
	case part.IsFree():
		if movesDate {
			*date += (x - row[d.First+f.Output]) * [...]float64{Time: 60 * value.Second, Weekday: value.Day}[part]
		}
		row[d.First+f.Output] = x
	default:
		*date = withPart(*date, part, int(x))
		moved := partsOf(*date)
		for i, other := range parts {
			if other != Weekday {
				row[d.First+i] = float64(moved[other])
			}
		}
	}
}

// withPart is a date nearby that has some day, day of the year, month or year.
func withPart(millis float64, part Part, x int) float64 {
	t := time.UnixMilli(int64(millis)).UTC()
	year, month, day := t.Date()
	lastDay := func() int { return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day() }
	switch part {
	case Day:
		if x > lastDay() {
			month-- // which has 31 days
		}
		day = x
	case DayOfYear:
		month, day = time.January, min(x, time.Date(year, time.December, 31, 0, 0, 0, 0, time.UTC).YearDay())
	case Month:
		month = time.Month(x + 1)
		day = min(day, lastDay())
	case MonthDay:
		month = time.Month(x / 100)
		day = min(x%100, lastDay())
	case Year:
		year = x
		day = min(day, lastDay())
	}
	return float64(time.Date(year, month, day, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC).UnixMilli())
}

package ingest

import (
	"bytes"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// These match a column's name as private.Words spells it.
var (
	dateName = pattern.Lazy(`(^| )(\w*date|dates|day|dt|dob|birthday|datum|fecha|дата)( |\d*$)|日期|日付|日$`)
	timeName = pattern.Lazy(`(^| )(\w*time|timestamp|ts|epoch|when|created|modified|updated)( |\d*$)| (at|on)$|时间|時間|時刻|日時`)
	// otherSense matches where those words name no moment.
	otherSense = pattern.Lazy(`\b((per|a|each|to|same|next) (day|date)|(candi|up|man|vali|consoli|accommo|liqui)date|(life|run|over|up|down)time|day (count|total|sum|avg|mean)\w*|\d+ day)\b`)
)

// readAsDatesIfNamedSo makes dates of numbers under a name that says date or time, if nearly all lie where one notation puts our era.
func (c *typed) readAsDatesIfNamedSo() {
	name := otherSense().ReplaceAllString(private.Words(c.Name), " ")
	isDate := dateName().MatchString(name)
	if !c.TakesNumbers() || !isDate && !timeName().MatchString(name) {
		return
	}
	c.readAsDates(isDate || name == "time" || strings.Contains(name, "timestamp"))
}

// readAsDates leaves the numbers as they are unless they fit an era.
func (c *typed) readAsDates(mayBeExcel bool) {
	notation, standIns := notationOf(&c.Values, mayBeExcel)
	if notation == schema.Plain {
		return
	}
	for _, x := range slices.Sorted(maps.Keys(standIns)) {
		word := value.FormatNumber(x)
		c.Missing, c.strays.words, c.strays.rows = append(slices.Clip(c.Missing), word), append(c.strays.words, word), c.strays.rows+standIns[x]
	}
	c.Prepare()
	c.Kind, c.Notation, c.Traits = schema.Date, notation, c.Traits&^schema.ZeroOne
	c.Values.Update(func(_ int, cells []float64) {
		for i, x := range cells {
			if math.IsNaN(x) || standIns[x] > 0 {
				cells[i] = math.NaN()
			} else if cells[i], _ = notation.Millis(x); math.Mod(cells[i], value.Day) != 0 {
				c.Traits |= schema.HasTime
			}
		}
	})
}

// An era is where a notation puts the dates of our time: all from earliest on, and some from recent on.
type era struct {
	notation                 schema.Notation
	earliest, recent, latest float64
}

var eras = []era{
	{schema.DateDigits, 1800_00_00, 1800_00_00, 2200_00_00},
	{schema.UnixSeconds, 3.15e8, 9.46e8, 4.11e9}, // 1980, 2000 and 2100
	{schema.UnixMillis, 3.15e11, 9.46e11, 4.11e12},
	{schema.ExcelDays, 3654, 29221, 60268}, // 1910, 1980 and 2065
}

// notationOf is Plain for numbers that are no dates. Excel's are as small as many a duration, so they need a plain name.
// It also counts the rows of each number that stands in for no date, such as 0 or 99991231.
func notationOf(numbers *spill.Numbers, mayBeExcel bool) (schema.Notation, map[float64]int) {
	for _, e := range eras {
		if e.notation == schema.ExcelDays && !mayBeExcel {
			continue
		} else if standIns, fits := e.fit(numbers); fits {
			return e.notation, standIns
		}
	}
	return schema.Plain, nil
}

func (e era) fit(numbers *spill.Numbers) (standIns map[float64]int, fits bool) {
	const mostStandIns = 3
	standIns = map[float64]int{}
	dates, others, isRecent := 0, 0, false
	for _, cells := range numbers.All() {
		for _, x := range cells {
			if _, isDate := e.notation.Millis(x); isDate && e.earliest <= x && x < e.latest {
				dates, isRecent = dates+1, isRecent || x >= e.recent
			} else if !math.IsNaN(x) {
				// A number just outside the era shows a quantity that runs across its edge.
				isNear := e.earliest/10 < x && x < 1.5*e.latest
				if standIns[x], others = standIns[x]+1, others+1; len(standIns) > mostStandIns || isNear && isDate {
					return nil, false
				}
			}
		}
	}
	return standIns, isRecent && dates > others
}

// wallClock gives what the clock showed for each of the column's dates, before those are encoded.
func (c *rawColumn) wallClock(f *schema.Feature) *spill.Numbers {
	local := c.cells.NewSibling()
	for row := range c.cells.Len() {
		v := c.at(row)
		x, _, _ := f.EncodeOrdered(v)
		if !math.IsNaN(x) && value.IsDate(v) {
			x = value.WallClock(v.Bytes())
		}
		local.Append(x)
	}
	return local
}

// otherDate matches 05/31/2024, 31.05.24, 2024/5/31, 31-May-2024, May 31, 2024 and 2024年5月31日, and what may follow them.
var otherDate = sync.OnceValue(func() *regexp.Regexp {
	const month, day, year = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`, `([0-2]?\d|3[01])`, `(19|20)\d\d`
	spellings := []string{
		day + `[/.-] ?` + day + `[/.-] ?` + year, day + `[/-]` + day + `[/-]\d\d`, `[0-3]\d\.[01]\d\.\d\d`, year + `[/.年-] ?` + day + `[/.月-] ?` + day + `[.日]?`,
		day + `(st|nd|rd|th|\.)?[ /-]?` + month + `,?[ /-]?(\d\d|` + year + `)`, month + `[ /-]` + day + `(st|nd|rd|th)?,?[ /-]` + year, month + `[ /-]` + year, `[01]?\d/` + year,
	}
	return regexp.MustCompile(`(?i)^((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(` + strings.Join(spellings, "|") + `)(,?[ T]\d?\d:\d\d.{0,20})?$`)
})

// IsOtherDate reports whether a value spells a date in a way that is not read.
func IsOtherDate(v value.Value) bool { return otherDate().Match(bytes.TrimSpace(v.Bytes())) }

// otherDateIn is one of some categories, if most are dates in another spelling than ISO's; or else NULL.
func otherDateIn(categories []value.Value) (example value.Value) {
	const sampled, fewValues = 200, 12 // so few are fair categories, as a year's quarters would be
	isDate := func(v value.Value) bool {
		matches := IsOtherDate(v)
		if matches && !value.IsDate(v) {
			example = v
		}
		return matches
	}
	if len(categories) <= fewValues || value.ShareThat(categories, sampled, isDate) < 0.8 {
		return value.Value{}
	}
	return example
}

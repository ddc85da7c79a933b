package ingest

import (
	"bytes"
	"math"
	"regexp"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// These match a column's name as private.Words spells it.
var (
	dateName = regexp.MustCompile(`(^| )(\w*date|dates|day|dt|dob|birthday|datum|fecha|дата)( |\d*$)|日期|日付|日$`)
	timeName = regexp.MustCompile(`(^| )(\w*time|timestamp|ts|epoch|when|created|modified|updated)( |\d*$)| (at|on)$|时间|時間|時刻|日時`)
)

// readAsDatesIfNamedSo makes dates of numbers under a name that says date or time, if all lie where one notation puts our era.
func (c *typed) readAsDatesIfNamedSo() {
	name := private.Words(c.Name)
	isDate := dateName.MatchString(name)
	if !c.TakesNumbers() || !isDate && !timeName.MatchString(name) {
		return
	}
	notation := notationOf(&c.Values, isDate || name == "time" || strings.Contains(name, "timestamp"))
	if notation == schema.Plain {
		return
	}
	c.Kind, c.Notation, c.Traits = schema.Date, notation, c.Traits&^schema.ZeroOne
	c.Values.Update(func(_ int, cells []float64) {
		for i, x := range cells {
			if math.IsNaN(x) {
				continue
			}
			if cells[i], _ = notation.Millis(x); math.Mod(cells[i], value.Day) != 0 {
				c.Traits |= schema.HasTime
			}
		}
	})
}

// notationOf is Plain for numbers that are no dates. Excel's are as small as many a duration, so they need a plain name.
func notationOf(numbers *spill.Numbers, mayBeExcel bool) schema.Notation {
	low, high, areDigits := math.Inf(1), math.Inf(-1), true
	for _, cells := range numbers.All() {
		for _, x := range cells {
			if !math.IsNaN(x) {
				low, high = min(low, x), max(high, x)
				if areDigits {
					_, areDigits = schema.DateDigits.Millis(x)
				}
			}
		}
	}
	const unix1980, unix2000, unix2100, excel1910, excel1980, excel2065 = 3.15e8, 9.46e8, 4.11e9, 3654, 29221, 60268
	switch {
	case low > high:
	case areDigits && low >= 1800_00_00 && high < 2200_00_00:
		return schema.DateDigits
	case low >= unix1980 && high >= unix2000 && high < unix2100:
		return schema.UnixSeconds
	case low >= unix1980*value.Second && high >= unix2000*value.Second && high < unix2100*value.Second:
		return schema.UnixMillis
	case mayBeExcel && low >= excel1910 && high >= excel1980 && high < excel2065:
		return schema.ExcelDays
	}
	return schema.Plain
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
var otherDate = func() *regexp.Regexp {
	const month, day, year = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`, `([0-2]?\d|3[01])`, `(19|20)\d\d`
	spellings := []string{
		day + `[/.-] ?` + day + `[/.-] ?` + year, day + `[/-]` + day + `[/-]\d\d`, `[0-3]\d\.[01]\d\.\d\d`, year + `[/.年-] ?` + day + `[/.月-] ?` + day + `[.日]?`,
		day + `(st|nd|rd|th|\.)?[ /-]?` + month + `,?[ /-]?(\d\d|` + year + `)`, month + `[ /-]` + day + `(st|nd|rd|th)?,?[ /-]` + year, month + `[ /-]` + year, `[01]?\d/` + year,
	}
	return regexp.MustCompile(`(?i)^((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(` + strings.Join(spellings, "|") + `)(,?[ T]\d?\d:\d\d.{0,20})?$`)
}()

// otherDateIn is one of some categories, if most are dates in another spelling than ISO's; or else NULL.
func otherDateIn(categories []value.Value) (example value.Value) {
	const sampled, fewValues = 200, 12 // so few are fair categories, as a year's quarters would be
	dates, tried := 0, 0
	for i := 0; len(categories) > fewValues && i < len(categories); i += 1 + len(categories)/sampled {
		if tried++; otherDate.Match(bytes.TrimSpace(categories[i].Bytes())) {
			if dates++; !value.IsDate(categories[i]) {
				example = categories[i]
			}
		}
	}
	if 10*dates < 8*tried {
		return value.Value{}
	}
	return example
}

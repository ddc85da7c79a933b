package load

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// The libraries that read any spelling of a date judge each cell alone, so they take 01/02/2024
// and 13/02/2024 in one column for January and February. Here the whole column decides the order.

// An order is that of a date's day, month and year, as --date names it.
type order string

const dmy, mdy, ymd order = "dmy", "mdy", "ymd"

var orders = [...]order{dmy, mdy, ymd}

// dateParts matches a weekday, three fields with the mark after the first, a time and a zone.
var dateParts = regexp.MustCompile(`(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?` +
	`(?:(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/.年 ]) ?(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/.,月 ]{1,3}|(\d\d?)([a-z]{3}))(\d{1,4})[.日]?` +
	`(?:(?:,? +| at |[T:])(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt|([a-z]{3,4}))?(?:([-+]\d\d):?(\d\d)?)?)?$`)

// A spelledDate is a cell that has the shape of a date.
type spelledDate struct {
	fields      [3]string
	mark, clock string // the clock is ISO's, with the space before it
	zoneName    string // such as CST, which may stand for several offsets
}

func spellingOf(text []byte) (d spelledDate, ok bool) {
	m := dateParts.FindStringSubmatch(strings.ReplaceAll(string(text), "\u202f", " "))
	if m == nil {
		return d, false
	}
	d = spelledDate{fields: [3]string{m[1] + m[4], m[3] + m[5], m[6]}, mark: m[2], zoneName: m[12]}
	if hour, err := strconv.Atoi(m[7]); err == nil {
		if m[11] != "" && hour <= 12 {
			hour = hour%12 + 12*strings.Count(strings.ToLower(m[11]), "p")
		}
		d.clock = fmt.Sprintf(" %02d:%s:%s%s", hour, m[8], cmp.Or(m[9], "00"), strings.TrimRight(m[10], ".0"))
	}
	if m[13] != "" {
		d.clock, d.zoneName = d.clock+m[13]+":"+cmp.Or(m[14], "00"), ""
	}
	return d, true
}

// read gives the date as ISO text, or "" if it is none in that order. A short year is Excel's: 1930 to 2029.
func (d spelledDate) read(o order) string {
	day, month, year := d.fields[strings.IndexByte(string(o), 'd')], d.fields[strings.IndexByte(string(o), 'm')], d.fields[strings.IndexByte(string(o), 'y')]
	if len(year) == 2 && year < "30" {
		year = "20" + year
	} else if len(year) == 2 {
		year = "19" + year
	}
	for _, layout := range []string{"2006 1 2", "2006 Jan 2", "2006 January 2"} {
		t, err := time.Parse(layout, year+" "+strings.Replace(strings.ToLower(month)+" ", "sept ", "sep ", 1)+day)
		if iso := t.Format(time.DateOnly) + d.clock; err == nil && d.zoneName == "" && value.IsDate(value.Text(iso)) {
			return iso
		}
	}
	return ""
}

// readings gives the date in each of the orders.
func (d spelledDate) readings() (dates [len(orders)]string) {
	for i, o := range orders {
		dates[i] = d.read(o)
	}
	return dates
}

// style is shared by the cells that one program would have written.
func (d spelledDate) style() string {
	return fmt.Sprint(d.mark, len(d.fields[0]) == 4, d.fields[0] > "9999", d.fields[1] > "99", len(d.fields[2]) == 4)
}

// A dateStyle is the orders that all the cells of one style allow.
type dateStyle struct {
	isRuledOut  [len(orders)]bool
	doubtful    string          // a cell whose day and month could be swapped
	short       string          // a cell with a year of two digits
	first, last map[string]bool // the values of those fields, in such cells
}

// A dateReading is what a column would be as dates.
type dateReading struct {
	given   order // by --date
	styles  map[string]*dateStyle
	dates   int
	others  strays
	isZoned bool // some have a zone by name
	unread  int  // those of the others that start with a digit, and so may be dates in an unknown spelling
}

// isOff reports whether the column is plainly not one of dates.
func (r *dateReading) isOff() bool { return r.others.rows > 1000+r.dates }

func (r *dateReading) see(text []byte) {
	if r.isOff() {
		return
	} else if value.IsDate(value.TextBytes(text)) {
		r.dates++
		return
	}
	d, ok := spellingOf(text)
	dates := d.readings()
	isVersion := d.mark == "." && len(d.fields[0]) < 4 && len(d.fields[2]) < 4 && len(text) < len("01.02.03") && r.given == ""
	if !ok || dates == [len(orders)]string{} || isVersion {
		if r.others.add(text); value.CountDigits(text) > 0 || ok {
			r.unread, r.isZoned = r.unread+1, r.isZoned || d.zoneName != ""
		}
		return
	}
	s := r.styles[d.style()]
	if s == nil {
		s = &dateStyle{first: map[string]bool{}, last: map[string]bool{}}
		r.styles[d.style()] = s
	}
	for i, date := range dates {
		s.isRuledOut[i] = s.isRuledOut[i] || date == ""
	}
	if s.doubtful == "" && dates[0] != "" && dates[1] != "" && dates[0] != dates[1] {
		s.doubtful = string(text)
	}
	if len(d.fields[0]) < 4 && len(d.fields[2]) < 4 {
		s.short, s.first[d.fields[0]], s.last[d.fields[2]] = cmp.Or(s.short, string(text)), true, true
	}
	r.dates++
}

// decide returns the conversion to ISO text, or nil if that would be a guess.
func (r *dateReading) decide(column string, said *notes) func([]byte) value.Value {
	if r.unread > max(1, r.dates/100) || r.unread > 0 && r.dates < 10 {
		said.add("Column %s is left as text, as some of its dates cannot be read: %s. Save them as 2024-05-31.", column, r.others.words())
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(r.styles)) {
		// A year that comes first changes less than the day at the end.
		switch s := r.styles[name]; {
		case r.given != "":
		case s.short != "" && !s.isRuledOut[2] && (len(s.first) < len(s.last) || s.isRuledOut[0] && s.isRuledOut[1]):
			said.add("Column %s is left as text: in dates such as %q, the year may come first or last. Say which with --date %[1]s=ymd, dmy or mdy.", column, s.short)
			return nil
		case s.doubtful != "" && s.isRuledOut[0] == s.isRuledOut[1]:
			said.add("Column %s is left as text: in dates such as %q, the day cannot be told from the month. Say which with --date %[1]s=dmy or mdy.", column, s.doubtful)
			return nil
		case s.short != "":
			said.add("In column %s, %q is read as %v; years of two digits lie from 1930 to 2029.", column, s.short, r.convert([]byte(s.short)))
		}
	}
	r.others.note(column, said)
	return r.convert
}

// convert gives NULL for a cell that is no date.
func (r *dateReading) convert(text []byte) value.Value {
	if value.IsDate(value.TextBytes(text)) {
		return value.TextBytes(text)
	}
	d, ok := spellingOf(text)
	if s := r.styles[d.style()]; ok && s != nil {
		dates := d.readings()
		if given := slices.Index(orders[:], r.given); given >= 0 && dates[given] != "" {
			return value.Text(dates[given])
		} else if fitting := slices.Index(s.isRuledOut[:], false); fitting >= 0 && dates[fitting] != "" {
			return value.Text(dates[fitting])
		} else if only := cmp.Or(dates[:]...); only != "" {
			return value.Text(only)
		}
	}
	return value.Value{}
}

func isoText(t time.Time, hasClock bool) value.Value {
	if hasClock {
		return value.Text(t.Format("2006-01-02 15:04:05.999999999"))
	}
	return value.Text(t.Format(time.DateOnly))
}

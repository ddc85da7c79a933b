package load

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// The libraries that read any spelling of a date judge each cell alone, so they take 01/02/2024
// and 13/02/2024 in one column for January and February. Here the whole column decides the order.

// An order is that of a date's day, month and year, as --date names it.
type order string

const dmy, mdy, ymd order = "dmy", "mdy", "ymd"

var orders = [...]order{dmy, mdy, ymd}

// dateParts matches a weekday, three fields with the mark after the first, a time and a zone.
var dateParts = pattern.Lazy(`(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?` +
	`(?:(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/.年 ]) ?(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/.,月 ]{1,3}|(\d\d?)([a-z]{3}))(\d{1,4})[.日]?` +
	`(?:(?:,? +| at |[T:])(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt|([a-z]{3,4}))?(?:([-+]\d\d):?(\d\d)?)?)?$`)

// A spelledDate is a cell that has the shape of a date.
type spelledDate struct {
	fields      [3]string
	mark, clock string // the clock is ISO's, with the space before it
	zoneName    string // such as CST, which may stand for several offsets
}

func spellingOf(text []byte) (d spelledDate, ok bool) {
	m := dateParts().FindStringSubmatch(strings.ReplaceAll(string(text), "\u202f", " "))
	if m == nil || m[9] == "" && m[14] != "" && m[13][0] == '-' && m[13][1:]+m[14] > fmt.Sprintf("%02s%s", m[7], m[8]) { // 09:00-10:00 is a span, and no offset
		return d, false
	}
	d = spelledDate{fields: [3]string{m[1] + m[4], m[3] + m[5], m[6]}, mark: m[2], zoneName: m[12]}
	if hour, err := strconv.Atoi(m[7]); err == nil {
		if m[11] != "" && hour <= 12 {
			hour = hourOfDay(hour, m[11])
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
	m, _ := strconv.Atoi(month)
	for named := time.January; len(month) >= 3 && named <= time.December; named++ {
		if name := named.String(); strings.EqualFold(month, name[:min(len(name), len(month))]) {
			m = int(named)
		}
	}
	iso := fmt.Sprintf("%s-%02d-%02s%s", year, m, day, d.clock)
	if d.zoneName != "" || !value.IsDate(value.Text(iso)) {
		return ""
	}
	return iso
}

// A dateShape is shared by the cells that one program would have written.
type dateShape struct {
	mark                                       string
	startsWithYear, endsWithYear, hasMonthName bool
}

func (d spelledDate) shape() dateShape {
	isYear := func(field string) bool { return len(field) == 4 && field[0] <= '9' }
	return dateShape{d.mark, isYear(d.fields[0]), isYear(d.fields[2]), value.CountDigits([]byte(d.fields[0]+d.fields[1])) < len(d.fields[0]+d.fields[1])}
}

// A dateStyle is the orders that all the cells of one shape allow.
type dateStyle struct {
	orders      []order
	doubtful    string          // a cell whose day and month could be swapped
	short       string          // a cell with a year of two digits
	first, last map[string]bool // the values of those fields, in such cells
}

func (s *dateStyle) allows(o order) bool { return slices.Contains(s.orders, o) }

// A dateReading is what a column would be as dates.
type dateReading struct {
	given   order // by --date
	styles  map[dateShape]*dateStyle
	met     []dateShape
	read    map[string]value.Value // the first few thousand different cells, as days repeat and are slow to match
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
	} else if _, isMet := r.read[string(text)]; isMet || value.IsDate(value.TextBytes(text)) {
		r.dates++
		return
	}
	d, ok := spellingOf(text)
	shape := d.shape()
	isShort := !shape.startsWithYear && !shape.endsWithYear
	isVersion := d.mark == "." && isShort && len(text) < len("01.02.03") && r.given == ""
	fitting := slices.DeleteFunc(r.ordersFor(shape), func(o order) bool { return !ok || isVersion || d.read(o) == "" })
	if len(fitting) == 0 {
		if r.others.add(text); value.CountDigits(text) > 0 || ok {
			r.unread, r.isZoned = r.unread+1, r.isZoned || d.zoneName != ""
		}
		return
	}
	s := r.styles[shape]
	if s == nil {
		s = &dateStyle{orders: fitting, first: map[string]bool{}, last: map[string]bool{}}
		r.styles[shape], r.met = s, append(r.met, shape)
	}
	s.orders = slices.DeleteFunc(s.orders, func(o order) bool { return !slices.Contains(fitting, o) })
	if s.doubtful == "" && slices.Contains(fitting, dmy) && slices.Contains(fitting, mdy) && d.read(dmy) != d.read(mdy) {
		s.doubtful = string(text)
	}
	if isShort {
		s.short, s.first[d.fields[0]], s.last[d.fields[2]] = cmp.Or(s.short, string(text)), true, true
	}
	if r.dates++; len(r.read) < 1<<13 {
		r.read[string(text)] = value.Value{}
	}
}

// ordersFor lets --date decide, but for a date that starts with its year or names its month.
func (r *dateReading) ordersFor(shape dateShape) []order {
	if shape.startsWithYear {
		return []order{ymd}
	} else if shape.endsWithYear && (r.given == "" || shape.hasMonthName) {
		return []order{dmy, mdy}
	} else if r.given != "" {
		return []order{r.given}
	} else if shape.mark == "." {
		return []order{dmy, ymd} // and 10.13.14 is a version
	}
	return slices.Clone(orders[:])
}

// decide returns the conversion to ISO text, or nil if that would be a guess.
func (r *dateReading) decide(column string, said *notes) func([]byte) value.Value {
	if r.unread > max(1, r.dates/100) || r.unread > 0 && (r.dates < 10 || r.given != "") {
		said.add("Column %s is left as text, as some of its dates cannot be read: %s. Save them as 2024-05-31.", column, r.others.words())
		return nil
	}
	for _, shape := range r.met {
		// A year that comes first changes less than the day at the end, and is usual with hyphens.
		switch s := r.styles[shape]; {
		case r.given != "":
		case s.short != "" && s.allows(ymd) && (len(s.first) < len(s.last) || len(s.orders) == 1 || shape.mark == "-" && !shape.hasMonthName):
			said.add("Column %s is left as text: in dates such as %q, the year may come first or last. Say which with --date %[1]s=ymd, dmy or mdy.", column, s.short)
			return nil
		case s.doubtful != "" && s.allows(dmy) == s.allows(mdy):
			said.add("Column %s is left as text: in dates such as %q, the day cannot be told from the month. Say which with --date %[1]s=dmy or mdy.", column, s.doubtful)
			return nil
		case s.short != "":
			said.add("In column %s, %q is read as %v; years of two digits lie from 1930 to 2029. --text %[1]s keeps it as it is.", column, s.short, r.convert([]byte(s.short)))
		}
	}
	r.others.note(column, said)
	return r.convert
}

// convert gives NULL for a cell that is no date.
func (r *dateReading) convert(text []byte) value.Value {
	known, isMet := r.read[string(text)]
	if !value.IsNull(known) {
		return known
	} else if value.IsDate(value.TextBytes(text)) {
		return value.TextBytes(text)
	}
	if d, ok := spellingOf(text); ok && r.styles[d.shape()] != nil {
		// If the cells of its shape disagree, each has only one reading.
		for _, o := range slices.Concat(r.styles[d.shape()].orders, r.ordersFor(d.shape())) {
			if date := d.read(o); date != "" {
				if isMet {
					r.read[string(text)] = value.Text(date)
				}
				return value.Text(date)
			}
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

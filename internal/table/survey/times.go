package survey

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// These match a column's name as private.Words spells it.
var (
	birthName   = pattern.Lazy(`birth|\b(dob|born)\b|出生|生日`)
	revisedName = pattern.Lazy(`\b(last|latest|updat|modif|chang|edit|sync)|更新|修改`)
	periodName  = pattern.Lazy(`(^| )(year|yr|season|quarter|month|week|day|date|period|step|time|timestamp|ts)( (id|no|number))?$|^date |年$|月$|日期$`)
)

// A timeColumn can be set beside the source's time.
type timeColumn struct {
	related.Column
	values []float64 // the sample's, ascending
	filled float64   // their share of its rows
}

func isNearlyAll(share float64) bool { return share >= 0.95 }

// asDates reads numbers under any name as dates, if they all lie near the source's times in some notation. Otherwise it returns nil.
func (s *survey) asDates(t *timeColumn, notations ...schema.Notation) *timeColumn {
	const year = 365 * value.Day
	earliest, latest := 25.0*year, 70.0*year // after 1970
	if s.asOfs != nil {
		earliest, latest = s.asOfs[0]-20*year, s.asOfs[len(s.asOfs)-1]+10*year
	}
	for _, notation := range notations {
		dates := &timeColumn{Column: t.Column, filled: t.filled}
		for _, x := range t.values {
			if millis, isDate := notation.Millis(x); isDate && earliest < millis && millis < latest && millis > 5*year {
				dates.values = append(dates.values, millis)
			}
		}
		if dates.Kind, dates.Notation = schema.Date, notation; len(dates.values) == len(t.values) {
			return dates.withGrain()
		}
	}
	return nil
}

func newTime(c *dataset.Column) *timeColumn {
	t := &timeColumn{Column: related.Column{Name: c.Name, Kind: c.Kind, Notation: c.Notation, Missing: c.Missing, Traits: c.Traits & schema.OtherZone}}
	for _, cells := range c.Values.All() {
		for _, x := range cells {
			if !math.IsNaN(x) {
				t.values = append(t.values, x)
			}
		}
	}
	slices.Sort(t.values)
	t.filled = float64(len(t.values)) / float64(c.Values.Len())
	return t.withGrain()
}

func (t *timeColumn) withGrain() *timeColumn {
	isMidnight := func(x float64) bool { return math.Mod(x, value.Day) == 0 }
	midnights := len(t.values) - len(slices.DeleteFunc(slices.Clone(t.values), isMidnight))
	// More midnights than hourly times would have are dates whose time was not kept.
	if t.Notation == schema.YearMonth {
		t.Grain = related.Months
	} else if t.Kind == schema.Date && midnights > len(t.values)/12 {
		t.Grain = related.Days
	}
	return t
}

func (s *survey) findAsOf() {
	if s.Time == "" {
		return
	} else if _, err := s.source.columns.Find(s.Time); err != nil {
		s.fail(`option "time": %w`, err)
		return
	} else if len(s.sample(s.source)) == 0 {
		s.fail("%w", ingest.ErrNoRows)
	}
	for _, c := range s.typed(s.source) {
		if hasName([]string{c.Name}, s.Time) && (c.Kind == schema.Date || c.TakesNumbers()) {
			asOf := newTime(c)
			s.plan.AsOf, s.asOfs = &asOf.Column, asOf.values
		}
	}
	if s.asOfs == nil {
		s.fail(`with "related", the option "time" needs dates such as '2024-05-31', or numbers, and %s holds neither`, suggest.Quote(s.Time))
	}
}

// times lists the columns of a table that are dates. If the source's times are plain numbers, it is instead the one that counts as those do.
func (s *survey) times(t *table) (times []*timeColumn) {
	areDates := s.plan.AsOf == nil || s.plan.AsOf.Kind == schema.Date
	for _, c := range s.typed(t) {
		isNamed := hasName([]string{t.override.Time}, c.Name)
		switch found := newTime(c); {
		case found.values == nil || hasName(t.override.Exclude, c.Name) && !isNamed:
		case areDates && c.Kind == schema.Date:
			times = append(times, found)
		case !c.TakesNumbers():
		case areDates:
			if dates := s.asDates(found, schema.UnixSeconds, schema.UnixMillis, schema.DateDigits); dates != nil && !ingest.IsNamedAsKey(c.Name) {
				times = append(times, dates)
			} else if dates := s.asDates(found, schema.ExcelDays); dates != nil && isNamed {
				times = append(times, dates)
			}
		case isNamed || t.override.Time == "" && hasName([]string{s.Time}, c.Name):
			return []*timeColumn{found}
		case periodName().MatchString(private.Words(c.Name)) && found.values[0] <= slices.Max(s.asOfs) && s.asOfs[0] <= slices.Max(found.values):
			times = append(times, found)
		}
	}
	if !areDates && len(times) > 1 { // of which none is plainly the one
		return nil
	}
	return times
}

// dating returns how a table's rows get their time, or nil. The tables on the way to it do not lend theirs, nor does the parent that a key leads back to.
func (s *survey) dating(t *table, key []string, way ...*table) *related.Dating {
	const farthest, mostly = 2, 2.0 / 3
	if t.override.NoTime {
		return nil
	}
	var d related.Dating
	var fullest, moving *timeColumn
	for _, c := range s.times(t) {
		switch {
		case t.override.Time != "":
			if hasName([]string{t.override.Time}, c.Name) {
				return &related.Dating{Columns: []related.Column{c.Column}}
			}
		case birthName().MatchString(private.Words(c.Name)):
		case revisedName().MatchString(private.Words(c.Name)): // by which a row would vanish from the past when it is touched
			moving = c
		case c.filled > mostly:
			d.Columns = append(d.Columns, c.Column)
		case fullest == nil || c.filled > fullest.filled:
			fullest = c
		}
	}
	if fullest = cmp.Or(fullest, moving); d.Columns == nil && fullest != nil && way == nil {
		d.Columns = []related.Column{fullest.Column}
	}
	if d.Columns != nil {
		return &d
	}
	for _, other := range s.foreignKeys(t) {
		if len(way) == farthest || slices.Equal(other.columns, key) || other.table == t || slices.Contains(way, other.table) || !s.isNearlyFilled(t, other.columns[0]) {
			continue
		}
		if theirs := s.dating(other.table, other.key, append(way, t)...); theirs != nil {
			d.Via = append(d.Via, related.Via{Link: s.link(other.table, other.key, t, other.columns), Dating: *theirs})
		}
	}
	if d.Via == nil {
		return nil
	}
	return &d
}

func (s *survey) isNearlyFilled(t *table, column string) bool {
	return isNearlyAll(float64(len(s.values(t, column))) / float64(len(s.sample(t))))
}

// unreadTime returns a column that seems to date a table's rows, though it cannot be set beside the source's time; or "".
// A name alone counts only if the table has no other time.
func (s *survey) unreadTime(t *table, d *related.Dating) string {
	if t.override.NoTime || d != nil && d.Columns != nil {
		return ""
	} else if t.override.Time != "" {
		return t.override.Time
	}
	const sampled = 200
	for _, column := range t.columns.All() {
		name, values := private.Words(column), s.values(t, column)
		if values == nil || birthName().MatchString(name) || hasName(t.override.Exclude, column) {
			continue
		}
		isDate := func(v value.Value) bool { return value.IsDate(v) || ingest.IsOtherDate(v) }
		if value.ShareThat(values, sampled, isDate) > 0.5 || d == nil && s.Time != "" && (periodName().MatchString(name) || hasName([]string{s.Time}, column)) {
			return column
		}
	}
	for _, c := range s.usable(t, nil) {
		const firstJulianDay, lastJulianDay = 2_440_000, 2_480_000
		if found := newTime(c); d == nil && c.TakesNumbers() && found.values != nil && s.plan.AsOf != nil && s.plan.AsOf.Kind == schema.Date &&
			(s.asDates(found, schema.ExcelDays) != nil || firstJulianDay < found.values[0] && slices.Max(found.values) < lastJulianDay) {
			return c.Name
		}
	}
	return ""
}

// unreadTimeOfChild is unreadTime, also of the parents that would have lent a child their time.
func (s *survey) unreadTimeOfChild(t *table, key []string, d *related.Dating) string {
	column := s.unreadTime(t, d)
	for _, other := range s.foreignKeys(t) {
		if column != "" || d != nil || t.override.NoTime || slices.Equal(other.columns, key) {
			continue
		} else if column = s.unreadTime(other.table, s.dating(other.table, other.key, t)); column != "" {
			column = other.table.name + "." + column
		}
	}
	return column
}

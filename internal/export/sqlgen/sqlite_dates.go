package sqlgen

import (
	"fmt"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// plainJulianDay reads a date as the training rows spelled it.
func plainJulianDay(f *schema.Feature) string {
	name := sqltext.Name(f.Name)
	if f.Notation.IsNumber() {
		return julianDayOfNumber(f, plainSQLite{}.operand(&schema.Feature{Name: f.Name, Traits: f.Traits}, nil), name)
	}
	return julianDayOfText(f, name, f.Traits.Has(schema.OtherZone))
}

// exactJulianDay also reads an ISO date where training had numbers.
func exactJulianDay(f *schema.Feature) string {
	name := sqltext.StrictName(f.Name)
	if number := "CAST(" + name + " AS NUMERIC)"; f.Notation.IsNumber() {
		return "CASE WHEN " + number + " = " + name + " THEN " + julianDayOfNumber(f, number, name) + " ELSE " + julianDayOfText(f, name, true) + " END"
	}
	return julianDayOfText(f, name, true)
}

func julianDayOfNumber(f *schema.Feature, number, name string) string {
	day := map[schema.Notation]string{
		schema.UnixSeconds: "julianday(@, 'unixepoch')",
		schema.UnixMillis:  "julianday(@ / 1000.0, 'unixepoch')",
		schema.ExcelDays:   fmt.Sprintf("julianday(round((@ - %d) * 86400), 'unixepoch')", schema.ExcelEpoch),
		schema.DateDigits:  "julianday(substr(@, 1, 4) || '-' || substr(@, 5, 2) || '-' || substr(@, 7, 2))",
	}[f.Notation]
	return unlessListed(f, name, strings.ReplaceAll(day, "@", number))
}

// julianDayOfText reads a date. SQLite knows a zone only as +08:00, so for otherZone
// it is also tried as if written +08, +0800, or as Go's "+0800 CST".
func julianDayOfText(f *schema.Feature, name string, otherZone bool) string {
	if f.Traits.Has(schema.IgnoresZone) {
		return "julianday(" + asWritten(f, name) + ")"
	}
	tries := []string{"julianday(@)"}
	if f.Notation == schema.YearMonth {
		tries = []string{"julianday(CASE length(@) WHEN 7 THEN @ || '-01' ELSE @ END)"}
	}
	if otherZone {
		tries = append(tries, "julianday(@ || ':00')", "julianday(substr(@, 1, length(@) - 2) || ':' || substr(@, -2))",
			"julianday(substr(@, 1, instr(substr(@, 12), ' ') + 14) || ':' || substr(@, instr(substr(@, 12), ' ') + 15, 2))")
	}
	day := tries[0]
	if len(tries) > 1 {
		day = "coalesce(" + strings.Join(tries, ", ") + ")"
	}
	return unlessListed(f, name, strings.ReplaceAll(day, "@", name))
}

// timeOfDay is a text such as '09:05:00', which sorts as the times do.
func timeOfDay(f *schema.Feature, name string) string {
	return unlessListed(f, name, fmt.Sprintf("CASE WHEN %[1]s GLOB '*[^0-9:.]*' THEN NULL WHEN %[1]s GLOB '[0-9]:*' THEN substr('0' || %[1]s || ':00', 1, 8) WHEN %[1]s GLOB '[0-9][0-9]:*' THEN substr(%[1]s || ':00', 1, 8) END", name))
}

// unlessListed is unlessMissing for a result that is NULL for a blank anyway.
func unlessListed(f *schema.Feature, name, result string) string {
	if len(f.Missing) == 0 {
		return result
	}
	return unlessMissing(f, name, result)
}

// asWritten is a date's text up to its minutes, and so without its zone.
func asWritten(f *schema.Feature, name string) string {
	return unlessListed(f, name, "substr("+name+", 1, 16)")
}

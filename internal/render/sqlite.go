package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqltext"
)

// plainSQLite is for people to read. It holds on tables like the training table.
type plainSQLite struct{}

func (plainSQLite) operand(f *data.Feature) string {
	name := sqltext.Name(f.Name)
	untidy := f.Traits.Has(data.FromText) || slices.ContainsFunc(f.NullSpellings(), data.IsNumber)
	switch {
	case f.Kind == data.Date && f.Traits.Has(data.HasTime):
		return julianDay(f, f.Traits.Has(data.GoTime))
	case f.Kind == data.Date && f.Traits.Has(data.FromText):
		return unlessMissing(f, name)
	case f.Kind == data.Numeric && untidy:
		return asNumber(f)
	}
	return name
}

func (plainSQLite) threshold(f *data.Feature, t float64) string {
	if f.Kind == data.Date && !f.Traits.Has(data.HasTime) {
		return sqltext.Literal(f.Decode(t))
	}
	return exactSQLite{}.threshold(f, t)
}

func (plainSQLite) category(f *data.Feature, code int) []string {
	return []string{sqltext.Literal(f.Categories[code])}
}

func (plainSQLite) nulls(f *data.Feature) []string { return literals(f.NullSpellings()) }

func (plainSQLite) literal(_ *data.Feature, v data.Value) string { return sqltext.Literal(v) }

// exactSQLite reads a value as tree_predict does, whatever the type, affinity
// and collation of the column that holds it.
type exactSQLite struct{ plainSQLite }

func (exactSQLite) operand(f *data.Feature) string {
	switch f.Kind {
	case data.Numeric:
		return asNumber(f)
	case data.Date:
		return julianDay(f, true)
	}
	// A unary plus stops a column's affinity from making 7 of '007'.
	return "+" + sqltext.Name(f.Name) + " COLLATE BINARY"
}

func (exactSQLite) threshold(f *data.Feature, t float64) string {
	if f.Kind == data.Date {
		return "julianday(" + sqltext.String(data.FormatTimestamp(t)) + ")"
	}
	return data.FormatNumber(t)
}

func (exactSQLite) category(f *data.Feature, code int) []string {
	return literals(append([]data.Value{f.Categories[code]}, f.Spellings(code)...))
}

func literals(values []data.Value) []string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = sqltext.Literal(v)
	}
	return list
}

func asNumber(f *data.Feature) string {
	return "CAST(" + unlessMissing(f, sqltext.Name(f.Name)) + " AS NUMERIC)"
}

// unlessMissing is result, or NULL where the column is blank or missing.
func unlessMissing(f *data.Feature, result string) string {
	name := sqltext.Name(f.Name)
	if len(f.Missing) == 0 && result == name {
		return "nullif(" + name + " COLLATE RTRIM, '')"
	}
	texts, numbers := []string{"''"}, []string{}
	for _, v := range f.NullSpellings() {
		if data.IsNumber(v) {
			numbers = append(numbers, sqltext.Literal(v))
		} else {
			texts = append(texts, sqltext.Literal(v))
		}
	}
	missing := name + " COLLATE RTRIM IN (" + strings.Join(texts, ", ") + ")"
	if len(numbers) > 0 && f.Kind == data.Numeric {
		missing += " OR CAST(" + name + " AS NUMERIC) IN (" + strings.Join(numbers, ", ") + ")"
	} else if len(numbers) > 0 {
		missing += " OR " + name + " IN (" + strings.Join(numbers, ", ") + ")"
	}
	return "CASE WHEN " + missing + " THEN NULL ELSE " + result + " END"
}

// julianDay reads a date. SQLite does not know Go's "… +0800 CST", so for
// goTime the zone is also tried rewritten as "+08:00".
func julianDay(f *data.Feature, goTime bool) string {
	name := sqltext.Name(f.Name)
	day := "julianday(" + name + ")"
	if goTime {
		zone := fmt.Sprintf("instr(substr(%s, 12), ' ')", name)
		day = fmt.Sprintf("coalesce(%s, julianday(substr(%[2]s, 1, %[3]s + 14) || ':' || substr(%[2]s, %[3]s + 15, 2)))", day, name, zone)
	}
	if len(f.Missing) > 0 {
		return unlessMissing(f, day)
	}
	return day
}

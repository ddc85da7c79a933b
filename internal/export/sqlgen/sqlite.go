package sqlgen

import (
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// plainSQLite is for people to read. It holds on tables like the training table.
type plainSQLite struct{}

func (plainSQLite) operand(f *schema.Feature, _ *model.Condition) string {
	name := sqltext.Name(f.Name)
	untidy := f.Traits.Has(schema.FromText) || slices.ContainsFunc(f.NullSpellings(), value.IsNumber)
	switch {
	case f.Kind == schema.Date && f.Traits.Has(schema.HasTime):
		return julianDay(f, name, f.Traits.Has(schema.OtherZone))
	case f.Kind == schema.Date && f.Traits.Has(schema.FromText):
		return unlessMissing(f, name, name)
	case f.Kind == schema.Numeric && untidy:
		return asNumber(f, name)
	}
	return name
}

func (plainSQLite) threshold(f *schema.Feature, t float64) string {
	if f.Kind == schema.Date && !f.Traits.Has(schema.HasTime) {
		return sqltext.Literal(f.Decode(t))
	}
	return exactSQLite{}.threshold(f, t)
}

func (plainSQLite) category(f *schema.Feature, code int) []string {
	return []string{sqltext.Literal(f.Categories[code])}
}

func (plainSQLite) nulls(f *schema.Feature) []string { return literals(f.NullSpellings()) }

func (plainSQLite) literal(_ *schema.Feature, v value.Value) string { return sqltext.Literal(v) }

// exactSQLite reads a value as tree_predict does, whatever the type, affinity
// and collation of the column that holds it.
type exactSQLite struct{ plainSQLite }

func (exactSQLite) operand(f *schema.Feature, _ *model.Condition) string {
	name := sqltext.StrictName(f.Name)
	switch f.Kind {
	case schema.Numeric:
		return asNumber(f, name)
	case schema.Date:
		return julianDay(f, name, true)
	}
	// A unary plus stops a column's affinity from making 7 of '007'.
	return "+" + name + " COLLATE BINARY"
}

func (exactSQLite) threshold(f *schema.Feature, t float64) string {
	if f.Kind == schema.Date {
		return "julianday(" + sqltext.String(value.FormatTimestamp(t)) + ")"
	}
	return value.FormatNumber(t)
}

func (exactSQLite) category(f *schema.Feature, code int) []string {
	return literals(append([]value.Value{f.Categories[code]}, f.Spellings(code)...))
}

func literals(values []value.Value) []string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = sqltext.Literal(v)
	}
	return list
}

func asNumber(f *schema.Feature, name string) string {
	return "CAST(" + unlessMissing(f, name, name) + " AS NUMERIC)"
}

// unlessMissing is result, or NULL where the column is blank or missing.
func unlessMissing(f *schema.Feature, name, result string) string {
	if len(f.Missing) == 0 && result == name {
		return "nullif(" + name + " COLLATE RTRIM, '')"
	}
	texts, numbers := []string{"''"}, []string{}
	for _, v := range f.NullSpellings() {
		if value.IsNumber(v) {
			numbers = append(numbers, sqltext.Literal(v))
		} else {
			texts = append(texts, sqltext.Literal(v))
		}
	}
	missing := name + " COLLATE RTRIM IN (" + strings.Join(texts, ", ") + ")"
	if len(numbers) > 0 && f.Kind == schema.Numeric {
		missing += " OR CAST(" + name + " AS NUMERIC) IN (" + strings.Join(numbers, ", ") + ")"
	} else if len(numbers) > 0 {
		missing += " OR " + name + " IN (" + strings.Join(numbers, ", ") + ")"
	}
	return "CASE WHEN " + missing + " THEN NULL ELSE " + result + " END"
}

// julianDay reads a date. SQLite knows a zone only as +08:00, so for otherZone
// it is also tried as if written +08, +0800, or as Go's "+0800 CST".
func julianDay(f *schema.Feature, name string, otherZone bool) string {
	day := "julianday(@)"
	if otherZone {
		day = "coalesce(julianday(@), julianday(@ || ':00'), julianday(substr(@, 1, length(@) - 2) || ':' || substr(@, -2)), " +
			"julianday(substr(@, 1, instr(substr(@, 12), ' ') + 14) || ':' || substr(@, instr(substr(@, 12), ' ') + 15, 2)))"
	}
	day = strings.ReplaceAll(day, "@", name)
	if len(f.Missing) > 0 {
		return unlessMissing(f, name, day)
	}
	return day
}

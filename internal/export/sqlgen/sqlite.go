package sqlgen

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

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
	case f.IsClock():
		return timeOfDay(f, name)
	case f.Kind == schema.Date && !isPlainDay(f):
		return plainJulianDay(f)
	case f.Kind == schema.Date && f.Traits.Has(schema.FromText):
		return unlessMissing(f, name, name)
	case f.TakesNumbers() && len(f.Remarks) > 0: // which a cast would make 0
		return asNumber(f, name)
	case f.TakesNumbers() && untidy:
		return "CAST(" + unlessMissing(f, name, name) + " AS NUMERIC)"
	}
	return name
}

// isPlainDay reports whether a column's dates compare as the texts that they are.
func isPlainDay(f *schema.Feature) bool {
	return f.Notation == schema.Plain && !f.Traits.Has(schema.HasTime) && len(f.Remarks) == 0
}

func (plainSQLite) threshold(f *schema.Feature, t float64) string {
	if f.Kind == schema.Date && isPlainDay(f) {
		return Literal(f.Decode(t))
	}
	return exactSQLite{}.threshold(f, t)
}

func (plainSQLite) category(f *schema.Feature, code int) []string {
	return []string{Literal(f.Categories[code])}
}

func (plainSQLite) nulls(f *schema.Feature) []string {
	if f.TakesNumbers() { // whose operand is NULL for them
		return nil
	}
	return literals(f.NullSpellings())
}

func (plainSQLite) literal(_ *schema.Feature, v value.Value) string { return Literal(v) }

// exactSQLite reads a value as tree_predict does, whatever the type, affinity
// and collation of the column that holds it.
type exactSQLite struct{ plainSQLite }

func (exactSQLite) operand(f *schema.Feature, _ *model.Condition) string {
	name := sqltext.StrictName(f.Name)
	switch {
	case f.IsClock():
		return timeOfDay(f, name)
	case f.TakesNumbers():
		return asNumber(f, name)
	case f.Kind == schema.Date:
		return exactJulianDay(f)
	}
	// A unary plus stops a column's affinity from making 7 of '007'.
	return "+" + name + " COLLATE BINARY"
}

func (exactSQLite) threshold(f *schema.Feature, t float64) string {
	if f.Kind == schema.Date {
		return "julianday(" + sqltext.String(value.FormatTimestamp(t)) + ")"
	} else if f.IsClock() {
		return sqltext.String(schema.FormatClock(t))
	}
	return value.FormatNumber(t)
}

func (exactSQLite) category(f *schema.Feature, code int) []string {
	if f.TakesNumbers() {
		return literals(f.Categories[code : code+1])
	}
	return literals(append([]value.Value{f.Categories[code]}, f.Spellings(code)...))
}

func literals(values []value.Value) []string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = Literal(v)
	}
	return list
}

// asNumber is NULL for a blank or a word. Only text that spells a number equals its own cast.
func asNumber(f *schema.Feature, name string) string {
	number := "CAST(" + name + " AS NUMERIC)"
	isNumber := number + " = " + name
	if missing := slices.DeleteFunc(f.NullSpellings(), func(v value.Value) bool { return !value.IsNumber(v) }); len(missing) > 0 {
		isNumber += " AND " + number + " NOT IN (" + strings.Join(literals(missing), ", ") + ")"
	}
	return "CASE WHEN " + isNumber + " THEN " + number + " END"
}

// unlessMissing is result, or NULL where the column is blank or missing.
func unlessMissing(f *schema.Feature, name, result string) string {
	if len(f.Missing) == 0 && result == name {
		return "nullif(" + name + " COLLATE RTRIM, '')"
	}
	texts, numbers := []string{"''"}, []string{}
	for _, v := range f.NullSpellings() {
		if value.IsNumber(v) {
			numbers = append(numbers, Literal(v))
		} else {
			texts = append(texts, Literal(v))
		}
	}
	missing := name + " COLLATE RTRIM IN (" + strings.Join(texts, ", ") + ")"
	if len(numbers) > 0 && f.TakesNumbers() {
		missing += " OR CAST(" + name + " AS NUMERIC) IN (" + strings.Join(numbers, ", ") + ")"
	} else if len(numbers) > 0 {
		missing += " OR " + name + " IN (" + strings.Join(numbers, ", ") + ")"
	}
	return "CASE WHEN " + missing + " THEN NULL ELSE " + result + " END"
}

// Literal spells a value as an expression on one line.
func Literal(v value.Value) string {
	text := v.String()
	switch {
	case v.Type() != value.TextType:
		return text
	case !utf8.ValidString(text):
		return fmt.Sprintf("(CAST(x'%x' AS TEXT) || '')", text) // the || sheds the cast's affinity
	}
	return sqltext.Spliced(text, "char")
}

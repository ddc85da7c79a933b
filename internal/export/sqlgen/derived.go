package sqlgen

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// derived is a dialect's way to write about a derived feature.
type derived struct{ dialect }

func (d derived) operand(f *schema.Feature, _ *model.Condition) string {
	switch form := derive.FormOf(f).(type) {
	case derive.Part:
		return d.datePart(f.Derivation.Plain, form)
	case derive.Contains:
		return d.position(f.Derivation.Plain, form.Word)
	case derive.Length:
		return d.length(f.Derivation.Plain)
	case derive.Lookup:
		return statisticName(f)
	}
	panic("SQL has no spelling of " + f.Name)
}

// threshold rounds down for the features that are whole numbers.
func (d derived) threshold(f *schema.Feature, t float64) string {
	if part, isPart := derive.FormOf(f).(derive.Part); isPart {
		return d.part(part, int(math.Floor(t)))
	} else if derive.IsExpression(f) {
		return value.FormatNumber(math.Floor(t))
	}
	return d.literal(f, value.Float(t))
}

func (d derived) category(f *schema.Feature, code int) []string {
	part, _ := derive.FormOf(f).(derive.Part)
	return []string{d.part(part, code)}
}

func (derived) nulls(*schema.Feature) []string { return nil }

func (plainSQLite) datePart(column *schema.Feature, part derive.Part) string {
	date := sqltext.Name(column.Name)
	if column.Traits.Has(schema.AsWritten) {
		date = asWritten(column, date)
	} else if column.Traits.Has(schema.OtherZone) || len(column.Missing) > 0 || column.Notation != schema.Plain {
		date = plainJulianDay(column)
	}
	return sqlitePart(date, part)
}

func (d exactSQLite) datePart(column *schema.Feature, part derive.Part) string {
	if column.Traits.Has(schema.AsWritten) {
		return sqlitePart(asWritten(column, sqltext.StrictName(column.Name)), part)
	}
	return sqlitePart(d.operand(column, nil), part)
}

func sqlitePart(date string, part derive.Part) string {
	formats := [derive.Parts]string{derive.Time: "%H:%M", derive.Weekday: "%w", derive.Day: "%d", derive.DayOfYear: "%j", derive.Month: "%m", derive.Year: "%Y", derive.MonthDay: "%m%d"}
	text := "strftime('" + formats[part] + "', " + date + ")"
	if part == derive.Time {
		return text
	}
	return "CAST(" + text + " AS INTEGER)"
}

func (plainSQLite) part(part derive.Part, x int) string {
	switch part {
	case derive.Time:
		return fmt.Sprintf("'%02d:%02d'", x/60, x%60)
	case derive.Weekday:
		x = (x + 1) % 7 // from 0 for Sunday
	case derive.Month:
		x++
	}
	return strconv.Itoa(x)
}

// sqliteText is a column, or NULL where training read it so.
func sqliteText(d dialect, column *schema.Feature, name string) string {
	if nulls := d.nulls(column); len(nulls) > 0 {
		return "CASE WHEN " + d.operand(column, nil) + " IN (" + strings.Join(nulls, ", ") + ") THEN NULL ELSE " + name + " END"
	}
	return name
}

// position uses lower only for a word of A to Z, as most builds of SQLite know no other letters.
func (d plainSQLite) position(column *schema.Feature, word string) string {
	text, letters := sqliteText(d, column, sqltext.Name(column.Name)), derive.CaseOf(column)
	if hasOtherLetters(letters, word) {
		return glob(text, letters, word)
	}
	return "instr(lower(" + text + "), " + sqltext.String(word) + ")"
}

// position also allows for a SQLite with ICU, whose lower makes k of the sign for kelvin, and i and a dot of İ.
func (d exactSQLite) position(column *schema.Feature, word string) string {
	text, letters := sqliteText(d, column, sqltext.StrictName(column.Name)), derive.CaseOf(column)
	if hasOtherLetters(letters, word) || strings.Contains(word, "k") || strings.HasSuffix(word, "i") {
		return glob("CAST("+text+" AS TEXT)", letters, word)
	}
	return "instr(lower(" + text + "), " + sqltext.String(word) + ")"
}

// hasOtherLetters reports whether the case of a word is a matter of more than A to Z.
func hasOtherLetters(letters derive.Case, word string) bool {
	others, _ := otherCases(letters, word)
	return strings.ContainsFunc(word+others, func(r rune) bool { return r >= utf8.RuneSelf && (unicode.IsLower(r) || unicode.IsUpper(r)) })
}

// glob is 1 if a text has a word in any case. A word has no character that a pattern gives a meaning.
func glob(text string, letters derive.Case, word string) string {
	pattern := "*"
	for _, letter := range word {
		if spellings := letters.Spellings(letter); len(spellings) > 1 {
			pattern += "[" + string(spellings) + "]"
		} else {
			pattern += string(letter)
		}
	}
	return "(" + text + " GLOB " + sqltext.String(pattern+"*") + ")"
}

// otherCases lists the other spellings of a word's letters, and beside each the letter that it stands for.
func otherCases(letters derive.Case, word string) (others, own string) {
	for _, letter := range word {
		for _, other := range letters.Spellings(letter)[1:] {
			if !strings.ContainsRune(others, other) {
				others, own = others+string(other), own+string(letter)
			}
		}
	}
	return others, own
}

func (d plainSQLite) length(column *schema.Feature) string {
	return "length(" + sqliteText(d, column, sqltext.Name(column.Name)) + ")"
}

func (d exactSQLite) length(column *schema.Feature) string {
	return "length(CAST(" + sqliteText(d, column, sqltext.StrictName(column.Name)) + " AS TEXT))"
}

func (w *warehouse) datePart(column *schema.Feature, part derive.Part) string {
	timestamp := w.operand(column, &model.Condition{})
	if column.Traits.Has(schema.AsWritten) {
		timestamp = "CASE WHEN " + timestamp + " IS NOT NULL THEN " + w.clock.asWritten(w.printed(column)) + " END"
	}
	extract := func(field string) string { return "EXTRACT(" + field + " FROM " + timestamp + ")" }
	if part == derive.Time {
		return "(60 * " + extract("HOUR") + " + " + extract("MINUTE") + ")"
	} else if part == derive.MonthDay {
		return "(100 * " + extract("MONTH") + " + " + extract("DAY") + ")"
	}
	return extract([derive.Parts]string{derive.Weekday: w.clock.weekday, derive.Day: "DAY", derive.DayOfYear: "DOY", derive.Month: "MONTH", derive.Year: "YEAR"}[part])
}

func (*warehouse) part(part derive.Part, x int) string {
	if part == derive.Weekday || part == derive.Month {
		x++
	}
	return strconv.Itoa(x)
}

// asText is a column, or NULL where training read it so.
func (w *warehouse) asText(column *schema.Feature) string {
	text := "CAST(" + w.column(column) + " AS " + w.anyText + ")" + w.binary
	for _, missing := range column.Missing {
		text = "NULLIF(" + text + ", " + w.literal(column, value.Text(missing)) + ")"
	}
	return text
}

// position cannot use lower, which goes by each engine's locale.
func (w *warehouse) position(column *schema.Feature, word string) string {
	text := w.asText(column)
	if others, own := otherCases(derive.CaseOf(column), word); others != "" {
		text = fmt.Sprintf("translate(%s, %s, %s)", text, w.text(others), w.text(own))
	}
	return fmt.Sprintf("position(%s IN %s)", w.literal(column, value.Text(word)), text)
}

func (w *warehouse) length(column *schema.Feature) string { return "length(" + w.asText(column) + ")" }

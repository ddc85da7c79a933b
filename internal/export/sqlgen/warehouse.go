package sqlgen

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An engine is a database whose columns have types, and its ways of spelling.
type engine struct {
	name            func(string) string
	text            func(string) string
	blob            string // a format for hexadecimal digits
	double, anyText string // names of types
	binary          string // makes a text be compared byte by byte
	withoutNaN      string // a format that makes NaN NULL
	arithmetic      arithmetic
	clock           clock
	walker
}

var engines = map[string]engine{
	"postgres": {sqltext.Quoted, PostgresText, "decode('%x', 'hex')", "DOUBLE PRECISION", "TEXT", ` COLLATE "C"`, "NULLIF(%s, CAST('NaN' AS FLOAT8))",
		arithmetic{"exp(greatest(-700, least(690, CAST(%s AS DOUBLE PRECISION))))", "(greatest(%s))[2]", "ARRAY[%s, %d]",
			"(SELECT %s\nFROM (SELECT %s OFFSET 0) AS tree_statistics)", "DOUBLE PRECISION", "greatest"}, postgresClock, postgresWalker},
	"duckdb": {sqltext.Quoted, func(s string) string { return sqltext.Spliced(s, "chr") }, "unhex('%x')", "DOUBLE", "TEXT", ` COLLATE "C"`, "NULLIF(%s, CAST('NaN' AS DOUBLE))",
		arithmetic{"exp(greatest(-700, least(690, %s)))", "greatest(%s)[2]", "[%s, %d]", usualLet, "DOUBLE", "greatest"}, duckDBClock, duckDBWalker},
	"spark": {sqltext.Backticked, SparkText, "X'%x'", "DOUBLE", "STRING", "", "nanvl(CAST(%s AS DOUBLE), NULL)",
		arithmetic{"exp(greatest(-700, least(690, %s)))", "greatest(%s)[1]", "array(%s, %d)", usualLet, "DOUBLE", "greatest"}, sparkClock, sparkWalker},
}

// PostgresText means the same whatever standard_conforming_strings is.
func PostgresText(text string) string {
	if escaped := escape(text, `\`); escaped != text {
		return "E" + sqltext.String(escaped)
	}
	return sqltext.String(text)
}

// SparkText escapes $ too, as Spark substitutes ${…} even inside a string.
func SparkText(text string) string { return "'" + escape(text, `\'$`) + "'" }

// escape writes control characters and those in special as \uXXXX.
func escape(text, special string) string {
	var out strings.Builder
	for _, r := range text {
		if sqltext.IsControl(r) || strings.ContainsRune(special, r) {
			fmt.Fprintf(&out, `\u%04X`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// A warehouse is the dialect of an engine.
type warehouse struct {
	engine
	engineName string
	holdsText  map[*schema.Feature]bool
	hadNulls   map[*schema.Feature]bool
	err        error // the first thing that the engine cannot spell
}

func (w *warehouse) column(f *schema.Feature) string {
	if !utf8.ValidString(f.Name) || w.engineName == "spark" && strings.Contains(f.Name, "${") {
		w.cannotSpell(value.Text(f.Name))
	}
	return w.name(f.Name)
}

// printed is a column's text, which is NULL where training took it for that.
func (w *warehouse) printed(f *schema.Feature) string {
	text := "NULLIF(trim(CAST(" + w.column(f) + " AS " + w.anyText + ")), '')"
	for _, v := range f.NullSpellings() {
		if !value.IsNumber(v) {
			text = "NULLIF(" + text + ", " + w.literal(f, value.Text(strings.Trim(v.String(), " "))) + ")"
		}
	}
	return text
}

func (w *warehouse) operand(f *schema.Feature, c *model.Condition) string {
	switch {
	case f.IsClock():
		return minutesOf(w.printed(f), w.double)
	case f.Traits.Has(schema.IgnoresZone):
		return w.clock.asWritten(w.printed(f))
	case f.Notation == schema.YearMonth:
		return "CAST(substr(" + w.printed(f) + " || '-01', 1, 10) AS " + w.clock.timestamp + ")"
	case f.Notation.IsNumber():
		numbers := schema.Feature{Name: f.Name, Traits: f.Traits, Missing: f.Missing}
		numbers.Prepare()
		w.hadNulls[&numbers] = w.hadNulls[f]
		return w.clock.ofNumber("CAST("+w.operand(&numbers, &model.Condition{})+" AS "+w.double+")", f.Notation)
	}
	x := w.column(f)
	printed := "CAST(" + x + " AS " + w.anyText + ")"
	mayBeText := f.Kind == schema.Date || f.TakesNumbers() && f.Traits.Has(schema.FromText) && !isHuge(c.Low) && !isHuge(c.High)
	if mayBeText {
		printed = w.printed(f)
	}
	if f.Kind == schema.Date {
		x = w.clock.inUTC(x, printed, f.Traits.Has(schema.HasTime))
	} else if mayBeBoolean(f) {
		x = "CASE " + printed + " WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE CAST(" + printed + " AS " + w.double + ") END"
	} else if mayBeText || !w.isText(f) && misleadsAsFloat32(f, c) {
		x = "CAST(" + printed + " AS " + w.double + ")"
	} else if w.isText(f) {
		x = printed + w.binary
	}
	if w.mayBeNaN(f, c) {
		x = fmt.Sprintf(w.withoutNaN, x)
	}
	for _, v := range f.NullSpellings() {
		if f.TakesNumbers() && value.IsNumber(v) {
			x = "NULLIF(" + x + ", " + w.literal(f, v) + ")"
		} else if f.Kind == schema.Date && value.IsDate(v) {
			x = "NULLIF(" + x + ", CAST(" + w.literal(f, v) + " AS " + w.clock.timestamp + "))"
		}
	}
	return x
}

// isHuge reports whether x is likely a BIGINT, which a cast to a double would round.
func isHuge(x float64) bool { return 1<<53 <= math.Abs(x) && math.Abs(x) <= 1<<63 }

// mayBeNaN reports whether training may have read NaN as NULL. The engines take it
// for the greatest of numbers.
func (w *warehouse) mayBeNaN(f *schema.Feature, c *model.Condition) bool {
	isFloat := func(v value.Value) bool { return v.Type() == value.FloatType }
	return w.hadNulls[f] && !mayBeBoolean(f) && !isHuge(c.Low) && !isHuge(c.High) &&
		(f.TakesNumbers() || !w.isText(f) && slices.ContainsFunc(f.Categories, isFloat))
}

// featuresWithNulls are those for which a split has met NULL.
func featuresWithNulls(m *model.Model) map[*schema.Feature]bool {
	found := map[*schema.Feature]bool{}
	for _, t := range m.Trees {
		for i := 1; i < len(t); i++ {
			if t[i].When.Null || m.Aim().Nulls == "share" {
				f := &m.Features[t[t[i].Parent].Feature]
				if f.Derivation != nil {
					f = f.Derivation.Plain
				}
				found[f] = true
			}
		}
	}
	return found
}

// mayBeBoolean reports whether training saw only the integers 0 and 1.
func mayBeBoolean(f *schema.Feature) bool {
	isOther := func(v value.Value) bool { return v.Type() != value.IntType || v.Int()&^1 != 0 }
	return f.Traits.Has(schema.ZeroOne) || f.Kind == schema.Categorical && !slices.ContainsFunc(f.Named(), isOther)
}

// misleadsAsFloat32 reports whether a 4-byte float could meet a condition
// otherwise than the number that it prints as, which is what training saw: the
// float 2.45 widens to 2.4500000477. Such a column must be read through its text.
func misleadsAsFloat32(f *schema.Feature, c *model.Condition) bool {
	differs := func(x float64, isEquality bool) bool {
		if isHuge(x) {
			return false
		}
		widened := float64(float32(x))
		printed, _ := strconv.ParseFloat(strconv.FormatFloat(widened, 'g', -1, 32), 64)
		if isEquality {
			return (widened == x) != (printed == x)
		}
		return (widened <= x) != (printed <= x)
	}
	equals := f.NullSpellings()
	for _, code := range c.Codes {
		equals = append(equals, f.Categories[code])
	}
	return c.HasLow() && differs(c.Low, false) || c.HasHigh() && differs(c.High, false) ||
		slices.ContainsFunc(equals, func(v value.Value) bool { return value.IsNumber(v) && differs(v.Float(), true) })
}

func (w *warehouse) threshold(f *schema.Feature, t float64) string {
	if f.Kind == schema.Date {
		return w.clock.timestamp + " " + sqltext.String(lastInstant(t).Format("2006-01-02 15:04:05.000000"))
	}
	return w.comparand(f, value.Float(t))
}

// lastInstant is the latest that does not exceed a date's threshold. The engines have
// microseconds, which the model rounds to the nearest millisecond within the same second.
func lastInstant(millis float64) time.Time {
	last := time.UnixMilli(int64(millis)).UTC().Add(499 * time.Microsecond)
	if last.Nanosecond() > 999_000_000 {
		return last.Add(500 * time.Microsecond)
	}
	return last
}

func (w *warehouse) category(f *schema.Feature, code int) []string {
	v := f.Categories[code]
	spellings := []string{w.comparand(f, v)}
	for _, other := range f.Spellings(code) {
		if f.Traits.Has(schema.Loose) && w.isText(f) && other.Type() == value.TextType {
			spellings = append(spellings, w.literal(f, other))
		}
	}
	// Training saw a TIMESTAMPTZ without the zone that its text has.
	if _, err := time.Parse(time.DateTime, v.String()); err == nil && w.engineName != "spark" {
		zoned := value.Text(v.String() + "+00")
		if _, isOther := slices.BinarySearchFunc(f.Named(), zoned, value.Compare); !isOther {
			spellings = append(spellings, w.literal(f, zoned))
		}
	}
	return spellings
}

// comparand is a literal that a column is compared with. PostgreSQL would compare
// a NUMERIC in more digits than the double that training saw.
func (w *warehouse) comparand(f *schema.Feature, v value.Value) string {
	const sureDigits = 15
	if w.engineName == "postgres" && v.Type() == value.FloatType && !w.isText(f) && !isHuge(v.Float()) && value.Round(v.Float(), sureDigits) != v.Float() {
		return "CAST(" + w.literal(f, v) + " AS " + w.double + ")"
	}
	return w.literal(f, v)
}

func (w *warehouse) nulls(f *schema.Feature) []string {
	var list []string
	for _, v := range f.NullSpellings() {
		if w.isText(f) != value.IsNumber(v) && !f.TakesNumbers() {
			list = append(list, w.literal(f, v))
		}
	}
	return list
}

// isText reports whether a column needs a text type: one word among numbers does that.
func (w *warehouse) isText(f *schema.Feature) bool {
	holds, known := w.holdsText[f]
	if !known {
		holds = slices.ContainsFunc(f.Named(), func(v value.Value) bool { return v.Type() == value.TextType })
		w.holdsText[f] = holds
	}
	return holds
}

func (w *warehouse) literal(f *schema.Feature, v value.Value) string {
	text := v.String()
	switch {
	case v.Type() == value.BlobType:
		return fmt.Sprintf(w.blob, v.Bytes())
	case v.Type() == value.TextType || w.isText(f):
		if !utf8.ValidString(text) || w.engineName == "postgres" && strings.Contains(text, "\x00") {
			w.cannotSpell(v)
		}
		return w.text(text)
	case math.IsInf(v.Float(), 0):
		return "CAST('" + strings.Replace(text, "9e999", "Infinity", 1) + "' AS " + w.double + ")"
	case v.Type() == value.FloatType && w.engineName != "postgres" && !strings.Contains(text, "e"):
		return text + "e0" // or it would be a DECIMAL, and rounded
	}
	return text
}

func (w *warehouse) cannotSpell(v value.Value) {
	if w.err == nil {
		w.err = fmt.Errorf("%s cannot spell %s; clean that text and train again", w.engineName, value.Describe(v))
	}
}

package sqlgen

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A clock is an engine's way to read a date as training did: in UTC, whatever the
// session's zone, and whether the column is a date, a timestamp with or without a zone, or text.
type clock struct {
	timestamp string // the type without a zone
	weekday   string // the field of EXTRACT that is 1 on Monday
	// These are formats, of the column.
	hasZone, toUTC string
	ofMillis       string // of a whole number of them since 1970
}

// zoned matches a time of day that a zone follows.
const zoned = `':[0-9.]+ ?[-+A-Z]'`

// withoutSeconds matches a time and its zone, between which DuckDB and Spark need seconds.
const withoutSeconds = `'([ T][0-9]+:[0-9]+)([-+Z])'`

var (
	postgresClock = clock{"TIMESTAMP", "ISODOW", "CAST(%[1]s AS TEXT) ~ " + zoned, "CAST(%[1]s AS TIMESTAMPTZ) AT TIME ZONE 'UTC'",
		"(TIMESTAMP '1970-01-01' + %s * INTERVAL '1 millisecond')"}
	duckDBClock = clock{"TIMESTAMP", "ISODOW", "regexp_matches(CAST(%[1]s AS TEXT), " + zoned + ")",
		`make_timestamp(epoch_us(CAST(regexp_replace(CAST(%[1]s AS TEXT), ` + withoutSeconds + `, '\1:00\2') AS TIMESTAMPTZ)))`,
		"make_timestamp(CAST(%s AS BIGINT) * 1000)"}
	// Spark prints an instant in the session's zone, without saying so.
	sparkClock = clock{"TIMESTAMP_NTZ", "DOW_ISO", "typeof(%[1]s) = 'timestamp' OR CAST(%[1]s AS STRING) RLIKE " + zoned,
		SparkUTC("CASE WHEN typeof(%[1]s) = 'timestamp' THEN CAST(%[1]s AS TIMESTAMP) " +
			"ELSE CAST(regexp_replace(CAST(%[1]s AS STRING), " + withoutSeconds + ", '$1:00$2') AS TIMESTAMP) END"),
		"(TIMESTAMP_NTZ '1970-01-01 00:00:00' + CAST(%s AS BIGINT) * INTERVAL '0.001' SECOND)"}
)

// SparkUTC is the time in UTC of a TIMESTAMP. Going by the session's zone would be ambiguous when clocks are put back.
func SparkUTC(instant string) string {
	return "(TIMESTAMP_NTZ '1970-01-01 00:00:00' + unix_micros(" + instant + ") * INTERVAL '0.000001' SECOND)"
}

// inUTC reads a column, whose text is NULL where training took it for that.
func (c clock) inUTC(column, text string, hasTime bool) string {
	plain := "CAST(" + text + " AS " + c.timestamp + ")"
	if !hasTime {
		return plain
	}
	return fmt.Sprintf("CASE WHEN "+c.hasZone+" THEN "+c.toUTC+" ELSE %[2]s END", column, plain)
}

// asWritten reads a date's text up to its minutes, and so without its zone.
func (c clock) asWritten(text string) string {
	return "CAST(replace(substr(" + text + ", 1, 16), 'T', ' ') AS " + c.timestamp + ")"
}

// ofNumber reads a double that spells a date.
func (c clock) ofNumber(x string, notation schema.Notation) string {
	if notation == schema.DateDigits {
		digits := func(part string) string { return "CAST(floor(" + part + ") AS INTEGER)" }
		year, month, day := digits(x+" / 10000"), digits(x+" / 100")+" % 100", digits(x)+" % 100"
		return "CAST(make_date(" + year + ", " + month + ", " + day + ") AS " + c.timestamp + ")"
	}
	return fmt.Sprintf(c.ofMillis, map[schema.Notation]string{
		schema.UnixSeconds: "floor(" + x + " * 1000 + 0.5)",
		schema.UnixMillis:  "floor(" + x + " + 0.5)",
		schema.ExcelDays:   fmt.Sprintf("(floor((%s - %d) * 86400 + 0.5) * 1000)", x, schema.ExcelEpoch),
	}[notation])
}

// minutesOf reads a time of day, whose text may lack its seconds.
func minutesOf(text, double string) string {
	field := func(n int) string { return fmt.Sprintf("CAST(split_part(%s || ':0', ':', %d) AS %s)", text, n, double) }
	return "((" + field(1) + " * 3600 + " + field(2) + " * 60 + floor(" + field(3) + ")) / 60)"
}

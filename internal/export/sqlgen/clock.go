package sqlgen

import "fmt"

// A clock is an engine's way to read a date as training did: in UTC, whatever the
// session's zone, and whether the column is a date, a timestamp with or without a zone, or text.
type clock struct {
	timestamp string // the type without a zone
	weekday   string // the field of EXTRACT that is 1 on Monday
	// These are formats, of the column.
	hasZone, toUTC string
}

// zoned matches a time of day that a zone follows.
const zoned = `':[0-9.]+ ?[-+A-Z]'`

var (
	postgresClock = clock{"TIMESTAMP", "ISODOW", "CAST(%[1]s AS TEXT) ~ " + zoned, "CAST(%[1]s AS TIMESTAMPTZ) AT TIME ZONE 'UTC'"}
	duckDBClock   = clock{"TIMESTAMP", "ISODOW", "regexp_matches(CAST(%[1]s AS TEXT), " + zoned + ")", "make_timestamp(epoch_us(CAST(%[1]s AS TIMESTAMPTZ)))"}
	// Spark prints an instant in the session's zone, without saying so.
	sparkClock = clock{"TIMESTAMP_NTZ", "DOW_ISO", "typeof(%[1]s) = 'timestamp' OR CAST(%[1]s AS STRING) RLIKE " + zoned, SparkUTC("CAST(%[1]s AS TIMESTAMP)")}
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

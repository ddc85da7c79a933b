package sqlgen

import (
	_ "embed"
	"strings"
	"text/template"
)

// A walker is an engine's way to go through trees that are tables.
type walker struct {
	// mostComparisons is about how many it can compile in one expression.
	mostComparisons int
	item            string // a format, of an array and a place from 1
	// millis is a format, of a timestamp in UTC, that rounds as the model does. Microseconds would not fit a double.
	millis string
	// bind is a format that gives the expression 1 the name 2 within 3. It is for an engine that takes no subquery there.
	bind string
	text *string
}

const (
	usualMillis = "(EXTRACT(EPOCH FROM date_trunc('second', %[1]s)) * 1000 + least(999, floor((CAST(EXTRACT(MICROSECONDS FROM %[1]s) AS BIGINT) %% 1000000 + 500) / 1000)))"
	sparkMicros = "timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', %[1]s)"
	sparkMillis = "transform(array(" + sparkMicros + "), u -> (u - pmod(u, 1000000)) div 1000 + least(999, (pmod(u, 1000000) + 500) div 1000))[0]"
)

var (
	//go:embed walk_postgres.sql
	postgresText string
	//go:embed walk_duckdb.sql
	duckDBText string
	//go:embed walk_spark.sql
	sparkText string

	postgresWalker = walker{mostComparisons: 3000, item: "%s[%d]", millis: usualMillis, text: &postgresText}
	duckDBWalker   = walker{mostComparisons: 3000, item: "%s[%d]", millis: usualMillis, text: &duckDBText}
	sparkWalker    = walker{mostComparisons: 1000, item: "element_at(%s, %d)", millis: sparkMillis, bind: "transform(array(%s), %s -> %s)[0]", text: &sparkText}
)

func (w walker) template() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).Parse(strings.TrimSpace(*w.text)))
}

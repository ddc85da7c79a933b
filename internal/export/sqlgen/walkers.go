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
	microseconds    string // a format, of a timestamp in UTC
	text            *string
}

var (
	//go:embed walk_postgres.sql
	postgresText string
	//go:embed walk_duckdb.sql
	duckDBText string
	//go:embed walk_spark.sql
	sparkText string

	postgresWalker = walker{mostComparisons: 3000, item: "%s[%d]", microseconds: "(EXTRACT(EPOCH FROM %s) * 1000000)", text: &postgresText}
	duckDBWalker   = walker{mostComparisons: 3000, item: "%s[%d]", microseconds: "epoch_us(%s)", text: &duckDBText}
	sparkWalker    = walker{mostComparisons: 1000, item: "element_at(%s, %d)", microseconds: "timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', %s)", text: &sparkText}
)

func (w walker) template() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).Parse(strings.TrimSpace(*w.text)))
}

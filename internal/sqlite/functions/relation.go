package functions

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A relation is what the text of a source turned out to be.
type relation struct {
	from          string // a FROM clause that calls it "source"
	name          string // for messages
	schema, table string // empty for a query
	hasRowID      bool
	isPlain       bool     // a table that is no view, and not virtual
	written       []string // a query's own column names, which a subquery makes unique
}

// plainFrom is the FROM clause for SQL that users keep. It leaves out the schema, which a view may not name.
func (r relation) plainFrom() string {
	if r.table == "" {
		return r.from
	} else if r.schema == "main" {
		return sqltext.Name(r.table) + " AS source"
	}
	return sqltext.Name(r.schema) + "." + sqltext.Name(r.table) + " AS source"
}

const blank = `\s|--[^\n]*(?:\n|$)|/\*.*?\*/`

var (
	otherStatements = strings.Fields("INSERT REPLACE UPDATE DELETE CREATE DROP ALTER PRAGMA ATTACH DETACH BEGIN COMMIT ROLLBACK SAVEPOINT VACUUM EXPLAIN")

	firstWord = pattern.Lazy(`(?s)^(?:` + blank + `)*([A-Za-z]*)(\W|$)`)
	anyBlank  = pattern.Lazy(`(?s)` + blank + `|;`)
)

// resolve reads text that is no table's exact name as a query, else as a name
// with its schema or in quotes.
func (s *session) resolve(text string) (relation, error) {
	word := ""
	if match := firstWord().FindStringSubmatch(text); match != nil {
		word = strings.ToUpper(match[1])
	}
	switch word {
	case "SELECT", "WITH", "VALUES":
		return s.checkQuery(text)
	}
	const mostDots = 8
	readings := [][2]string{{"", unquote(text)}}
	for i := range text {
		if text[i] == '.' && len(readings) <= mostDots {
			readings = append(readings, [2]string{unquote(text[:i]), unquote(text[i+1:])})
		}
	}
	for _, reading := range readings {
		if r, found, err := s.findTable(reading[0], reading[1]); found || err != nil {
			return r, err
		}
	}
	if slices.Contains(otherStatements, word) && strings.ContainsAny(text, " \n") {
		return relation{}, fmt.Errorf("the source must be a table, a view or one read-only SELECT, but got %s", suggest.Quote(text))
	}
	return relation{}, cmp.Or(remote.Unknown(text), s.noSuchTable(text))
}

func unquote(name string) string {
	if len(name) < 2 {
		return name
	}
	first, inner, last := name[:1], name[1:len(name)-1], name[len(name)-1:]
	switch {
	case first == "[" && last == "]":
		return inner
	case first == last && (first == `"` || first == "`"):
		return strings.ReplaceAll(inner, first+first, first)
	}
	return name
}

// findTable looks in one schema, or in all in the order that SQLite does.
func (s *session) findTable(schema, name string) (r relation, found bool, err error) {
	rows, err := host.Query(s.conn, `SELECT schema, name, type, wr FROM pragma_table_list
		WHERE name = ?1 COLLATE NOCASE AND (?2 = '' OR schema = ?2 COLLATE NOCASE) ORDER BY schema <> 'temp'`, value.Text(name), value.Text(schema))
	if len(rows) == 0 {
		return r, false, err
	}
	r = relation{schema: rows[0][0].String(), table: rows[0][1].String()}
	kind := rows[0][2].String()
	r.name, r.hasRowID = sqltext.Visible(sqltext.Name(r.table)), kind != "view" && rows[0][3].Int() == 0
	r.from = sqltext.Quoted(r.schema) + "." + sqltext.Quoted(r.table) + " AS source"
	if r.isPlain = kind == "table"; r.isPlain {
		r.from += " NOT INDEXED" // so that rows come in the table's order, whichever columns are read
	}
	return r, true, nil
}

func (s *session) noSuchTable(name string) error {
	rows, err := host.Query(s.conn, `SELECT name FROM pragma_table_list WHERE name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`)
	if err != nil {
		return err
	}
	var names []string
	for _, row := range rows {
		names = append(names, row[0].String())
	}
	return fmt.Errorf("no table or view %s to use as the source; %s", suggest.Quote(name), suggest.Instead(name, "tables", names))
}

// checkQuery compiles a query by itself, to refuse it before anything runs.
func (s *session) checkQuery(text string) (relation, error) {
	stmt, tail, err := s.prepareSource(text)
	if err != nil {
		return relation{}, err
	}
	defer stmt.Close()
	switch {
	case !stmt.ReadOnly():
		return relation{}, errors.New("the source must not write; pass a table, a view or a SELECT")
	case anyBlank().ReplaceAllString(tail, "") != "":
		return relation{}, errors.New("the source must be one statement; remove what follows the semicolon")
	case stmt.Parameters() > 0:
		return relation{}, errors.New("the source has a parameter, which cannot be bound; put the value in with format('%Q', value), or use tree_fit")
	}
	query := strings.TrimSuffix(strings.TrimSuffix(text, tail), ";")
	return relation{from: "(" + query + "\n) AS source", name: "the source", written: stmt.Columns()}, nil
}

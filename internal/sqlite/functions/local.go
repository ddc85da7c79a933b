package functions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/pages"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A localSource is read through the calling connection.
type localSource struct {
	*session
	relation
	columns []string
	stmt    host.Stmt
	scan    *tableScan           // nil unless a plain table is read
	keys    map[[2]string]string // schema and table → its primary key, if that is one column
}

// rowIDColumn may be passed to Select if the source has a rowid.
const rowIDColumn = pages.RowID

func (s *session) openLocal(r relation) (*localSource, error) {
	src := &localSource{session: s, relation: r, keys: map[[2]string]string{}}
	if err := src.prepare("*", ""); err != nil {
		return nil, err
	}
	src.columns = src.stmt.Columns()
	return src, nil
}

// prepareSource compiles SQL that a user gave. That may already call
// functions, as the planner evaluates constant ones.
func (s *session) prepareSource(sql string) (host.Stmt, string, error) {
	s.nesting++
	defer func() { s.nesting-- }()
	stmt, tail, err := s.conn.Prepare(sql)
	if err != nil {
		return nil, "", fmt.Errorf("the source cannot be read: %w", err)
	}
	return stmt, tail, nil
}

func (src *localSource) prepare(results, where string) (err error) {
	src.Close()
	src.stmt, _, err = src.prepareSource("SELECT " + results + " FROM " + src.from + where)
	return err
}

func (src *localSource) Name() string         { return src.name }
func (src *localSource) Role(int) stream.Role { return stream.Plain }

func (src *localSource) Columns() []string {
	if src.written != nil {
		return src.written
	}
	return src.columns
}

// rowID is a name for the rowid that no column has taken, or "".
func (src *localSource) rowID() string {
	for _, name := range []string{"rowid", "_rowid_", "oid"} {
		if src.hasRowID && !slices.ContainsFunc(src.columns, func(column string) bool { return stream.Fold(column) == name }) {
			return name
		}
	}
	return ""
}

func (src *localSource) Select(columns []int) error {
	var results []string
	for _, column := range columns {
		// Qualified, a name that SQLite cannot find is an error and not a string.
		if column == rowIDColumn {
			results = append(results, "source."+src.rowID())
		} else {
			results = append(results, "source."+sqltext.Quoted(src.columns[column]))
		}
	}
	if results == nil {
		return src.prepare("NULL", "")
	}
	// Where a row's header spills from its page, SQLite reads all of it again
	// for each further column. Asking about the last one first makes that once.
	const wide = 200
	where := ""
	if len(columns) > wide {
		where = " WHERE typeof(source." + sqltext.Quoted(src.columns[slices.Max(columns)]) + ") <> ''"
	}
	const mostResults = 2000
	if !src.isPlain || src.rowID() == "" || len(results) == mostResults {
		return src.prepare(strings.Join(results, ", "), where)
	}
	scan := &tableScan{src: src, columns: columns, lacking: ints.UpTo(len(columns)), results: strings.Join(append(results, "source."+src.rowID()), ", ")}
	err := src.prepare(scan.results, where)
	src.scan = scan
	return err
}

func (src *localSource) IsKey(column int) (bool, error) {
	schema, table, name := src.schema, src.table, src.columns[column]
	if s, t, n := src.stmt.Origin(column); t != "" {
		schema, table, name = s, t, n
	}
	if table != "" && name == "rowid" && src.table != table { // as SQLite calls that of a table without a key, where a query selects it
		return true, nil
	}
	key, known := src.keys[[2]string{schema, table}]
	if !known && table != "" {
		rows, err := host.Query(src.conn, "SELECT name FROM pragma_table_info(?, ?) WHERE pk > 0", value.Text(table), value.Text(schema))
		if err != nil {
			return false, err
		}
		if len(rows) == 1 {
			key = rows[0][0].String()
		}
		src.keys[[2]string{schema, table}] = key
	}
	return key != "" && name == key, nil
}

func (src *localSource) Next() (row []value.Value, err error) {
	if src.nesting++; src.scan != nil {
		row, err = src.scan.Next()
	} else {
		row, err = src.stmt.Next()
	}
	src.nesting--
	return row, err
}

func (src *localSource) Close() error {
	src.scan.Close()
	if src.scan = nil; src.stmt != nil {
		src.stmt.Close() // which only repeats the error of the last step
		src.stmt = nil
	}
	return nil
}

// Repeats reports whether a primary key has a value twice among the rows, or NULL, as a join can make it.
func (src *localSource) Repeats(key int) (bool, error) {
	column := "source." + sqltext.Quoted(src.columns[key])
	src.nesting++
	defer func() { src.nesting-- }()
	steps, err := host.Query(src.conn, "EXPLAIN QUERY PLAN SELECT * FROM "+src.from)
	if err != nil || len(steps) == 1 { // one loop meets each row once
		return false, err
	}
	found, err := host.Query(src.conn, "SELECT count(DISTINCT "+column+") < count(*) FROM "+src.from)
	return err == nil && found[0][0].Int() == 1, err
}

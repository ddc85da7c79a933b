package shell

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/modernc"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A database is the shell's connection, and where it was opened.
type database struct {
	path string
	conn *modernc.Conn
}

func openDatabase(path string, readOnly bool) (*database, error) {
	name, pragmas := cmp.Or(path, ":memory:"), []string{"busy_timeout = 5000"}
	if name != ":memory:" && !strings.HasPrefix(name, "file:") {
		name = fileURI(path)
	}
	file, query, _ := strings.Cut(name, "?")
	if readOnly && name == ":memory:" {
		pragmas = append(pragmas, "query_only = 1")
	} else if readOnly { // the mode is main's alone, so an attached database can still be written
		name = file + "?" + strings.TrimPrefix(query+"&mode=ro", "&")
	}
	conn, err := modernc.Open(name)
	if err != nil {
		return nil, cannotOpen(path, err)
	}
	if err := conn.Add(readFile); err != nil {
		conn.Close()
		return nil, cannotOpen(path, err)
	}
	for _, pragma := range append(append(pragmas, uriPragmas(query)...), "table_list(sqlite_master)") {
		if _, err := conn.Query("PRAGMA " + pragma); err != nil {
			conn.Close()
			return nil, cannotOpen(path, err)
		}
	}
	return &database{path, conn}, nil
}

// fileURI writes a path so that SQLite takes no part of it for a parameter or a host.
func fileURI(path string) string {
	escaped := (&url.URL{Path: filepath.ToSlash(filepath.Clean(path))}).EscapedPath()
	if strings.HasPrefix(escaped, "/") { // the empty host keeps \\server\share a path
		return "file://" + escaped
	}
	return "file:" + escaped
}

// uriPragmas reads the parameters that the Go driver, and so sqlext.Open, takes
// in a "file:" URI: _pragma=…, and a pragma's name after an underscore.
func uriPragmas(query string) []string {
	parameters, _ := url.ParseQuery(query) // SQLite has accepted it
	pragmas := parameters["_pragma"]
	for _, names := range [][]string{
		{"busy_timeout", "timeout"}, {"auto_vacuum", "vacuum"}, {"foreign_keys", "fk"}, {"journal_mode", "journal"}, {"synchronous", "sync"}, {"query_only"},
	} {
		for _, name := range names {
			if value := parameters.Get("_" + name); value != "" {
				pragmas = append(pragmas, names[0]+" = "+sqltext.String(value))
			}
		}
	}
	return pragmas
}

func cannotOpen(path string, err error) error {
	switch host.CodeOf(err) {
	case host.CodeNotADatabase:
		return fmt.Errorf("%s is not a SQLite database; load data with --import %[1]s, or run a script with --file %[1]s", path)
	case host.CodeReadOnly:
		if _, missing := os.Stat(path + "-journal"); missing == nil {
			return fmt.Errorf("cannot read %s: a write to it was cut short, and undoing that from its journal needs writing; open it once without --readonly", path)
		}
	}
	return fmt.Errorf("cannot open %s: %w", path, err)
}

func (db *database) close() error { return db.conn.Close() }

// names runs a query of the shell's own that yields one text a row.
func (db *database) names(query string, args ...string) (names []string, err error) {
	var values []value.Value
	for _, arg := range args {
		values = append(values, value.Text(arg))
	}
	rows, err := db.conn.Query(query, values...)
	for _, row := range rows {
		names = append(names, row[0].String())
	}
	return names, err
}

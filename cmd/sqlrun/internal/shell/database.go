package shell

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/modernc"
)

// A database is the shell's connection, and where it was opened.
type database struct {
	path string
	conn *modernc.Conn
}

func openDatabase(path string, readOnly bool) (*database, error) {
	inMemory := path == "" || path == ":memory:"
	conn, err := modernc.Open(cmp.Or(path, ":memory:"), readOnly && !inMemory)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	setUp := []string{"PRAGMA busy_timeout = 5000"}
	if _, query, found := strings.Cut(path, "?"); found && strings.HasPrefix(path, "file:") {
		parameters, _ := url.ParseQuery(query) // SQLite has accepted it
		for _, pragma := range parameters["_pragma"] {
			setUp = append(setUp, "PRAGMA "+pragma)
		}
	}
	if readOnly && inMemory {
		setUp = append(setUp, "PRAGMA query_only = 1")
	}
	for _, sql := range append(setUp, "SELECT count(*) FROM sqlite_master") {
		if _, err := conn.Query(sql); err != nil {
			conn.Close()
			return nil, cannotOpen(path, err)
		}
	}
	return &database{path, conn}, nil
}

func cannotOpen(path string, err error) error {
	if strings.Contains(err.Error(), "not a database") {
		return fmt.Errorf("%s is not a SQLite database; load data with --import %[1]s, or run a script with --file %[1]s", path)
	}
	return fmt.Errorf("cannot open %s: %w", path, err)
}

func (db *database) close() error { return db.conn.Close() }

// names runs a query of the shell's own that yields one text a row.
func (db *database) names(query string, args ...string) (names []string, err error) {
	var values []data.Value
	for _, arg := range args {
		values = append(values, data.Text(arg))
	}
	rows, err := db.conn.Query(query, values...)
	for _, row := range rows {
		names = append(names, row[0].String())
	}
	return names, err
}

package store

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
	"github.com/sqlite-dtree/sqlite-dtree/migrations"
)

// Init creates or upgrades our table, and returns its name.
func Init(conn host.Conn) (string, error) {
	files, version, err := pendingMigrations(conn)
	if err != nil {
		return "", err
	}
	table, err := findTable(conn)
	if err != nil {
		return "", cannotStore(conn, err)
	}
	if table == "" {
		version = 0 // it may have been dropped
		if table, err = freeName(conn); err != nil {
			return "", err
		}
	}
	defer conn.SetLastInsertRowID(conn.LastInsertRowID())
	for ; version < len(files); version++ {
		if err := migrate(conn, table, files[version], version+1); err != nil {
			return "", cannotStore(conn, err)
		}
	}
	return table, nil
}

// pendingMigrations lists all the migrations, and says how many the database has had.
func pendingMigrations(conn host.Conn) (files []string, version int, err error) {
	if files, err = fs.Glob(migrations.FS, "*.sql"); err != nil {
		return nil, 0, err
	}
	if version, err = schemaVersion(conn); err != nil {
		return nil, 0, cannotStore(conn, err)
	} else if version > len(files) {
		return nil, 0, fmt.Errorf("this database's models table has schema version %d, and this release can write up to %d; upgrade sqlite-dtree", version, len(files))
	}
	return files, version, nil
}

func schemaVersion(conn host.Conn) (int, error) {
	if exists, err := nameIsTaken(conn, "tree_migrations"); !exists {
		return 0, err
	}
	rows, err := host.Query(conn, "SELECT max(version) FROM main.tree_migrations")
	if err != nil {
		return 0, err
	}
	return int(max(0, rows[0][0].Int())), nil
}

func nameIsTaken(conn host.Conn, name string) (bool, error) {
	rows, err := host.Query(conn, "SELECT 1 FROM main.sqlite_master WHERE name = ? COLLATE NOCASE AND type <> 'trigger'", value.Text(name))
	return len(rows) > 0, err
}

// createsOurs matches a statement that may be making a table with a name of ours.
var createsOurs = pattern.Lazy(`(?is)\bCREATE\b.*?\bTABLE\b[^(]*?\b(models|tree_models|tree_migrations)\b[^(]*?\bAS\b`)

// freeName is models, or tree_models where the user has something of that name.
func freeName(conn host.Conn) (string, error) {
	// Such a table is not in the schema until its statement ends, and would then be there twice.
	if slices.ContainsFunc(conn.Writing(), createsOurs().MatchString) {
		return "", errors.New("this statement creates a table whose name is needed for storing models; choose another name, or run SELECT tree_init() first")
	}
	for _, name := range []string{"models", "tree_models"} {
		taken, err := nameIsTaken(conn, name)
		if err != nil {
			return "", cannotStore(conn, err)
		}
		if !taken {
			return name, nil
		}
		// Another connection may have made ours just now.
		if table, err := findTable(conn); err != nil || table != "" {
			return table, err
		}
	}
	return "", errors.New("the names models and tree_models are both in use; rename one, so that models can be stored")
}

// migrate runs a file, and writes its version last, so that a run cut short is run again.
func migrate(conn host.Conn, table, file string, version int) error {
	script, err := migrations.FS.ReadFile(file)
	if err != nil {
		return err
	}
	for sql := strings.ReplaceAll(string(script), "{models}", table); strings.TrimSpace(sql) != ""; {
		var stmt host.Stmt
		if stmt, sql, err = conn.Prepare(sql); err != nil {
			return err
		}
		if _, err := host.Drain(stmt); err != nil {
			return err
		}
	}
	_, err = host.Query(conn, "INSERT OR IGNORE INTO main.tree_migrations VALUES (?)", value.Int(int64(version)))
	return err
}

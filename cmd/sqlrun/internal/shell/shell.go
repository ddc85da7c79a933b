// Package shell runs statements and dot commands on one connection.
package shell

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
	"github.com/sqlite-dtree/sqlite-dtree/internal/console"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

// Settings are how a shell starts.
type Settings struct {
	Style      output.Style
	OutputFile string
	ReadOnly   bool
	Echo       bool
}

// A Shell holds one connection for as long as it lives, so that transactions,
// TEMP tables and a database in memory last from one statement to the next.
type Shell struct {
	Settings
	*database
	files  [3]*output.File // from --output, .output and .once; the last that is set counts
	timer  bool
	nested int // scripts inside scripts
}

// The places in Shell.files.
const (
	fromFlag = iota
	fromOutput
	fromOnce
)

// Open starts a shell on a database file, or in memory if path is empty.
func Open(path string, settings Settings) (*Shell, error) {
	db, err := openDatabase(path, settings.ReadOnly)
	if err != nil {
		return nil, err
	}
	sh := &Shell{Settings: settings, database: db}
	if settings.OutputFile != "" {
		if sh.files[fromFlag], err = output.Create(settings.OutputFile, true); err != nil {
			db.close()
			return nil, err
		}
	}
	return sh, nil
}

// Close ends the shell, given how its work ended, and returns the first error.
func (sh *Shell) Close(err error) error {
	if err == errQuit {
		err = nil
	}
	for place := range sh.files {
		err = sh.finishFile(place, err)
	}
	return cmp.Or(err, sh.close())
}

func (sh *Shell) finishFile(place int, err error) error {
	if file := sh.files[place]; file != nil {
		sh.files[place] = nil
		return file.Finish(err)
	}
	return err
}

// out is where results go now, and in what style.
func (sh *Shell) out() (*os.File, output.Style) {
	to, style := os.Stdout, sh.Style
	for place, file := range sh.files {
		if file != nil && place == fromFlag {
			to, style.Format = file.File, cmp.Or(sh.Style.Format, file.Format)
		} else if file != nil {
			to, style.Format = file.File, cmp.Or(file.Format, sh.Style.Format)
		}
	}
	return to, style
}

// A database is a connection, both through sqlx and directly.
type database struct {
	path   string
	pool   *sqlx.DB
	conn   *sqlx.Conn
	direct console.Conn
}

func openDatabase(path string, readOnly bool) (db *database, err error) {
	if err := sqlext.Register(); err != nil {
		return nil, err
	}
	db = &database{path: path}
	if db.pool, err = sqlx.Open("sqlite", dataSourceName(path, readOnly)); err != nil {
		return nil, err
	}
	if db.conn, err = db.pool.Connx(context.Background()); err == nil {
		_, err = db.conn.ExecContext(context.Background(), "SELECT count(*) FROM sqlite_master")
	}
	if err == nil {
		db.direct, err = console.Attach(db.conn.Conn)
	}
	if err == nil {
		return db, nil
	}
	db.close()
	if strings.Contains(err.Error(), "not a database") {
		return nil, fmt.Errorf("%s is not a SQLite database; load data with --import %[1]s, or run a script with --file %[1]s", path)
	}
	return nil, fmt.Errorf("cannot open %s: %w", path, err)
}

func dataSourceName(path string, readOnly bool) string {
	parameters := "_pragma=busy_timeout(5000)"
	switch {
	case path == "" || path == ":memory:":
		if readOnly {
			parameters += "&_pragma=query_only(1)"
		}
		return ":memory:?" + parameters
	case readOnly:
		parameters += "&mode=ro"
	}
	if !strings.HasPrefix(path, "file:") {
		path = "file:" + (&url.URL{Path: filepath.ToSlash(filepath.Clean(path))}).EscapedPath()
	}
	if strings.Contains(path, "?") {
		return path + "&" + parameters
	}
	return path + "?" + parameters
}

func (db *database) close() error {
	if db.conn != nil {
		db.conn.Close()
	}
	return db.pool.Close()
}

// names runs a query of the shell's own that yields one text a row.
func (db *database) names(query string, args ...any) (names []string, err error) {
	err = db.conn.SelectContext(context.Background(), &names, query, args...)
	return names, err
}

package sqlext_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

var check = testenv.Check

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("got the error %v; want one with %q", err, word)
		}
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func open(t testing.TB, name string) *sqlx.DB {
	t.Helper()
	db, err := sqlext.Open(name)
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func newFile(t testing.TB) string { return filepath.Join(t.TempDir(), "test.db") }

func copyFile(t testing.TB, from string) string {
	path := newFile(t)
	check(t, os.WriteFile(path, []byte(readFile(t, from)), 0o666))
	return path
}

// withTables opens a database that has the tables of testdata/tables.sql.
func withTables(t testing.TB, name string) *sqlx.DB {
	t.Helper()
	db := open(t, name)
	run(t, db, readFile(t, "testdata/tables.sql"))
	return db
}

func run(t testing.TB, db *sqlx.DB, sql string, args ...any) {
	t.Helper()
	if _, err := db.Exec(sql, args...); err != nil {
		t.Fatalf("%.500s: %v", sql, err)
	}
}

func get[T any](t testing.TB, db *sqlx.DB, sql string, args ...any) (result T) {
	t.Helper()
	if err := db.Get(&result, sql, args...); err != nil {
		t.Fatalf("%.500s: %v", sql, err)
	}
	return result
}

package sqlext_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// A table is read from its pages, and a query of it by SQLite. tree_score gives each cell back as a key.
func TestATableReadFromItsPagesHasTheCellsThatSQLiteGives(t *testing.T) {
	const fill = `WITH RECURSIVE n (i, r) AS (SELECT 1, %d UNION ALL SELECT i + 1, r * 48271 %% 2147483647 FROM n WHERE i < 9000)
		INSERT INTO t (id, a, b, c) SELECT i * 3 - 9000, CASE r %% 7 WHEN 0 THEN NULL WHEN 1 THEN r %% 2 WHEN 2 THEN r / 7.0 WHEN 3 THEN 'é' || r WHEN 4 THEN zeroblob(r %% 9)
		ELSE (r - 1000000000) << (r / 8 %% 60 - 28) END, r %% 5 / 2.0, iif(r %% 300, r %% 99, format('%%.*c', r / 512 %% 9000, 'x') || r) FROM n;`
	for i, c := range []struct{ before, columns, after string }{
		{"", "id INTEGER PRIMARY KEY, a, b REAL, c TEXT", ""},
		{"PRAGMA page_size = 512; PRAGMA auto_vacuum = FULL;", "c, b FLOATING POINT, id INTEGER PRIMARY KEY DESC, a DOUBLE", "DELETE FROM t WHERE id % 5 = 0"},
		{"PRAGMA page_size = 65536; PRAGMA journal_mode = WAL;", "a, id INT PRIMARY KEY, b NUMERIC, c", "BEGIN; UPDATE t SET a = c WHERE id % 4 = 0"},
		{"", "id, a, c, b", "ALTER TABLE t DROP COLUMN b; ALTER TABLE t ADD COLUMN b REAL DEFAULT 7; UPDATE t SET b = 1 WHERE rowid < 8000"},
		{"PRAGMA reverse_unordered_selects = 1;", "id, a, b, c", ""},
		{"PRAGMA encoding = 'UTF-16le';", "id, a, b, c", ""},
		{"", "id, doubled AS (id * 2), a, b, c", ""},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			db := open(t, newFile(t))
			db.SetMaxOpenConns(1)
			check(t, second(db.Exec(c.before+"CREATE TABLE t ("+c.columns+");"+fmt.Sprintf(fill, 1+i)+c.after)))
			for _, column := range []string{"id", "a", "b", "c"} {
				got := get[string](t, db, "SELECT group_concat(quote(key)) FROM tree_score((SELECT tree_fit(id > 0, tree_row('id', id)) FROM t WHERE id BETWEEN -30 AND 30), 't', ?)", column)
				if got != get[string](t, db, "SELECT group_concat(quote("+column+")) FROM t NOT INDEXED") {
					t.Errorf("the column %s differs", column)
				}
			}
		})
	}
}

func TestADamagedPageIsAnError(t *testing.T) {
	path := newFile(t)
	db := open(t, path)
	check(t, second(db.Exec("CREATE TABLE t AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000) SELECT i / 7.0 AS x, i % 2 AS y FROM n")))
	check(t, db.Close())
	file := []byte(readFile(t, path))
	file[len(file)-5*4096] = 0x77 // the type of a page
	check(t, os.WriteFile(path, file, 0o666))
	if _, err := open(t, path).Exec("SELECT * FROM feature_gains('t', 'y')"); err == nil || !strings.Contains(err.Error(), "malformed") {
		t.Errorf("the error is %v", err)
	}
}

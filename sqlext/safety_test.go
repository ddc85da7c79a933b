package sqlext_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/functions"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

// Each argument of each function takes each odd value in turn, with good
// values in the others.
func TestOddArgumentsGiveAValueOrAClearError(t *testing.T) {
	good := map[string]string{
		"actual": "1", "score": "1", "probability": "0.5", "label": "'play'", "feature": "'windy'", "number": "1", "weight": "1", "p": "0.5", "base": "2", "source": "'weather'", "options": "'{}'",
		"name": "'other'", "value": "1", "model": "'m'", "class": "'yes'", "q": "0.5", "steps": "2", "coverage": "0.9", "key": "'play'", "x": "'humidity'", "y": "'outlook'",
		"row": `'{"outlook": "sunny", "humidity": 70, "windy": "true"}'`, "…": "'more', 1", "text": "'tree'",
	}
	odd := []string{"NULL", "''", "x''", "0", "-1", "1.5", "9e999", "9223372036854775807", "'word'", "'{'", "'[]'", "x'ff52ff'", "x'fc'",
		"CAST(x'fffe27' AS TEXT)", "'a' || char(0) || 'b'", "zeroblob(1000000)", "hex(zeroblob(500000))", "replace(hex(zeroblob(20000)), '00', '{\"a\":')"}
	statements := []string{readFile(t, "testdata/tables.sql"), "SELECT tree_train('m', 'weather', 'play');"}
	statements = append(strings.SplitAfter(strings.TrimSpace(statements[0]), ";\n"), statements[1])
	callers := make([]string, len(statements))
	for _, family := range functions.Catalogue {
		for _, e := range family.Entries {
			call := func(args []string) {
				sql := fmt.Sprintf("SELECT typeof(%s(%s));", e.Name, strings.Join(args, ", "))
				if e.Kind() == "table" {
					sql = fmt.Sprintf("SELECT count(*) FROM %s(%s);", e.Name, strings.Join(args, ", "))
				}
				statements, callers = append(statements, sql), append(callers, e.Name)
			}
			var args []string
			for _, name := range strings.FieldsFunc(e.Signature(), func(r rune) bool { return strings.ContainsRune("()[], ", r) })[1:] {
				args = append(args, good[name])
			}
			for i := range args {
				call(args[:i])
				for _, value := range odd {
					call(append(append(args[:i:i], value), args[i+1:]...))
				}
			}
			call(append(args, "1"))
		}
	}
	onBothHosts(t, func(t *testing.T, run host) {
		for i, got := range run(t, ":memory:", statements...) {
			isClear := strings.HasPrefix(got.err, callers[i]+": ") && len(got.err) < 1000 && !strings.Contains(got.err, "internal error")
			if got.err != "" && !isClear {
				t.Errorf("%s\n  %.300q", statements[i], got.err)
			}
		}
	})
}

// The file is made by hand, as a stranger could make it: SQLite would refuse
// most of these statements if they were run.
func TestAStrangersFileCannotTrainStoreOrRunASource(t *testing.T) {
	calls := []string{
		"tree_train('m', 'weather', 'play')", "tree_save('m', 'kept')", "tree_init()", "tree_cv('weather', 'play')",
		"tree_evaluate('kept', 'weather')", "tree_regions('kept', 'outlook', 'humidity', 'weather')",
	}
	queries := []string{
		"SELECT tree_fit(play, tree_row('a', 1)) FROM weather", "SELECT 1 FROM feature_gains('weather', 'play')",
		"SELECT 1 FROM tree_score('kept', 'weather')", "SELECT 1 FROM tree_steps('kept', 'weather')",
		"SELECT 1 FROM tree_confusion('kept', 'weather')", "SELECT 1 FROM tree_permutation('kept', 'weather')",
	}
	type trap struct{ object, sql, spring string }
	const insert = "INSERT INTO t (x) VALUES (1);"
	var traps []trap
	for _, call := range calls {
		queries = append(queries, "SELECT "+call)
		traps = append(traps,
			trap{"t", "CREATE TABLE t (x, y, CHECK (" + call + " IS NOT NULL))", insert},
			trap{"t", "CREATE TABLE t (x, y DEFAULT (" + call + "))", insert},
			trap{"t", "CREATE TABLE t (x, y AS (" + call + ") STORED)", insert},
			trap{"i", "CREATE INDEX i ON t (x || " + call + ")", insert},
			trap{"i", "CREATE INDEX i ON t (x) WHERE " + call + " IS NOT NULL", insert})
	}
	for _, query := range queries {
		traps = append(traps, trap{"v", "CREATE VIEW v AS " + query, "SELECT * FROM v;"},
			trap{"g", "CREATE TRIGGER g AFTER INSERT ON t BEGIN " + query + "; END", insert})
	}
	clean := newFile(t)
	db := withTables(t, clean)
	run(t, db, `SELECT tree_train('kept', 'weather', 'play');
		CREATE INDEX i ON t (x); CREATE VIEW v AS SELECT 1; CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; END`)
	onBothHosts(t, func(t *testing.T, runOn host) {
		for _, trap := range traps {
			path := copyFile(t, clean)
			forger := open(t, path+"?_pragma=writable_schema(1)&_pragma=synchronous(0)")
			run(t, forger, "UPDATE sqlite_master SET sql = ? WHERE name = ?", trap.sql, trap.object)
			forger.Close()
			if got := runOn(t, path, trap.spring); !strings.Contains(got[0].err, "unsafe use") {
				t.Errorf("%s\n  gave %q", trap.sql, got)
			}
		}
	})
}

func TestRegisterTwice(t *testing.T) {
	check(t, sqlext.Register())
	check(t, sqlext.Register())
	if got := get[float64](t, open(t, ":memory:"), "SELECT binary_entropy(0.5)"); got != 1 {
		t.Errorf("binary_entropy(0.5) = %v", got)
	}
}

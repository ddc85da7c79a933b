package sqlext_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/functions"
)

const samePredictions = `
SELECT count(*) = (SELECT count(*) FROM answers), count(*) >= 1500 FROM (SELECT * FROM answers INTERSECT
    SELECT name, key, prediction, confidence, probability, node, stopped_at FROM models, tree_score(name, 'sample'));
--> 1|1
`

// A boosted model's link calls exp, whose last bit differs among processors.
const closePredictions = `
SELECT count(*) = (SELECT count(*) FROM answers), count(*) >= 1500
FROM answers a JOIN (SELECT name, s.* FROM models, tree_score(name, 'sample') s) b USING (name, key)
WHERE abs(a.prediction - b.prediction) + ifnull(abs(a.confidence - b.confidence), 0) < 1e-13 AND (a.confidence IS NULL) = (b.confidence IS NULL);
--> 1|1
`

// Each file was written by a release, and must never be written again.
func TestReleasedDatabasesOpenWithTheSamePredictions(t *testing.T) {
	onBothHosts(t, checkReleasedDatabases)
}

func checkReleasedDatabases(t *testing.T, run host) {
	paths, err := filepath.Glob("testdata/released/*.db")
	if err != nil || len(paths) == 0 {
		t.Fatal("no released database", err)
	}
	for _, path := range paths {
		compare := closePredictions
		if isUnboosted := slices.Contains([]string{"format-1.db", "format-1-smooth.db"}, filepath.Base(path)); isUnboosted {
			compare = samePredictions
		}
		runSteps(t, run, copyFile(t, path), parseSteps(compare+"SELECT tree_train('new', 'weather', 'play');\nDELETE FROM models WHERE name = 'new';\n"+compare))
	}
}

func TestAReleasedProfileIsReadWhole(t *testing.T) {
	runSteps(t, inGo, copyFile(t, "testdata/released/1.2.0.db"), parseSteps(`
SELECT count(*) = (SELECT count(*) FROM drifts), count(DISTINCT name) FROM (SELECT * FROM drifts INTERSECT
    SELECT name, feature, nulls_then, unseen FROM (SELECT * FROM models WHERE name <> 'imported'), tree_drift(model, 'sample'));
--> 1|5
`))
}

func TestAModelWithoutAProfileSaysWhatItCannotKnow(t *testing.T) {
	db := open(t, copyFile(t, "testdata/released/format-1.db"))
	if _, err := db.Exec("SELECT * FROM tree_drift('auto', 'sample')"); err == nil || !strings.Contains(err.Error(), "train it again") {
		t.Errorf("tree_drift gave %v", err)
	}
	if page := get[string](t, db, "SELECT tree_report('auto', 'training')"); !strings.Contains(page, "is a guess") {
		t.Error("the report does not say that it guesses")
	}
}

// The hashes of a fingerprint are stored, so they must never change.
func TestAReleasedFingerprintKnowsItsRows(t *testing.T) {
	db := open(t, copyFile(t, "testdata/released/format-1-boost-derived.db"))
	for name, label := range map[string]string{"tree": "y / 2.0", "classes": "y / 7"} {
		if got := get[string](t, db, "SELECT tree_evaluate(?, ?) ->> 'warnings'", name, "SELECT *, "+label+" AS z FROM training"); !strings.Contains(got, "These are the training rows") {
			t.Errorf("%s has the warnings %s", name, got)
		}
	}
}

// A line of the golden file may be added to, but never changed or removed.
func TestSQLSignatures(t *testing.T) {
	var lines strings.Builder
	for _, family := range functions.Catalogue {
		for _, e := range family.Entries {
			fmt.Fprintln(&lines, strings.TrimSpace(fmt.Sprint(e.Kind(), " ", []string{"pure", "harmless", "direct"}[e.Safety], " ", e.Signature(), " ", strings.Join(e.Columns, ", "))))
		}
	}
	db := withTables(t, ":memory:")
	run(t, db, "SELECT tree_train('m', 'weather', 'play')")
	fmt.Fprintln(&lines, "models:", get[string](t, db, "SELECT group_concat(name, ', ') FROM pragma_table_info('models')"))
	testenv.Golden(t, "testdata/signatures.golden", lines.String())
}

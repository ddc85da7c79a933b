package sqlext_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/functions"
)

// Each stored answer must be given again. A boosted model's link calls exp, whose last bit differs among processors.
const samePredictions = `
SELECT count(*) = (SELECT count(*) FROM answers), count(*) >= 1500
FROM answers a JOIN (SELECT name, s.*, iif(algorithm IN ('boost', 'lightgbm', 'scorecard'), iif(name = 'forecast', 1e-11, 1e-13), 0) AS slack FROM models, tree_score(name, 'sample') s) b USING (name, key)
WHERE (a.prediction IS b.prediction OR typeof(a.prediction) = 'real' AND abs(a.prediction - b.prediction) < slack)
    AND (a.confidence IS b.confidence OR abs(a.confidence - b.confidence) < slack)
    AND (a.probability IS b.probability OR abs(a.probability - b.probability) < slack)
    AND a.node IS b.node AND a.stopped_at IS b.stopped_at;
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
		runSteps(t, run, copyFile(t, path), parseSteps(samePredictions+"SELECT tree_train('new', 'weather', 'play');\nDELETE FROM models WHERE name = 'new';\n"+samePredictions))
	}
}

func TestAReleasedProfileIsReadWhole(t *testing.T) {
	runSteps(t, inGo, copyFile(t, "testdata/released/1.2.0.db"), parseSteps(`
SELECT count(*) = (SELECT count(*) FROM drifts), count(DISTINCT name) FROM (SELECT * FROM drifts INTERSECT
    SELECT name, feature, round(drift, 9), nulls_then, unseen FROM (SELECT * FROM models WHERE name <> 'imported'), tree_drift(model, 'sample'));
--> 1|5
SELECT tree_evaluate('tweedie', 'SELECT *, max(0, y - 8) AS z FROM training') ->> 'warnings' LIKE '%These are the training rows%';
--> 1
`))
}

func TestReleasedRangesAndPointsAreReadWhole(t *testing.T) {
	runSteps(t, inGo, copyFile(t, "testdata/released/1.3.0.db"), parseSteps(`
SELECT count(*), max(abs(a.low - b.low) + abs(a.high - b.high)) < 1e-9 FROM ranges a
JOIN (SELECT name, key, low, high FROM models, tree_score(model, 'sample')) b USING (name, key) WHERE a.low NOT NULL;
--> 120|1
SELECT count(*) FROM tree_rules('scorecard') WHERE NOT instr((SELECT card FROM texts), ' ' || format('%+d', prediction)) AND prediction <> 0;
--> 0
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

func TestThePackageForNpmHasThisVersion(t *testing.T) {
	if want := `"version": "` + functions.Version + `"`; !strings.Contains(readFile(t, testenv.Root("package.json")), want) {
		t.Errorf("package.json lacks %s", want)
	}
}

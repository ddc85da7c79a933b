package sqlext_test

import (
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/scratch"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// Training itself is compared in package id3, byte for byte.
func TestJudgingFromAFileGivesTheSameResults(t *testing.T) {
	db := open(t, ":memory:")
	run(t, db, `CREATE TABLE t AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 70000)
		SELECT i * 7919 % 1009 AS a, i * 104729 % 997 / 10.0 AS b, 'c' || (i * 31 % 7) AS c, i % 211 AS shop, i / 700 AS day,
		       CASE WHEN (i * 7919 % 1009 > 600) = (i % 9 > 0) THEN 'yes' ELSE 'no' END AS y FROM n`)
	const common = `"bins": 32, "max_depth": 3, "folds": 3, "features": ["a", "b", "c"]`
	const predictions = `SELECT group_concat(concat_ws(' ', key, fold, prediction, probability)) FROM tree_cv_predict('t', 'y', ?)`
	for _, c := range []struct{ query, options string }{
		{`SELECT tree_cv('t', 'y', ?) -> 'scores'`, `"metric": "log_loss"`},
		{`SELECT tree_cv('t', 'y', ?) -> 'scores'`, `"group": "shop", "algorithm": "forest", "trees": 2`},
		{`SELECT tree_cv('t', 'y', ?) -> 'scores'`, `"time": "day", "algorithm": "boost", "trees": 2`},
		{predictions, `"group": "shop"`},
	} {
		inMemory, onFile := "{"+common+", "+c.options+"}", "{"+common+", "+c.options+`, "max_memory_mb": 8}`
		t.Run(c.options, func(t *testing.T) {
			if get[string](t, db, c.query, inMemory) != get[string](t, db, c.query, onFile) {
				t.Error("the file gives other results")
			}
			// Without a place for it, the same call shows that it used the file.
			testenv.WithoutTemporaryFolder(t)
			wantError(t, db.Get(new(string), c.query, onFile), "set "+scratch.FolderVariable+" ")
		})
	}
}

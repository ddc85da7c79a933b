package sqlext_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// DTREE_OLD_PEERS lists Pythons that each have an earlier XGBoost or LightGBM.
func TestEachVersionsFilesGiveItsAnswersOrAreRefused(t *testing.T) {
	testenv.Full(t)
	pythons := filepath.SplitList(os.Getenv("DTREE_OLD_PEERS"))
	if len(pythons) == 0 {
		testenv.Missing(t, "DTREE_OLD_PEERS, which .ci/run sets")
	}
	t.Setenv("OMP_NUM_THREADS", "1")
	for _, python := range append(pythons, testenv.PeersPython(t)) {
		t.Run(filepath.Base(filepath.Join(python, "..", "..")), func(t *testing.T) {
			folder, db := t.TempDir(), open(t, ":memory:")
			testenv.Run(t, "", python, filepath.Join("testdata", "peers", "versions.py"), folder)
			var saved struct {
				Rows  string
				Cases []struct {
					Name, Path, Needs, Options string
					Want                       []float64
				}
			}
			check(t, json.Unmarshal([]byte(readFile(t, filepath.Join(folder, "cases"))), &saved))
			run(t, db, `CREATE TABLE t AS SELECT value ->> 0 AS "floor area", value ->> 1 AS shop, value ->> 2 AS town FROM json_each(?)`, saved.Rows)
			for _, c := range saved.Cases {
				t.Run(c.Name, func(t *testing.T) {
					file := []byte(readFile(t, c.Path))
					if _, err := db.Exec("SELECT tree_import(?)", file); c.Needs != "" {
						wantError(t, err, c.Needs)
					}
					if len(c.Want) == 0 {
						return
					}
					var got []float64
					check(t, db.Select(&got, "SELECT ifnull(probability, prediction) FROM tree_score(tree_import(?, ?), 't')", file, c.Options))
					for i, want := range c.Want {
						if math.Abs(got[i]-want) > min(1e-5*max(1, math.Abs(want)), 0.01*math.Abs(want)+1e-7) {
							t.Fatalf("row %d gets %v; want %v", i, got[i], want)
						}
					}
				})
			}
		})
	}
}

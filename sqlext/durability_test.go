package sqlext_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

// Two models of many pages each, which are trained under one name in turn.
var trainings = [2]string{
	`SELECT tree_train('m', 'SELECT r AS x, i % 2 AS y FROM n', 'y', '{"algorithm": "id3"}')`,
	`SELECT tree_train('m', 'SELECT r AS x, i % 3 AS y FROM n', 'y', '{"algorithm": "id3"}')`,
}

const retrainForEver = "DTREE_TEST_RETRAIN"

// TestMain lets the test program be the process that gets killed.
func TestMain(m *testing.M) {
	if name := os.Getenv(retrainForEver); name != "" {
		db, err := sqlext.Open(name)
		fmt.Println("started")
		for i := 0; err == nil; i++ {
			if _, err = db.Exec(trainings[i%2]); err == nil {
				fmt.Println("stored")
			}
		}
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func storedModel(t *testing.T, db *sqlx.DB) string {
	t.Helper()
	if verdict := get[string](t, db, "PRAGMA integrity_check"); verdict != "ok" {
		t.Fatal(verdict)
	}
	if get[int](t, db, "SELECT count(*) FROM sqlite_master WHERE name = 'models'") == 0 {
		return ""
	}
	return get[string](t, db, "SELECT coalesce((SELECT CAST(model AS TEXT) FROM models), '')")
}

func TestAKillLeavesTheOldOrTheNewModel(t *testing.T) {
	kills := 200
	if testing.Short() || !testenv.IsFull() {
		kills = 20
	}
	empty, whole := newFile(t), []string{}
	withTables(t, empty).Close()
	for _, training := range trainings {
		db := withTables(t, ":memory:")
		run(t, db, training)
		whole = append(whole, storedModel(t, db))
	}
	random, seen := rand.New(rand.NewPCG(0, 0)), map[string]int{}
	var name, before string
	for i := range kills {
		if i%10 == 0 { // a new file, so that the first migration is killed too
			name, before = copyFile(t, empty)+"?_pragma=journal_mode("+[]string{"DELETE", "WAL"}[i/10%2]+")", ""
		}
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), retrainForEver+"="+name)
		out, err := child.StdoutPipe()
		check(t, err)
		check(t, child.Start())
		lines := bufio.NewScanner(out)
		// Some kills wait for one or two stores, so that a slow machine tests those too.
		awaited := i % 10 % 3
		for range 1 + awaited {
			lines.Scan()
		}
		time.Sleep(time.Duration(random.Int64N(int64(40 * time.Millisecond))))
		check(t, child.Process.Kill())
		stores := awaited
		for last := lines.Text(); ; last = lines.Text() {
			if last != "started" && last != "stored" {
				t.Fatalf("the child failed by itself: %s", last)
			}
			if !lines.Scan() {
				break
			}
			stores++
		}
		child.Wait()

		db := open(t, name)
		after := storedModel(t, db)
		if (after != before || stores > 0) && !slices.Contains(whole, after) {
			t.Fatalf("kill %d, after %d stores, left %d bytes that are neither model", i, stores, len(after))
		}
		if before, seen[after] = after, seen[after]+1; i%10 == 9 {
			run(t, db, trainings[0])
		}
		db.Close()
	}
	if !testing.Short() && (seen[whole[0]] == 0 || seen[whole[1]] == 0) {
		t.Errorf("the kills left the first model %d times and the second %d times; want both", seen[whole[0]], seen[whole[1]])
	}
}

func TestAFailedStoreLeavesTheOldModel(t *testing.T) {
	path := newFile(t)
	db := withTables(t, path)
	run(t, db, "SELECT tree_train('m', 'weather', 'play')")
	old := storedModel(t, db)
	fails := func(t *testing.T, parameters string, words ...string) {
		_, err := open(t, "file:"+path+"?"+parameters).Exec(trainings[0])
		wantError(t, err, append(words, "tree_train")...)
	}
	for name, test := range map[string]func(*testing.T){
		"full": func(t *testing.T) {
			fails(t, fmt.Sprintf("_pragma=max_page_count(%d)", get[int](t, db, "PRAGMA page_count")), "full", "(13)")
		},
		"read-only": func(t *testing.T) { fails(t, "mode=ro", "readonly", "tree_fit", "(8)") },
		"busy with a writer": func(t *testing.T) {
			tx := db.MustBegin()
			defer tx.Rollback()
			tx.MustExec("INSERT INTO t VALUES (1, 2)")
			fails(t, "_pragma=busy_timeout(10)", "locked", "BEGIN IMMEDIATE", "(5)")
		},
		"busy with a reader": func(t *testing.T) {
			rows, err := db.Query("SELECT * FROM n")
			check(t, err)
			defer rows.Close()
			fails(t, "_pragma=busy_timeout(10)", "locked", "open queries")
		},
		"cancelled": func(t *testing.T) {
			for _, endless := range []string{
				`SELECT tree_train('m', 'SELECT a.i AS x, b.i AS y FROM n AS a, n AS b, n AS c, n AS d WHERE a.r + b.r + c.r + d.r = 1', 'y')`,
				`SELECT tree_train('m', 'SELECT a.i + 1000 * b.i AS x, a.i % 2 AS y FROM n AS a, n AS b WHERE b.i < 200', 'y', '{"algorithm": "id3"}')`,
				`SELECT tree_train('m', 'SELECT a.i AS x, a.r % b.i AS y FROM n AS a, n AS b WHERE b.i < 50', 'y', '{"algorithm": "boost", "trees": 10000}')`,
			} {
				ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
				_, err := db.ExecContext(ctx, endless)
				if cancel(); !errors.Is(err, context.DeadlineExceeded) && !strings.Contains(fmt.Sprint(err), "interrupted") {
					t.Errorf("got %v", err)
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			if test(t); storedModel(t, db) != old {
				t.Error("the model changed")
			}
		})
	}
}

func TestAStoreFromAStaleSnapshotNamesTheFix(t *testing.T) {
	db := withTables(t, newFile(t)+"?_pragma=journal_mode(WAL)")
	run(t, db, "SELECT tree_init()")
	tx := db.MustBegin()
	defer tx.Rollback()
	tx.MustExec("SELECT count(*) FROM n")
	run(t, db, "INSERT INTO t VALUES (1, 2)")
	_, err := tx.Exec(trainings[0])
	wantError(t, err, "tree_train", "BEGIN IMMEDIATE")
	if strings.Contains(err.Error(), "timeout") {
		t.Errorf("no timeout would help, but the error is %v", err)
	}
}

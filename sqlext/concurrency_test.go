package sqlext_test

import (
	"database/sql"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"
)

// Generation g of a model predicts g for every row. So a reader can tell a
// torn model, and one older than what was committed before it asked.
func TestReadersNeverSeeATornOrStaleModel(t *testing.T) {
	const generations, writers, readers = 25, 2, 6
	for mode, name := range map[string]string{
		"WAL": newFile(t) + "?_pragma=journal_mode(WAL)&", "rollback": newFile(t) + "?", "memory": ":memory:?",
	} {
		t.Run(mode, func(t *testing.T) {
			db := withTables(t, name+"_pragma=busy_timeout(120000)&_pragma=synchronous(0)")
			retrain := func(model, g int) error {
				_, err := db.Exec(`SELECT tree_train(?, 'SELECT r AS x, ' || ? || ' + i % 2 / 4.0 AS y FROM n LIMIT 400', 'y', '{"algorithm": "id3"}')`, fmt.Sprint(model), g)
				return err
			}
			var committed [writers]atomic.Int64
			group, ctx := errgroup.WithContext(t.Context())
			for model := range writers {
				check(t, retrain(model, 0))
			}
			for model := range writers {
				group.Go(func() error {
					for g := 1; g <= generations; g++ {
						if err := retrain(model, g); err != nil {
							return err
						}
						committed[model].Store(int64(g))
					}
					return nil
				})
			}
			for reader := range readers {
				query := []string{
					"SELECT min(p), max(p) FROM (SELECT CAST(tree_predict(?, tree_row('x', r)) AS INTEGER) AS p FROM n LIMIT 20)",
					"SELECT min(p), max(p) FROM (SELECT CAST(tree_predict(model, json_object('x', r)) AS INTEGER) AS p FROM models, n WHERE name = ? LIMIT 20)",
					"SELECT CAST(min(prediction) AS INTEGER), CAST(max(prediction) AS INTEGER) FROM tree_score(?, 'SELECT r AS x FROM n LIMIT 20')",
				}[reader%3]
				group.Go(func() error {
					stmt, err := db.Prepare(query)
					for i, least := 0, int64(0); err == nil && ctx.Err() == nil && least < generations && i < 300; i++ {
						var low, high int64
						least = committed[reader%writers].Load()
						if err = stmt.QueryRow(fmt.Sprint(reader%writers)).Scan(&low, &high); err == nil && (low != high || low < least) {
							err = fmt.Errorf("saw generations %d to %d after %d was committed", low, high, least)
						}
					}
					return err
				})
			}
			check(t, group.Wait())
		})
	}
}

// memory is the Go heap, and on Linux the whole process, which includes SQLite's memory.
func memory() (heap, process int) {
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if status, err := os.ReadFile("/proc/self/statm"); err == nil {
		process, _ = strconv.Atoi(strings.Fields(string(status))[1])
	}
	return int(stats.HeapAlloc), process * os.Getpagesize()
}

func TestMemoryStaysFlat(t *testing.T) {
	if testing.Short() {
		t.Skip("this takes seconds, and the race detector keeps memory of its own")
	}
	path := newFile(t)
	db := withTables(t, path)
	run(t, db, "SELECT tree_train('m', 'weather', 'play')")
	const row = "tree_row('outlook', 'sunny', 'humidity', a.i, 'windy', 1)"
	for name, round := range map[string]func(){
		"250,000 calls": func() { run(t, db, "SELECT count(tree_predict('m', "+row+")) FROM n AS a, n AS b WHERE b.i <= 250") },
		"750 connections": func() {
			for range 750 {
				conn, err := sql.Open("sqlite", path)
				check(t, err)
				_, err = conn.Exec("SELECT tree_explain('m', " + row + "), entropy(a.i), (SELECT key FROM tree_score('m', 'weather')) FROM n AS a WHERE a.rowid = 1")
				check(t, err)
				if _, err = conn.Exec("SELECT * FROM tree_score('m', 'n')"); err == nil {
					t.Fatal("a source without the features was scored")
				}
				check(t, conn.Close())
			}
		},
	} {
		round()
		heap, process := memory()
		for range 4 {
			round()
		}
		if heapAfter, processAfter := memory(); heapAfter-heap > 200<<10 || processAfter-process > 8<<20 {
			t.Errorf("four rounds of %s grew the heap by %d bytes and the process by %d", name, heapAfter-heap, processAfter-process)
		}
	}
}

func TestMemoryIsOneDatabaseForEachOpen(t *testing.T) {
	db, other := open(t, ":memory:"), open(t, ":memory:")
	db.SetMaxIdleConns(0) // so that every statement has a new connection
	run(t, db, "CREATE TABLE t (x)")
	const tables = "SELECT count(*) FROM sqlite_master"
	if here, there := get[int](t, db, tables), get[int](t, other, tables); here != 1 || there != 0 {
		t.Errorf("the database has %d tables and another has %d; want 1 and 0", here, there)
	}
}

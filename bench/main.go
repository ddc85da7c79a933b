//go:build unix

// Bench times sqlite-dtree beside its peers, and prints Markdown tables. Run it
// from the root of the checkout; docs/contributing/benchmarks.md gives the method.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"
)

var (
	rows   = flag.Int("rows", 1_000_000, "rows in the table")
	runs   = flag.Int("runs", 3, "runs of each case, of which the median counts")
	python = flag.String("python", "", "a Python with pandas, scikit-learn and lightgbm; without one the peers are left out")
	parts  = flag.String("parts", "speed,shapes,estimator,boosting,imported,judging,large,cliffs,file,remote", "what to measure")

	postgres = flag.String("postgres", "", "the URL of a PostgreSQL in which the table dtree_bench may be made and dropped")
	spark    = flag.String("spark", "", "the URL of a Spark Connect server on this machine")
	pyspark  = flag.String("pyspark", "python3", "a Python with pyspark, for MLlib")
)

// A bench is a folder with the programs and tables to measure.
type bench struct{ folder, sqlrun, extension string }

func (b *bench) path(name string) string { return filepath.Join(b.folder, name) }

func main() {
	flag.Parse()
	folder, err := os.MkdirTemp("", "dtree-bench")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	b := &bench{folder: folder, sqlrun: filepath.Join(folder, "sqlrun"), extension: filepath.Join(folder, "dtree.so")}
	must("go", "build", "-tags", "spark", "-o", b.sqlrun, "./cmd/sqlrun")
	if _, err := run("go", "build", "-tags", "loadable", "-buildmode=c-shared", "-o", b.extension, "./sqlext/loadable"); err != nil || !hasShell() {
		log.Print("leaving out dtree.so, which needs gcc, libsqlite3-dev and sqlite3")
		b.extension = ""
	}
	for part := range strings.SplitSeq(*parts, ",") {
		measure, known := map[string]func(){"speed": b.speed, "shapes": b.shapes, "estimator": b.estimator, "boosting": b.boosting, "imported": b.imported, "judging": b.judging, "large": b.large, "cliffs": b.cliffs, "file": b.onFile, "remote": b.remote}[part]
		if !known {
			log.Panicf("no part %q", part)
		}
		measure()
	}
}

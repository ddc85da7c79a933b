//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"strings"
)

const depth10 = `{"algorithm": "id3", "split": "binary", "max_depth": 10}`

func training(name, options string) string {
	return fmt.Sprintf("SELECT tree_train('%s', 't', 'label', '%s') ->> 'leaves'", name, options)
}

// peer is a job whose time is the peer's fit alone, and which prints its loading time and accuracy.
func (b *bench) peer(name string) func() result {
	return func() result {
		if *python == "" {
			return result{}
		}
		r := must(*python, "bench/peers.py", b.path("speed.db"), name)
		var loading, accuracy float64
		if _, err := fmt.Sscan(r.printed, &loading, &r.seconds, &r.predicting, &accuracy); err != nil {
			log.Panic(err)
		}
		r.printed = fmt.Sprintf(" after %.1f s of loading; accuracy %.3f", loading, accuracy)
		return r
	}
}

func (b *bench) accuracy(model string) string { return b.accuracyIn("speed.db", model) }

func (b *bench) accuracyIn(database, model string) string {
	return b.inGo(database, "SELECT round(tree_evaluate('"+model+"', 'holdout') ->> 'accuracy', 4)")().printed
}

func (b *bench) loadSpeed() {
	if _, err := os.Stat(b.path("speed.db")); err == nil {
		return
	}
	b.load("speed.db", "holdout", mixedColumns, *rows/10, 2, mixed)
	b.load("speed.db", "t", mixedColumns, *rows, 1, mixed)
}

func (b *bench) speed() {
	b.loadSpeed()
	b.trainings()
	b.queries()
}

func (b *bench) trainings() {
	cases := []struct{ title, model, options, peer string }{
		{"depth 10", "shallow", depth10, "lightgbm"},
		{"depth 10, 255 bins", "binned", `{"algorithm": "id3", "split": "binary", "max_depth": 10, "bins": 255}`, "lightgbm"},
		{"default options", "default", "{}", "lightgbm"},
		{"unlimited depth", "deep", `{"algorithm": "id3", "split": "binary"}`, "scikit-learn tree"},
		{"forest of 10", "forest", `{"algorithm": "forest", "trees": 10}`, "scikit-learn forest"},
	}
	header("training", "sqlrun", "dtree.so", "leaves", "accuracy", "peer's fit alone", "sqlrun / peer", "dtree.so / peer")
	for _, c := range cases {
		sql := training(c.model, c.options)
		jobs := []func() result{b.inGo("speed.db", sql), b.inShell("speed.db", sql), b.peer(c.peer)}
		if c.peer != "lightgbm" { // minutes each, so once
			slow := jobs[2]()
			jobs[2] = func() result { return slow }
		}
		r := medians(jobs...)
		row(c.title, r[0].String(), r[1].String(), r[0].printed, b.accuracy(c.model), c.peer+": "+r[2].String()+r[2].printed,
			times(r[0].seconds, r[2].seconds), times(r[1].seconds, r[2].seconds))
	}
}

// tested spells the features that a model tests: as a plain scan, and as the arguments of a row.
func (b *bench) tested(model string) (scan, pairs string) {
	var counts, arguments []string
	for _, name := range strings.Fields(b.inGo("speed.db", "SELECT DISTINCT feature FROM tree_nodes('"+model+"')")().printed) {
		counts, arguments = append(counts, "count("+name+")"), append(arguments, "'"+name+"', "+name)
	}
	return "SELECT " + strings.Join(counts, ", ") + " FROM t", strings.Join(arguments, ", ")
}

func (b *bench) queries() {
	scan, pairs := b.tested("shallow")
	deepScan, deepPairs := b.tested("deep")
	joined := func(model, pairs string) string {
		return "SELECT count(tree_predict(model, tree_row(" + pairs + "))) FROM models, t WHERE name = '" + model + "'"
	}
	header("query", "beside", "sqlrun", "ratio", "dtree.so", "ratio")
	for _, c := range []struct{ title, sql, beside, plain string }{
		{"`info_gain`", "SELECT info_gain(label, c2) FROM t", "`GROUP BY`", "SELECT label, c2, count(*) FROM t GROUP BY 1, 2"},
		{"`tree_score`", "SELECT count(prediction) FROM tree_score('shallow', 't')", "a scan", scan},
		{"`tree_score`, forest of 10", "SELECT count(prediction) FROM tree_score('forest', 't')", "a scan", deepScan},
		{"`tree_predict`, `tree_row`", "SELECT count(tree_predict('shallow', tree_row(" + pairs + "))) FROM t", "a scan", scan},
		{"the same by joined BLOB", joined("shallow", pairs), "a scan", scan},
		{"the same by name, unlimited depth", "SELECT count(tree_predict('deep', tree_row(" + deepPairs + "))) FROM t", "a scan", deepScan},
		{"`tree_predict`, `json_object`", "SELECT count(tree_predict('shallow', json_object(" + pairs + "))) FROM t",
			"`json_object`", "SELECT count(json_object(" + pairs + ")) FROM t"},
	} {
		r := medians(b.inGo("speed.db", c.sql), b.inGo("speed.db", c.plain), b.inShell("speed.db", c.sql), b.inShell("speed.db", c.plain))
		row(c.title, c.beside, fmt.Sprintf("%.2f s / %.2f s", r[0].seconds, r[1].seconds), times(r[0].seconds, r[1].seconds),
			fmt.Sprintf("%.2f s / %.2f s", r[2].seconds, r[3].seconds), times(r[2].seconds, r[3].seconds))
	}

	importing := func(command ...string) func() result {
		return func() result {
			defer os.Remove(b.path("import.db"))
			if command[0] == "sqlite3" && !hasShell() {
				return result{}
			}
			return must(command...)
		}
	}
	r := medians(importing(b.sqlrun, b.path("import.db"), "--import", b.path("rows.csv"), "SELECT 1"),
		importing("sqlite3", b.path("import.db"), ".import --csv "+b.path("rows.csv")+" t"), func() result { return must(b.sqlrun, "SELECT 1") })
	header("command", "sqlrun", "sqlite3", "ratio")
	row("CSV import", r[0].String(), r[1].String(), times(r[0].seconds, r[1].seconds))
	row("`SELECT 1`", r[2].String(), "", "")
}

func (b *bench) large() {
	b.load("small.db", "t", mixedColumns, *rows, 1, mixed)
	for seed := range uint64(10) {
		b.load("large.db", "t", mixedColumns, *rows, seed+1, mixed)
	}
	defer os.Remove(b.path("large.db"))
	header("training", fmt.Sprint(*rows, " rows"), fmt.Sprint(10**rows, " rows"), "time", "memory")
	for _, c := range [][2]string{{"depth 10", depth10}, {"default options", "{}"}, {"100 rounds of boosting", boost100}} {
		r := medians(b.inGo("small.db", training("m", c[1])), b.inGo("large.db", training("m", c[1])))
		row(c[0], r[0].String(), r[1].String(), times(r[1].seconds, r[0].seconds), times(r[1].megabytes, r[0].megabytes))
	}
}

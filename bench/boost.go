//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
)

const boost100 = `{"algorithm": "boost", "trees": 100, "learning_rate": 0.1, "max_leaves": 31}`

func (b *bench) boosting() {
	b.loadSpeed()
	scoring := b.inGo("speed.db", "SELECT count(prediction) FROM tree_score('boost100', 't')")
	r := medians(b.inGo("speed.db", training("boost100", boost100)), b.inGo("speed.db", training("boost", `{"algorithm": "boost"}`)),
		b.peer("lightgbm boost"), b.peer("xgboost boost"), scoring)
	lightgbm, xgboost := r[2], r[3]
	header("boosting", "sqlrun", "accuracy", "sqlrun / LightGBM", "sqlrun / XGBoost")
	row("100 rounds of 31 leaves", r[0].String(), b.accuracy("boost100"), times(r[0].seconds, lightgbm.seconds), times(r[0].seconds, xgboost.seconds))
	row("`tree_score` of that", r[4].String(), "", times(r[4].seconds, lightgbm.predicting), times(r[4].seconds, xgboost.predicting))
	row("defaults", r[1].String(), b.accuracy("boost"), times(r[1].seconds, lightgbm.seconds), times(r[1].seconds, xgboost.seconds))
	header("peer, 100 rounds of 31 leaves", "fit", "predict")
	for i, peer := range []result{lightgbm, xgboost} {
		row([]string{"LightGBM", "XGBoost"}[i], strings.TrimSpace(peer.String()+peer.printed), fmt.Sprintf("%.2f s", peer.predicting))
	}
}

// imported scores the peers' own models of 300 trees.
func (b *bench) imported() {
	if *python == "" {
		return
	}
	const database = "shape.db"
	defer os.Remove(b.path(database))
	s := tableShapes[0]
	b.load(database, "t", s.columns(), *rows/2, 1, s.maker())
	header("300 trees from", "`tree_score`", "a scan", "its own `predict`", "(`tree_score` − scan) / that")
	for _, peer := range []string{"LightGBM", "XGBoost"} {
		file := b.path(peer + ".json")
		theirs, err := strconv.ParseFloat(must(*python, "bench/imported.py", b.path(database), peer, file).printed, 64)
		if err != nil {
			log.Panic(err)
		}
		b.inGo(database, "SELECT tree_save('m', tree_import(readfile("+sqltext.String(file)+")))")()
		r := medians(b.inGo(database, "SELECT count(prediction) FROM tree_score('m', 't')"), b.inGo(database, "SELECT count("+strings.Join(numbered("x", s.numbers), "), count(")+") FROM t"))
		row(peer, fmt.Sprintf("%.2f s", r[0].seconds), fmt.Sprintf("%.2f s", r[1].seconds), fmt.Sprintf("%.2f s", theirs), times(r[0].seconds-r[1].seconds, theirs))
	}
}

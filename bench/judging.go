//go:build unix

package main

import "fmt"

// judging times what follows training, at two sizes ten times apart.
func (b *bench) judging() {
	b.loadSpeed()
	b.load("tenth.db", "t", mixedColumns, *rows/10, 1, mixed)
	for _, database := range []string{"speed.db", "tenth.db"} { // the same model, so that only the rows differ
		b.inGo(database, `SELECT tree_train('judged', 'SELECT * FROM t LIMIT 10000', 'label', '`+boost100+`')`)()
	}
	header("judging", fmt.Sprint(*rows/10, " rows"), fmt.Sprint(*rows, " rows"), "time")
	for _, c := range [][2]string{
		{"`roc_auc`", "SELECT roc_auc(label = 'high', x0) FROM t"},
		{"`tree_evaluate`", "SELECT tree_evaluate('judged', 't')"},
		{"`tree_thresholds`", "SELECT count(*) FROM tree_thresholds('judged', 't', 'high')"},
		{"`tree_dependence`", "SELECT count(*) FROM tree_dependence('judged', 't', 'x0', 'high')"},
		{"`tree_contributions`", "SELECT sum(contribution) FROM tree_contributions('judged', 't')"},
		{"training the default tree", training("default", "{}")},
		{"`tree_cv_predict` of that", "SELECT count(*) FROM tree_cv_predict('t', 'label')"},
		{"`tree_report` of that", "SELECT length(tree_report('default', 't'))"},
		{"100 rounds of boosting", training("boost100", boost100)},
		{"`tree_report` of that", "SELECT length(tree_report('boost100', 't'))"},
	} {
		r := medians(b.inGo("tenth.db", c[1]), b.inGo("speed.db", c[1]))
		row(c[0], r[0].String(), r[1].String(), times(r[1].seconds, r[0].seconds))
	}

	// With two classes, both explain every tree.
	b.inGo("speed.db", `CREATE VIEW IF NOT EXISTS two AS SELECT *, label = 'high' AS high FROM t; SELECT tree_train('two', 'two', 'high', json_set('`+boost100+`', '$.exclude', json_array('label')))`)()
	r := medians(b.inGo("speed.db", "SELECT sum(contribution) FROM tree_contributions('two', 'holdout')"), b.peer("lightgbm contributions"))
	header(fmt.Sprint("contributions of ", *rows/10, " rows"), "LightGBM's `pred_contrib`", "ratio")
	row(r[0].String(), fmt.Sprintf("%.3g s", r[1].predicting), times(r[0].seconds, r[1].predicting))
}

package sqlext_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// A column's values as SQL: those to train on, and others that prediction accepts.
type randomColumn struct{ name, seen, unseen string }

var randomColumns = []randomColumn{
	{"n", "1;2;4;8;-3;NULL;0.1;0.2;1e300", "1.5;3;6;-1;0.15000000000000002;'3';' 7.5 ';'';'  ';1.7e308"},
	{"order", "0;1;2;3;4;5;6;7", "NULL;0.5;1.5;2.5;3.5;'2';''"},
	{"big", "9007199254740992;9007199254740996;9007199254741000", "9007199254740993;9007199254740994;9007199254740995;'9007199254740995';NULL"},
	{"gaps", "'1';'2.5';'10';'NA';'';-999", "'-999';'-999.0';1.75;6.25;NULL;100"},
	{`a "b"`, "'a';'A';'it''s';'';'007';'7';NULL;'x' || char(10);'NA';x'ff';CAST(x'ff' AS TEXT)", "7;7.0;'new';'a ';8;-999"},
	{"颜色", "'红';'绿';'蓝';1;2.5", "NULL;'黑';'1';'1.0';'2.5'"},
	{"said", "'a Cat';'CATS and dogs';'dog';'it''s a DOG';'Éa';'éa';'黑猫';'猫狗';'Чайник';'ΟΔΟΣ';'NA';'';NULL;12;'12 cats'", "'concatenate';'%';'ÉA';'ЧАЙНИКИ';'οδος';'猫';-999;112;1.5;'cat' || char(0) || 'dog'"},
	{"day", "'2024-01-01';'2024-01-02';'2024-02-29';'2025-01-01';NULL;''", "'2024-01-01 23:59:59';'2024-01-02T01:00:00+08:00';'2024-01-31';'NA';'2024-01-02 07:00:00 +0800 CST'"},
	{"created_at", "1700000000;1700050000.5;1711843199;1711843200;NULL;-999;''", "1700025000;'1700025000';'2024-03-30 23:59:59';'n/a';1700025000.25;2000000000"},
	{"ms time", "1700000000000;1700000000500;1711843199999;NULL", "1700000000250;1700000000251;'2023-11-14 22:13:20.251';'#N/A'"},
	{"excel date", "45000;45000.3333333;45001.75;45351;NULL", "45000.1666667;45100.5;'2023-03-15';'45001'"},
	{"date", "20231231;20240101;20240229;20240301;NULL;'NA'", "20240130;'20240131';'2024-01-30';20250704"},
	{"month", "'2023-12';'2024-01';'2024-03';'';NULL", "'2024-02';'2024-01-31';'2024-02-01 10:00';'n/a'"},
	{"clock", "'9:05';'09:05:30';'16:22';'23:59:59';'25:10';'';NULL", "'09:05:15';'09:05:16';'12:43:30.5';'0:00';'-'"},
	{"local", "'2024-06-07T23:30:00-05:00';'2024-06-08 00:30+02:00';'2024-06-08T12:00:00Z';'2024-06-09';NULL", "'2024-06-07T23:30:00+09:00';'2024-06-10 00:00:00 +0100 BST';'NA'"},
	{"member", "'TRUE';'FALSE';NULL", "1;0;'true';'1';'yes'"},
	{"zip", "'02134';'02139';'60601'", "2134;'2139';60601;2135"},
	{"at", "'2024-01-01 10:00';'2024-01-01T10:00:01Z';'2024-01-01 18:00:00.25 +0800 CST m=+0.1';'2024-01-01 05:00:03-05'", "NULL;'2024-01-01';'2024-01-01 10:00:00.125';'2024-01-01 15:30:02+0530'"},
}

// agreementScript trains a random tree, and counts the rows on which each other
// account of it differs from tree_predict.
func agreementScript(random *rand.Rand) string {
	pick := func(list string) string {
		choices := strings.Split(list, ";")
		return choices[random.IntN(len(choices))]
	}
	var names, declared, row []string
	var columns []randomColumn
	affinity := pick(";;TEXT;NUMERIC COLLATE NOCASE")
	for _, i := range random.Perm(len(randomColumns))[:1+random.IntN(3)] {
		name := sqltext.Quoted(randomColumns[i].name)
		columns, names, declared = append(columns, randomColumns[i]), append(names, name), append(declared, name+" "+affinity)
		row = append(row, sqltext.String(randomColumns[i].name), name)
	}
	values := func(rows int, from func(randomColumn) string) string {
		var list []string
		for range rows {
			var cells []string
			for _, c := range columns {
				cells = append(cells, pick(from(c)))
			}
			list = append(list, "("+strings.Join(cells, ", ")+", "+pick("'p';'q';'r'")+")")
		}
		return strings.Join(list, ", ")
	}
	derive := pick(`;"derive": true, `)
	if slices.Contains(names, `"said"`) {
		derive += `"text": ["said"], `
	}
	firstRow := "" // gives every column its kind, and the label a "p"
	for _, c := range columns {
		firstRow += strings.Split(c.seen, ";")[0] + ", "
	}
	differ := func(sql, expected string) string {
		return fmt.Sprintf("SELECT total(key IS NOT %s) FROM tree_score('m', 'SELECT *, (' || %s || ') AS k FROM probe', 'k', 'p');\n--> 0.0\n", expected, sql)
	}
	return fmt.Sprintf(`
CREATE TABLE train (%[1]s, y);
CREATE TABLE probe (%[2]s, y);
INSERT INTO train VALUES (%[3]s'p'), %[4]s;
INSERT INTO probe VALUES %[5]s;
SELECT tree_train('m', 'train', 'y', '{"algorithm": "id3", "split": "%[6]s", "merge": %[7]s, "missing": ["NA", "-999"], %[10]s%[8]s}');
SELECT total(tree_predict('m', tree_row(%[9]s)) IS NOT prediction OR e ->> 'prediction' IS NOT prediction OR e ->> 'stopped_at' IS NOT stopped_at)
FROM tree_score('m', 'probe') JOIN (SELECT rowid AS id, *, tree_explain('m', tree_row(%[9]s)) AS e FROM probe) ON id = key;
--> 0.0
SELECT total(key IS NOT node) FROM tree_score('m', 'SELECT *, CASE ' || (SELECT group_concat('WHEN ' || rule || ' THEN ' || node, ' ') FROM tree_rules('m')) || ' END AS k FROM train', 'k');
--> 0.0
`, strings.Join(names, ", "), strings.Join(declared, ", "), firstRow,
		values(1+random.IntN(40), func(c randomColumn) string { return c.seen }),
		values(60, func(c randomColumn) string { return c.seen + ";" + c.unseen }),
		pick("multiway;binary"), pick("true;false"), map[bool]string{true: `, "cuts": {"order": [1, 2.5, 6]}`}[columns[0].name == "order"], strings.Join(row, ", "),
		derive+pick(`"smooth": 0;"smooth": 0;"smooth": 5`)) +
		differ("tree_sql('m')", "prediction") +
		differ(`tree_sql('m', '{"output": "node"}')`, "node") +
		differ(`'round(' || tree_sql('m', '{"output": "probability", "class": "p"}') || ', 12)'`, "round(probability, 12)") +
		differ("'(' || tree_dnf('m', 'p') || ') IS 1'", "(prediction = 'p')") +
		"DROP TABLE train;\nDROP TABLE probe;\n"
}

func TestSQLRulesAndReasonsAgreeWithPrediction(t *testing.T) {
	testenv.Slow(t)
	onBothHosts(t, func(t *testing.T, run host) {
		if strings.HasSuffix(t.Name(), "loadable") {
			testenv.Full(t)
		}
		var script strings.Builder
		for seed := range testenv.Seeds(200) {
			script.WriteString(strings.ReplaceAll(agreementScript(rand.New(rand.NewPCG(seed, 0))), "SELECT total", fmt.Sprintf("SELECT /* seed %d */ total", seed)))
		}
		runSteps(t, run, ":memory:", parseSteps(script.String()))
	})
}

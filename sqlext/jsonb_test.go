package sqlext_test

import "testing"

// SQLite 3.40 has no jsonb(), so this runs on one host.
func TestEveryTypeOfJSONB(t *testing.T) {
	runSteps(t, inGo, ":memory:", parseSteps(`
CREATE TABLE t (json, value);
INSERT INTO t VALUES ('null', NULL), ('true', 1), ('false', 0), ('-7', -7), ('0x1F', 31), ('2.5e3', 2500), ('.5', 0.5), ('"plain"', 'plain'),
    ('"a\"\u00e9"', 'a"é'), ('''\x41\v''', 'A' || char(11)), ('"' || hex(zeroblob(200)) || '"', hex(zeroblob(200)));
SELECT tree_train('m', 'SELECT value AS x, rowid AS y FROM t', 'y');
SELECT sum(rowid = tree_predict('m', jsonb('{"nested": [1], x: ' || json || '}'))), sum(rowid = tree_predict('m', jsonb_object('x', value))) FROM t;
--> 11|11
`))
}

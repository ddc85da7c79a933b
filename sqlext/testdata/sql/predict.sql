-- Predicting.
SELECT tree_train('m', 'weather', 'play');

-- case: every form of a row
SELECT tree_predict('m', column1) FROM (VALUES
    ('{"OUTLOOK": "rainy", "other": {"a": [1, "}"]}, "Windy": true, "humidity": null}'),
    (CAST(' {"outlook":"r\u0061iny","windy":"true","humidity":1e2}' AS BLOB)),
    ((SELECT r FROM (SELECT tree_row('windy', 'true', 'humidity', 1, 'outlook', 'rainy') AS r LIMIT 1))),
    (NULL));
--> no
--> no
--> no
--> NULL
SELECT tree_predict('m', x'cc21776f75746c6f6f6b577261696e795777696e6479018768756d69646974791337');
--! the row must be
SELECT tree_predict('m', x'cc20776f75746c6f6f6b577261696e795777696e6479018768756d69646974791337');
--> no

-- case: rows that cannot be read
SELECT tree_predict('m', '{"outlook": "overcast", "windy": "true", "humid": 1}');
--! tree_predict; "humidity"
SELECT tree_predict('m', '{"outlook": "sunny", "windy": "true", "humidity": "damp"}');
--! "humidity" is numeric; "damp"
SELECT tree_predict('m', '{"outlook": ["sunny"], "windy": "true", "humidity": 1}');
--! "outlook"; array
SELECT tree_predict('m', '{"outlook": "sunny",}');
--! JSON object
SELECT tree_row('a', 1, 'b');
--! tree_row(name, value
SELECT tree_row(1, 'a');
--! argument 1 must be a name
SELECT tree_predict('m');
--! tree_predict(model, row)

-- case: shares and reasons where a row stops
INSERT INTO t (x) VALUES ('{"outlook": "rainy", "windy": "gusts", "humidity": 1}');
SELECT json_object('p', tree_proba('m', x)), tree_proba('m', x, 'no'), tree_proba('m', x, NULL) FROM t;
--> {"p":{"no":0.4,"yes":0.6}}|0.4|NULL
SELECT tree_explain('m', x) FROM t;
--> {"prediction":"yes","confidence":0.6,"support":5.0,"rule":"outlook = 'rainy'","path":[{"feature":"outlook","value":"rainy","condition":"outlook = 'rainy'"}],"stopped_at":"windy"}
SELECT tree_proba('m', x, 'maybe') FROM t;
--! tree_proba; "maybe"; "no", "yes"

-- case: keys of tree_score
DELETE FROM weather WHERE rowid NOT IN (3, 8);
SELECT * FROM tree_score('m', 'weather');
--> 3|yes|1.0|1.0|1|NULL
--> 8|no|1.0|0.0|7|NULL
SELECT key, probability FROM tree_score('m', 'SELECT * FROM weather', NULL, 'no');
--> 1|0.0
--> 2|1.0
CREATE TABLE keyed (rowid, outlook, humidity PRIMARY KEY, windy) WITHOUT ROWID;
INSERT INTO keyed SELECT 'mine', outlook, humidity, windy FROM weather;
SELECT group_concat(key), (SELECT group_concat(key) FROM tree_score('m', 'keyed', 'humidity')) FROM tree_score('m', 'keyed');
--> 86,95|86,95
SELECT count(*) FROM tree_score(NULL, 'weather');
--> 0
SELECT * FROM tree_score('m', 'n');
--! tree_score; no column "outlook" in n

-- case: a join finds each row by its key, under any affinity and collation
CREATE TABLE days (id TEXT, outlook, humidity, windy);
INSERT INTO days SELECT rowid, outlook, humidity, windy FROM weather;
CREATE TABLE ids (id INTEGER);
INSERT INTO ids VALUES (99), (3), (NULL), (8), (3);
SELECT group_concat(coalesce(prediction, '-')) FROM ids LEFT JOIN tree_score('m', 'days', 'id') ON key = ids.id;
--> -,yes,-,no,yes
SELECT count(key) FROM (VALUES ('x'), ('OVERCAST'), ('Sunny')) LEFT JOIN tree_score('m', 'days', 'outlook') ON key = column1 COLLATE NOCASE;
--> 9

-- case: a regression has no shares
SELECT tree_train('r', 'weather', 'humidity', '{"task": "regression", "max_depth": 0}');
SELECT * FROM tree_score('r', 'weather') LIMIT 1;
--> 1|81.642857|NULL|NULL|0|NULL
SELECT tree_proba('r', '{}');
--! tree_proba; regression

-- case: a correlated subquery scores the source twice, not once for each row
ALTER TABLE weather ADD guess;
UPDATE weather SET guess = (SELECT prediction FROM tree_score('m', 'weather') WHERE key = weather.rowid);
SELECT sum(guess = play) FROM weather;
--> 14
SELECT count(DISTINCT (SELECT prediction FROM tree_score('m', 'SELECT 1 AS id, ''sunny'' AS outlook, random() AS humidity, 1 AS windy', 'id') WHERE key = min(i, 1))) FROM n WHERE i > 1 AND i < 99 GROUP BY i > 2;
--> 1
--> 1

-- case: two groups of more categories than a word has bits
CREATE VIEW many AS SELECT 'v' || (i % 200) AS x, i % 200 % 3 = 0 AS y FROM n;
SELECT tree_train('m', 'many', 'y', '{"algorithm": "id3", "split": "binary"}') ->> 'leaves';
--> 2
SELECT * FROM tree_score('m', 'many', 'y') WHERE key <> prediction OR stopped_at IS NOT NULL;
--/

-- case: a row stops at an interval that training never saw
SELECT tree_train('m', 'SELECT 10 * (i % 2) AS x, i % 2 AS y FROM n', 'y', '{"cuts": {"x": [3, 6]}}');
SELECT node, stopped_at FROM tree_score('m', 'SELECT column1 AS x FROM (VALUES (3), (4), (6), (7))');
--> 1|NULL
--> 0|x
--> 0|x
--> 2|NULL

-- Judging. The stump says yes unless it is sunny: 7 of 9 and 3 of 5 are right.
SELECT tree_train('m', 'weather', 'play', '{"max_depth": 1}');

-- case: classes
SELECT * FROM tree_confusion('m', 'weather');
--> no|no|3
--> no|yes|2
--> yes|no|2
--> yes|yes|7
SELECT e ->> 'rows', e ->> 'accuracy', e ->> 'baseline', e ->> 'macro_f1', e ->> 'auc', e ->> '$.classes[1].recall' FROM (SELECT tree_evaluate('m', 'weather') AS e);
--> 14|0.714286|0.642857|0.688889|0.777778|0.777778

-- case: new labels, new values and no labels
INSERT INTO t VALUES ('foggy', 'yes'), ('sunny', 'maybe'), ('sunny', NULL);
SELECT e ->> 'rows', e ->> 'stopped_rows', e ->> 'accuracy', e ->> 'auc' FROM (SELECT tree_evaluate('m', 'SELECT x AS outlook, y AS play FROM t') AS e);
--> 2|1|0.5|NULL
SELECT tree_evaluate('m', 'SELECT outlook FROM weather');
--! tree_evaluate; label; "play"
SELECT tree_evaluate('m', 'SELECT * FROM weather WHERE 0');
--! no rows

-- case: labels are read as in training
INSERT INTO t VALUES (1, 0), (2, 1);
SELECT tree_train('n', 't', 'y');
SELECT tree_evaluate('n', 'SELECT x, y || ''.0'' AS y FROM t') ->> 'accuracy';
--> 1.0

-- case: regression
INSERT INTO t VALUES (1, 0.5), (1, 2.5), (2, 9.5), (2, 13.5);
SELECT tree_train('r', 't', 'y') ->> 'training_score';
--> 0.909091
SELECT e ->> 'r2', e ->> 'rmse', e ->> 'mae' FROM (SELECT tree_evaluate('r', 't') AS e);
--> 0.909091|1.581139|1.5
SELECT * FROM tree_confusion('r', 't');
--! tree_confusion; regression

-- case: shuffling the one cause of two even classes loses half
CREATE TABLE p AS SELECT i % 2 AS cause, r % 5 AS other, i % 2 AS y FROM n;
SELECT tree_train('p', 'p', 'y');
SELECT feature, round(importance, 1), stddev > 0 FROM tree_permutation('p', 'p');
--> cause|0.5|1
--> other|0.0|0
SELECT (SELECT max(importance) FROM tree_permutation('p', 'p')) = (SELECT max(importance) FROM tree_permutation('p', 'SELECT * FROM p ORDER BY other'));
--> 1

-- case: folds are stratified, and held out
SELECT tree_cv('SELECT 1 AS x, i % 4 = 0 AS y FROM n', 'y');
--> {"metric":"accuracy","mean":0.75,"stddev":0.0,"scores":[0.75,0.75,0.75,0.75,0.75],"leaves":1.0,"warnings":[]}
SELECT tree_cv('SELECT i AS x, r % 2 AS y FROM n', 'y', '{"algorithm": "id3", "folds": 10}') ->> 'mean' BETWEEN 0.42 AND 0.58;
--> 1
SELECT tree_cv('weather', 'play', '{"folds": 15}');
--! tree_cv; more folds (15) than rows (14)
SELECT tree_cv('weather', 'play', '{"fold": 3}');
--! did you mean "folds"?

-- case: a table of counts is judged by its counts
CREATE TABLE counts AS SELECT outlook, play, count(*) AS days FROM weather GROUP BY 1, 2;
SELECT tree_train('c', 'counts', 'play', '{"weight": "days"}');
SELECT tree_evaluate('c', 'counts') ->> 'accuracy', tree_evaluate('c', 'counts') ->> 'auc', tree_evaluate('c', 'weather') ->> 'accuracy';
--> 0.714286|0.777778|0.714286
SELECT group_concat(count) FROM tree_confusion('c', 'counts');
--> 3,2,2,7
SELECT * FROM tree_steps('c', 'weather');
--! tree_steps; weight; "days"
SELECT tree_cv('weather', 'humidity', '{"task": "regression", "folds": 8}');
--! two rows in each fold

-- Cross-validation by metric, group and time.

-- case: each metric is that of the folds' own predictions
CREATE TABLE u AS SELECT i, i % 50 AS x, r % 9 AS z, i % 50 + r % 30 > 40 AS y FROM n WHERE i <= 300;
CREATE TABLE p AS SELECT * FROM tree_cv_predict('u', 'y', '{"exclude": ["i"], "seed": 3}');
SELECT count(DISTINCT key), min(fold), max(fold), sum(actual = y) FROM p JOIN u ON u.rowid = key;
--> 300|0|4|300
CREATE TABLE by_hand AS SELECT avg(actual = prediction) AS accuracy, roc_auc(actual, probability) AS auc, log_loss(actual, probability) AS log_loss,
    avg((actual - probability) * (actual - probability)) AS brier,
    (avg(prediction) FILTER (WHERE actual) + avg(1 - prediction) FILTER (WHERE NOT actual)) / 2 AS balanced_accuracy,
    total(actual * prediction) / sum(actual + prediction) + total((1 - actual) * (1 - prediction)) / sum(2 - actual - prediction) AS macro_f1
FROM p WHERE fold = 2;
SELECT count(*), sum(abs(value - tree_cv('u', 'y', json_object('exclude', json_array('i'), 'seed', 3, 'metric', key)) ->> '$.scores[2]') < 1e-9)
FROM by_hand, json_each(json_object('accuracy', accuracy, 'auc', auc, 'log_loss', log_loss, 'brier', brier, 'balanced_accuracy', balanced_accuracy, 'macro_f1', macro_f1));
--> 6|6
SELECT tree_cv('u', 'y') ->> 'metric', tree_cv('u', 'x') ->> 'metric';
--> accuracy|r2
SELECT abs(avg(abs(actual - prediction)) - tree_cv('u', 'x', '{"metric": "mae"}') ->> 'mean') < 1e-9, count(probability) FROM tree_cv_predict('u', 'x');
--> 1|0

-- case: a fold is predicted by the model of the other folds
CREATE TABLE u AS SELECT i, i % 20 AS x, iif(i % 9 = 0, NULL, r % 3) AS y FROM n WHERE i <= 90;
CREATE TABLE p AS SELECT * FROM tree_cv_predict('u', 'y', '{"algorithm": "id3", "features": ["x"], "key": "i", "class": 2}');
SELECT tree_train('m', 'SELECT x, y FROM u JOIN p ON i = key WHERE fold <> 1', 'y', '{"algorithm": "id3"}');
SELECT count(*), sum(p.prediction = s.prediction AND p.probability = s.probability) FROM p JOIN tree_score('m', 'u', 'i', 2) s USING (key) WHERE fold = 1;
--> 16|16

-- case: keys survive skipped rows, and naming one changes nothing
CREATE TABLE u AS SELECT 'k' || i AS name, i % 4 AS x, iif(i % 5 = 0, NULL, iif(i % 5 = 1, 'NA', i % 2)) AS y, i % 3 AS w FROM n WHERE i <= 60;
SELECT count(*), sum(actual = y) FROM tree_cv_predict('u', 'y', '{"key": "name", "missing": ["NA"], "weight": "w"}') JOIN u ON name = key;
--> 24|24
SELECT (SELECT group_concat(fold || prediction) FROM tree_cv_predict('u', 'y', '{"key": "x"}')) = (SELECT group_concat(fold || prediction) FROM tree_cv_predict('u', 'y'));
--> 1
SELECT group_concat(key) FROM tree_cv_predict('SELECT x, y FROM u LIMIT 7', 'y');
--> 1,2,3,4,6,7

-- case: a group stays in one fold and is no feature, so learning it by heart is no help
CREATE TABLE u AS SELECT i % 40 AS person, (SELECT r FROM n AS m WHERE m.i = 1 + n.i % 40) AS trait, (SELECT r % 2 FROM n AS m WHERE m.i = 100 + n.i % 40) AS y FROM n WHERE i <= 400;
SELECT tree_cv('u', 'y', '{"algorithm": "id3", "group": false}') ->> 'mean', tree_cv('u', 'y', '{"algorithm": "id3", "group": "person"}') ->> 'mean' < 0.8;
--> 1.0|1
CREATE TABLE p AS SELECT * FROM tree_cv_predict('u', 'y', '{"group": "person", "key": "person"}');
SELECT count(DISTINCT key || ' ' || fold), count(DISTINCT fold || ' ' || actual) FROM p;
--> 40|10
SELECT count(*) FROM p JOIN (SELECT DISTINCT key, fold FROM tree_cv_predict('SELECT * FROM u ORDER BY trait', 'y', '{"group": "person", "key": "person"}')) USING (key, fold);
--> 400
SELECT tree_cv('SELECT person, y FROM u', 'y', '{"group": "person"}');
--! no column is left
SELECT tree_cv('u', 'y', '{"group": "person", "features": ["person"]}');
--! features; person; group
SELECT tree_cv('u', 'y', '{"group": "person", "folds": 41}');
--! groups; 40

-- case: a block of time is predicted from those before it
CREATE TABLE u AS SELECT format('%d-%02d', 2020 + (i - 1) / 120, 1 + (i - 1) / 10 % 12) AS month, r % 5 AS x, 'block ' || ((i - 1) / 40) AS y FROM n WHERE i <= 240 ORDER BY r;
SELECT fold, min(key), max(key), count(*), max(prediction) < min(actual) FROM tree_cv_predict('u', 'y', '{"time": "month", "key": "month", "algorithm": "id3"}') GROUP BY fold;
--> 0|2020-05|2020-08|40|1
--> 1|2020-09|2020-12|40|1
--> 2|2021-01|2021-04|40|1
--> 3|2021-05|2021-08|40|1
--> 4|2021-09|2021-12|40|1
SELECT tree_cv('u', 'y', json_object('time', 'month', 'algorithm', column1, 'trees', column2)) ->> 'mean' FROM (VALUES ('auto', NULL), ('cart', NULL), ('forest', 3), ('boost', NULL), ('optimal', NULL));
--> 0.0
--> 0.0
--> 0.0
--> 0.0
--> 0.0

-- case: equal times are never parted, and no block is empty
CREATE TABLE u AS SELECT max(i, 95) AS at, r % 5 AS x, r % 2 AS y FROM n WHERE i <= 100;
SELECT group_concat(key || ':' || fold) FROM tree_cv_predict('u', 'y', '{"time": "at", "key": "at"}');
--> 96:0,97:1,98:2,99:3,100:4
SELECT c -> 'scores', c ->> 'mean', c ->> 'warnings' LIKE '%only one class%' FROM (SELECT tree_cv('u', 'y', '{"time": "at", "metric": "auc"}') AS c);
--> [null,null,null,null,null]|NULL|1
SELECT tree_cv('u', 'y', '{"time": "at", "folds": 6}');
--! 7 different times; has 6

-- case: a fold that cannot be judged does not enter the mean
SELECT c ->> 'mean', c ->> 'warnings' LIKE '%3 of the 5 folds hold only one class%' FROM (SELECT tree_cv('SELECT i % 2 AS x, i <= 2 AS y FROM n', 'y', '{"metric": "balanced_accuracy"}') AS c);
--> 0.5|1
SELECT tree_cv('SELECT i % 2 AS x, r / 7.0 AS y, min(i, 5) AS g FROM n', 'y', '{"group": "g"}') ->> 'warnings' LIKE '%4 of the 5 folds hold only one row%';
--> 1

-- case: what cannot order or judge the rows
SELECT tree_cv('SELECT ''2024-'' || substr(''JanFebMarApr'', 1 + i % 4 * 3, 3) AS month, r, i % 2 AS y FROM n', 'y', '{"time": "month", "folds": 3}');
--! time; 2024-Feb; not plain
SELECT tree_cv('SELECT format(''%02d15-%d'', 1 + i % 12, 2020 + i % 5) AS day, r, i % 2 AS y FROM n', 'y', '{"time": "day"}');
--! time; not plain
SELECT tree_cv('SELECT (i % 12) || ''/1/2024'' AS day, r, i % 2 AS y FROM n', 'y', '{"time": "day"}');
--! time; /1/2024; 2024-05-31
SELECT tree_cv('SELECT nullif(i, 3) AS day, r, i % 2 AS y FROM n', 'y', '{"time": "day"}');
--! time; NULL
SELECT tree_cv('weather', 'play', '{"group": "play"}');
--! group; label
SELECT tree_cv('weather', 'play', '{"metric": "rmse"}');
--! rmse; classification; auc
SELECT * FROM tree_cv_predict('weather', 'play', '{"metric": "acuracy"}');
--! tree_cv_predict; accuracy
SELECT * FROM tree_cv_predict('weather', 'play', '{"key": "id"}');
--! no column "id"

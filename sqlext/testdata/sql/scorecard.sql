-- Scorecards. Each table is made from a formula, which is the right answer.

-- case: the card has the steps that made the label
CREATE TABLE facts AS SELECT r % 100 AS age, nullif('k' || (r / 128 % 4), 'k3') AS kind, r / 1024 % 7 AS noise,
  100 + 20.0 * (r % 100 > 40) + CASE r / 128 % 4 WHEN 0 THEN -8 WHEN 3 THEN 5 ELSE 0 END + (i % 3 - 1) / 10.0 AS y FROM n;
SELECT tree_train('m', 'facts', 'y', '{"algorithm": "scorecard", "task": "regression"}') ->> 'start';
--> 120
SELECT rule, round(prediction) FROM tree_rules('m') WHERE prediction <> 0;
--> age <= 40|-20.0
--> kind = 'k0'|-8.0
--> kind IS NULL|5.0
SELECT e ->> 'total' = e ->> 'prediction', e ->> '$.lines[0].line', e ->> '$.lines[1].points' FROM (SELECT tree_explain('m', '{"age": 7, "kind": "new"}') AS e);
--> 1|age is up to 40|0
SELECT instr(tree_svg('m', '{"row": {"age": 7, "kind": null}}'), 'come to 105') > 0, instr(tree_dot('m'), 'up to 40') > 0;
--> 1|1

-- case: a pencil, SQL and the model agree, also where the points are even
CREATE TABLE facts AS SELECT r % 10 AS a, nullif(r / 16 % 10, 9) AS b, 'k' || (r / 256 % 5) AS c,
  iif(r % 10 + r / 16 % 10 + 2 * (r / 256 % 5) + r / 4096 % 12 > 18, 'yes', 'no') AS y FROM n;
SELECT tree_train('m', 'facts', 'y', '{"algorithm": "scorecard"}') ->> 'leaves' > 10;
--> 1
CREATE TABLE grid AS SELECT x.value AS a, y.value AS b, 'k' || nullif(z.value, 7) AS c
FROM json_each('[null,0,1,2,3,4,5,6,7,8,9,99]') x, json_each('[null,-1,0,1,2,3,4,5,6,7,8]') y, json_each('[0,1,2,3,4,5,7]') z;
SELECT max(abs(probability - 1 / (1 + pow(2, -key / 20.0)))) < 1e-9, min((prediction = 'yes') = (key > 0)), sum(key = 0) > 0 FROM tree_score('m',
  'SELECT *, ' || (tree_info('m') ->> 'start') || (SELECT group_concat(' + iif(' || rule || ', ' || prediction || ', 0)', '') FROM tree_rules('m')) || ' AS points FROM grid', 'points');
--> 1|1|1
SELECT min(key = prediction) FROM tree_score('m', 'SELECT *, ' || tree_sql('m') || ' AS exported FROM grid', 'exported');
--> 1
SELECT max(abs(key - probability)) < 1e-12 FROM tree_score('m', 'SELECT *, ' || tree_sql('m', '{"output": "probability"}') || ' AS exported FROM grid', 'exported');
--> 1

-- case: counts get factors, and two columns one rule
CREATE TABLE facts AS SELECT r % 2 AS a, r / 16 % 2 AS b, r / 256 % 2 AS c, 10.0 * (1 + r / 256 % 2) * (1 + 4 * (r % 2) * (r / 16 % 2)) + (i % 3 - 1) / 100.0 AS y FROM n;
SELECT tree_train('m', 'facts', 'y', '{"algorithm": "scorecard", "loss": "poisson", "task": "regression"}') ->> 'training_score' > 0.995;
--> 1
SELECT tree_text('m') LIKE '%multiply%is 1; and % is 1%otherwise%', max(abs(key / prediction - 1)) < 1e-12 FROM tree_score('m', 'SELECT *, ' || tree_sql('m') || ' AS exported FROM facts', 'exported');
--> 1|1
SELECT instr(tree_text(tree_train('m', 'facts', 'y', '{"algorithm": "scorecard", "max_depth": 1, "task": "regression"}') ->> 'name'), 'otherwise');
--> 0

-- case: monotone holds against the rows
SELECT tree_train('m', 'SELECT i % 50 AS x, i % 50 - 15.5 * (i % 50 BETWEEN 20 AND 30) AS y FROM n', 'y', '{"algorithm": "scorecard", "monotone": {"x": 1}}') ->> 'leaves' > 2;
--> 1
SELECT min(step) >= 0 FROM (SELECT prediction - lag(prediction) OVER (ORDER BY node) AS step FROM tree_rules('m'));
--> 1

-- case: noise gets no line
SELECT tree_text(tree_train('m', 'SELECT r % 101 AS a, r / 4096 % 2 AS y FROM n', 'y', '{"algorithm": "scorecard"}') ->> 'name') LIKE '%no lines.', (SELECT count(*) FROM tree_rules('m'));
--> 1|0

-- case: what a card cannot be
SELECT tree_train('m', 'SELECT i, r % 3 AS y FROM n', 'y', '{"algorithm": "scorecard"}');
--! make a card for each
SELECT tree_train('m', 'n', 'r', '{"algorithm": "scorecard", "trees": 5}');
--! is for ensembles

-- case: a huge line rounds no other away
SELECT tree_train('m', 'SELECT r % 50 = 0 AS icu, r / 64 % 2 AS smoker, 140.5 + 300 * (r / 64 % 2) + 250000 * (r % 50 = 0) + r / 4096 % 20 AS y FROM n', 'y', '{"algorithm": "scorecard"}') ->> 'leaves';
--> 4
SELECT abs(tree_predict('m', tree_row('icu', 0, 'smoker', value)) - 150 - 300 * value) < 3 FROM json_each('[0, 1]');
--> 1
--> 1

-- case: two columns that tell only together, and a few rows that are far off
SELECT tree_train('m', 'SELECT r % 2 AS a, r / 64 % 2 AS b, r / 256 % 9 AS c, (r % 2 <> r / 64 % 2) <> (r / 4096 % 10 = 0) AS y FROM n', 'y', '{"algorithm": "scorecard"}') ->> 'validation_score' > 0.85;
--> 1
SELECT tree_train('m', 'SELECT iif(i % 125, r % 3, 7) || ''k'' AS c, r / 64 % 2 AS x, 100 * (i % 125 = 0) + r / 64 % 2 + r / 4096 % 9 / 9.0 AS y FROM n', 'y', '{"algorithm": "scorecard"}') ->> 'training_score' > 0.98;
--> 1

-- case: one rule is printed once, at each size of table, and an unknown value gets nothing from it
CREATE TABLE facts AS SELECT n.i * 50 + m.i AS i, (n.r + m.r) % 100 AS a, iif(m.i = 1 AND n.i < 4, 'rare' || n.i, char(112 + (n.r / 128 + m.r / 7) % 3)) AS b, (n.r / 4096 + m.r) % 11 / 5.0 AS noise FROM n, n AS m WHERE m.i <= 45;
SELECT s ->> 'leaves' <= 5, abs(tree_predict('m', '{"a": 51, "b": "p"}') - 11) < 0.5, abs(tree_predict('m', '{"a": 80, "b": "new"}') - 1) < 0.5
FROM (SELECT tree_train('m', 'SELECT a, b, 10 * (a > 50 AND b = ''p'') + noise AS y FROM facts WHERE i < ' || value, 'y', '{"algorithm": "scorecard"}') AS s FROM json_each('[900, 5000, 20000, 60000]'));
--> 1|1|1
--> 1|1|1
--> 1|1|1
--> 1|1|1

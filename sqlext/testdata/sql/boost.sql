-- Gradient boosting.
CREATE TABLE u AS SELECT i, r % 40 AS a, r / 40 % 25 AS b, nullif(r / 1000 % 10, 3) AS c, 1 + r / 7 % 3 AS w, char(97 + r / 11 % 6) AS k,
    (r % 40) * (r / 40 % 25) / 50.0 + r / 1000 % 10 + r / 10000 % 1000 / 199.0 AS y FROM n;
CREATE VIEW number AS SELECT a, b, c, k, y + 3 * (k IN ('b', 'e')) AS y FROM u;
CREATE VIEW two AS SELECT a, b, c, k, y > 13 AS y FROM number;
CREATE VIEW three AS SELECT a, b, c, k, char(112 + (y > 8) + (y > 14)) AS y FROM number;

-- case: with trees and learning_rate it answers as scikit-learn 1.9.1's HistGradientBoosting: three rows, and the spread of all
SELECT tree_train(column1, 'SELECT a, b, c, w, ' || column2 || ' AS z FROM u', 'z',
    json_patch('{"algorithm": "boost", "features": ["a", "b", "c"], "trees": 8, "learning_rate": 0.3, "max_leaves": 6}', column3))
FROM (VALUES ('squared', 'y', '{}'), ('l2', 'y', '{"l2": 30}'), ('poisson', 'y', '{"loss": "poisson"}'), ('absolute', 'y', '{"loss": "absolute"}'),
    ('quantile', 'y', '{"loss": "quantile", "quantile": 0.8}'), ('weights', 'y', '{"weight": "w", "min_leaf": 1}'),
    ('two', 'y > 12', '{}'), ('three', '(y > 8) + (y > 14)', '{}'));
SELECT name, printf('%.4f %.4f %.4f %.4f', sum(p * (key = 1)), sum(p * (key = 2)), sum(p * (key = 3)), sqrt(avg(p * p) - avg(p) * avg(p)))
FROM (SELECT name, key, coalesce(probability, prediction) AS p FROM models, tree_score(name, 'u', 'i', iif(name LIKE 't%', 1, NULL))) GROUP BY name;
--> absolute|13.5389 20.1272 8.8164 4.3870
--> l2|12.7114 20.4826 9.4295 4.2099
--> poisson|14.1467 20.1414 9.4354 4.4795
--> quantile|14.3392 22.1137 11.4827 3.7347
--> squared|14.1738 19.6408 8.9053 4.4541
--> three|0.4567 0.0169 0.7153 0.3228
--> two|0.6995 0.9335 0.1284 0.3376
--> weights|12.6789 20.6611 8.6929 4.4543

-- case: the summary counts rounds and trees, and a node's prediction is what it adds
SELECT value FROM json_each(tree_train('m', 'three', 'y', '{"algorithm": "boost", "trees": 4, "learning_rate": 0.5}'))
WHERE key IN ('trees', 'rounds', 'validation_score') ORDER BY value;
--> 4
--> 12
INSERT INTO t VALUES (1, 1.5), (2, 5.5);
SELECT tree_train('m', 't', 'y', '{"algorithm": "boost", "trees": 2, "learning_rate": 0.5, "min_leaf": 1}');
SELECT tree, prediction FROM tree_nodes('m') WHERE feature IS NULL;
--> 0|-1.0
--> 0|1.0
--> 1|-0.5
--> 1|0.5
SELECT tree_json('m') ->> '$.start[0]', tree_predict('m', tree_row('x', 2));
--> 3.5|5.0

-- case: the default beats one tree on unseen rows, foresees its score, and its options train it again
SELECT tree_train(column1, 'SELECT * FROM number LIMIT 500', 'y', json_object('algorithm', column1)) FROM (VALUES ('auto'), ('boost'));
CREATE TABLE scores AS SELECT name, tree_evaluate(name, 'SELECT * FROM number LIMIT 500 OFFSET 500') ->> 'r2' AS r2 FROM models;
SELECT b.r2 > a.r2 + 0.05, abs(b.r2 - (tree_info('boost') ->> 'validation_score')) < 0.03 FROM scores a, scores b WHERE a.name = 'auto' AND b.name = 'boost';
--> 1|1
SELECT tree_train('auto', 'SELECT * FROM number LIMIT 500', 'y', tree_info('boost') -> 'options');
SELECT count(DISTINCT model) FROM models;
--> 1

-- case: a calibrated quantile holds for unseen rows
SELECT tree_train('m', 'SELECT * FROM number LIMIT 500', 'y', '{"algorithm": "boost", "loss": "quantile", "quantile": 0.9}');
SELECT avg(key <= prediction) BETWEEN 0.86 AND 0.95 FROM tree_score('m', 'SELECT * FROM number LIMIT 500 OFFSET 500', 'y');
--> 1

-- case: class weights change the answer, and leave the probabilities true
INSERT INTO t SELECT i % 2, i % 10 < 2 + 2 * (i % 2) FROM n;
SELECT tree_train('m', 't', 'y', '{"algorithm": "boost", "trees": 20, "learning_rate": 1, "class_weight": {"1": 2}}');
SELECT DISTINCT key, prediction, round(probability, 4) FROM tree_score('m', 't', 'x') ORDER BY 1;
--> 0|0|0.2
--> 1|1|0.4

-- case: a monotone feature never turns back, against data that does
CREATE VIEW wave AS SELECT a, b, a + 12 * (a / 5 % 2) - b + 9 * (b / 4 % 2) + y / 9 AS y FROM u;
SELECT tree_train(column1, 'wave', 'y', json_patch('{"monotone": {"a": 1, "b": -1}}', column1))
FROM (VALUES ('{}'), ('{"bins": 30}'), ('{"algorithm": "forest", "trees": 3}'), ('{"algorithm": "boost", "trees": 20}'),
    ('{"algorithm": "boost", "trees": 20, "loss": "absolute"}'), ('{"algorithm": "boost", "trees": 20, "monotone": null}'));
CREATE TABLE grid AS SELECT name, key % 40 AS a, key / 40 AS b, prediction AS p FROM models, tree_score(name, 'SELECT i - 1 AS id, (i - 1) % 40 AS a, (i - 1) / 40 AS b FROM n', 'id');
SELECT name LIKE '%null%' AS free, max(more_a < p - 1e-9), max(more_b > p + 1e-9)
FROM (SELECT *, lead(p) OVER (PARTITION BY name, b ORDER BY a) AS more_a, lead(p) OVER (PARTITION BY name, a ORDER BY b) AS more_b FROM grid) GROUP BY 1;
--> 0|0|0
--> 1|1|1
SELECT name FROM grid GROUP BY name HAVING max(p) - min(p) < 40;
--/

-- case: a new category gets an answer between those of the known ones, whatever NULL gets
INSERT INTO t SELECT nullif('k' || (i % 7), 'k6'), iif(i % 7 = 6, 100, i % 7) + r % 10 / 10.0 FROM n;
SELECT tree_train('m', 't', 'y', '{"algorithm": "boost"}');
SELECT tree_predict('m', '{"x": "new"}') BETWEEN 2 AND 4, tree_predict('m', '{"x": null}') > 95;
--> 1|1

-- case: tree_sql agrees with tree_score
CREATE VIEW probe AS SELECT a + 0.5 AS a, nullif(b, 7) AS b, c, replace(nullif(k, 'a'), 'c', 'new') AS k FROM u WHERE i <= 200;
SELECT tree_train(column1 || ' ' || algorithm, column1, 'y', json_patch(json_object('algorithm', algorithm, 'trees', 4, 'max_leaves', 40, 'min_leaf', 1), column2))
FROM (VALUES ('number', '{}'), ('two', '{"class_weight": {"1": 3}}'), ('three', '{"class_weight": {"q": 2}}')), (SELECT 'boost' AS algorithm UNION SELECT 'forest');
SELECT count(*), sum(key = prediction OR abs(key - prediction) < 1e-9 AND typeof(key) = 'real')
FROM models, tree_score(name, replace(tree_sql(name, '{"from": "main.probe"}'), 'AS prediction', 'AS answer'), 'answer');
--> 1200|1200
SELECT count(*), sum(abs(key - probability) < 1e-9)
FROM (VALUES ('two', 0), ('two', 1), ('three', 'q')), models,
    tree_score(name, 'SELECT *, ' || tree_sql(name, json_object('output', 'probability', 'class', column2)) || ' AS p FROM probe', 'p', column2)
WHERE name LIKE column1 || '%';
--> 1200|1200
SELECT tree_sql('three boost');
--! tree_sql; 3 classes; "from"
SELECT tree_sql('two boost', '{"output": "node"}');
--! tree_sql; node; single trees
SELECT tree_sql('two boost', '{"from": "a."}');
--! tree_sql; "from"; name

-- case: a sum of more trees than SQLite's deepest expression
SELECT tree_train('m', 'number', 'y', '{"algorithm": "boost", "trees": 1100, "max_depth": 1}');
SELECT abs(key - prediction) < 1e-9 FROM tree_score('m', 'SELECT *, ' || tree_sql('m') || ' AS p FROM number LIMIT 1', 'p');
--> 1

-- case: a label that never varies
SELECT tree_train('m', 'SELECT a, 5.5 AS y FROM u LIMIT 12', 'y', '{"algorithm": "boost"}');
SELECT tree_predict('m', '{"a": 1}') = 5.5;
--> 1
SELECT tree_train('m', 'SELECT a, k AS y FROM u WHERE k = char(97)', 'y', '{"algorithm": "boost", "trees": 2}');
SELECT key, prediction FROM tree_score('m', 'SELECT a, ' || tree_sql('m', '{"output": "probability", "class": "a"}') || ' AS p FROM u LIMIT 1', 'p');
--> 1.0|a

-- case: a drawing leaves out the values that cannot reach a branch
INSERT INTO t SELECT char(97 + i % 3), 0.5 + i % 3 * (i % 3) FROM n;
SELECT tree_train('m', 't', 'y', '{"algorithm": "boost", "trees": 1, "learning_rate": 1}');
SELECT length(text) - length(replace(text, 'c', '')) FROM (SELECT substr(tree_text('m'), instr(tree_text('m'), char(10))) AS text);
--> 1
SELECT count(*) FROM tree_nodes('m') WHERE condition LIKE '%c%' AND condition NOT LIKE '%NOT IN%';
--> 1

-- case: a class weight leaves trees growing best first, and one of 1 changes nothing
SELECT tree_train(column1, 'two', 'y', json_patch('{"algorithm": "boost", "trees": 1, "learning_rate": 0.3, "max_leaves": 6}', column1))
FROM (VALUES ('{}'), ('{"class_weight": {"1": 1}}'), ('{"class_weight": {"1": 1.000001}}'));
SELECT count(DISTINCT (SELECT group_concat(condition) FROM tree_nodes(name))) FROM models;
--> 1

-- case: the textbook's median learns where most labels are the least
SELECT tree_train('m', 'SELECT i AS x, iif(i > 700, 100, 0) AS y FROM n', 'y', '{"algorithm": "boost", "loss": "absolute", "trees": 30, "learning_rate": 0.5}');
SELECT round(tree_predict('m', '{"x": 100}'), 3), round(tree_predict('m', '{"x": 900}'), 3);
--> 0.0|100.0
SELECT tree_train('m', 'SELECT i AS x, 50 * ((i > 300) + (i > 700)) AS y FROM n', 'y', '{"algorithm": "boost", "loss": "absolute", "trees": 30, "learning_rate": 0.5, "bins": 1000}');
SELECT round(prediction, 3) FROM tree_score('m', 'SELECT 100 AS x UNION SELECT 500 UNION SELECT 900');
--> 0.0
--> 50.0
--> 100.0

-- case: what is for single trees says so
SELECT tree_train('m', 'two', 'y', '{"algorithm": "boost", "trees": 3}');
SELECT * FROM tree_rules('m');
--! tree_rules; boosted; tree_nodes
SELECT tree_text('m', '{"tree": 2}') LIKE 'log-odds of y = 1%';
--> 1

-- case: bad options and labels
SELECT tree_train('m', 'number', 'y', '{"algorithm": "boost", "learning_rate": 0}');
--! learning_rate
SELECT tree_train('m', 'number', 'y', '{"algorithm": "boost", "subsample": 1.5}');
--! subsample
SELECT tree_train('m', 'number', 'y', '{"algorithm": "boost", "l2": -1}');
--! l2
SELECT tree_train('m', 'number', 'y', '{"learning_rate": 0.1}');
--! learning_rate; boost
SELECT tree_train('m', 'number', 'y', '{"algorithm": "boost", "prune": "pessimistic"}');
--! prune; boost
SELECT tree_train('m', 'number', 'y', '{"algorithm": "boost", "loss": "quantile"}');
--! quantile
SELECT tree_train('m', 'three', 'y', '{"algorithm": "boost", "loss": "absolute"}');
--! "y" must be numeric
SELECT tree_train('m', 'SELECT a, y - 9 AS y FROM u', 'y', '{"algorithm": "boost", "loss": "poisson"}');
--! poisson; negative
SELECT tree_train('m', 'number', 'y', '{"algorithm": "boost", "monotone": {"k": 1}}');
--! monotone; k
SELECT tree_train('m', 'three', 'y', '{"algorithm": "boost", "monotone": {"a": 1}}');
--! monotone; classes
SELECT tree_train('m', 'number', 'y', '{"algorithm": "boost", "trees": 9000, "learning_rate": 0.01, "max_memory_mb": 3}');
--! max_memory_mb

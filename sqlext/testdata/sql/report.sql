-- What tree_report says. internal/show/report/browser_test.go has how it behaves.

-- case: training rows are cross-validated, and others are not
CREATE TABLE u AS SELECT i AS id, r % 100 AS x, r % 100 + i % 60 > 80 AS y FROM n WHERE i <= 500;
SELECT tree_train('m', 'u', 'y', '{"algorithm": "id3"}');
SELECT r LIKE '%cross-validated on 500 rows of u%5 folds%',
    r LIKE '%It is right for ' || replace(round(100 * tree_cv('u', 'y', '{"algorithm": "id3"}') ->> 'mean', 1), '.0', '') || '% of rows%'
FROM (SELECT tree_report('m', 'u') AS r);
--> 1|1
SELECT r LIKE '%so they flatter it%', r LIKE '%cross-validated%' FROM (SELECT tree_report('m', 'u', '{"folds": 0}') AS r);
--> 1|0
SELECT r LIKE '%figures are from 100 rows.%', r LIKE '%cross-validated%' FROM (SELECT tree_report('m', 'SELECT * FROM u LIMIT 100') AS r);
--> 1|0
SELECT tree_report('m', 'SELECT x, 1 - y AS y FROM u') LIKE '%cross-validated%';
--> 0
SELECT tree_report('m', 'SELECT * FROM u LIMIT 100', '{"folds": 3}') LIKE '%cross-validated on 100 rows%3 folds%';
--> 1

-- case: a column that the model lacks does not enter the folds
CREATE TABLE u AS SELECT r % 7 AS x, i % 2 AS y, i % 2 AS leak FROM n;
SELECT tree_report(tree_train('m', 'SELECT x, y FROM u', 'y') ->> 'name', 'u') LIKE '%no better than guessing%cross-validated%';
--> 1

-- case: each kind of model has its parts
CREATE TABLE u AS SELECT r % 100 AS x, r % 100 > 50 AS two, r % 100 / 30 AS four, r % 100 * 1.5 AS number FROM n WHERE i <= 100;
SELECT r LIKE '%id="tree"%', r LIKE '%id="cutoff"%', r LIKE '%id="classes"%', r LIKE '%id="numbers"%', r LIKE '%id="features"%<polyline%'
FROM (SELECT tree_report(tree_train('m', 'u', column1, json_object('features', json_array('x'), 'algorithm', column2, 'trees', column3)) ->> 'name', 'u', json_object('class', column4)) AS r
    FROM (VALUES ('two', 'auto', NULL, NULL), ('four', 'forest', 3, NULL), ('four', 'boost', 3, 2), ('number', 'auto', NULL, NULL)));
--> 1|1|1|0|1
--> 0|0|1|0|1
--> 0|1|1|0|1
--> 1|0|0|1|1

-- case: each cut-off flags as many rows with the model as the page says
CREATE TABLE u AS SELECT r % 100 AS x, r % 100 + i % 60 > 80 AS y FROM n WHERE i <= 500;
CREATE TABLE pages (model, html);
INSERT INTO pages SELECT 'tree', tree_report(tree_train('tree', 'u', 'y') ->> 'name', 'u');
INSERT INTO pages SELECT 'sure', tree_report(tree_train('sure', 'u', 'y', '{"algorithm": "boost", "trees": 200, "learning_rate": 0.5, "l2": 0}') ->> 'name', 'u', '{"folds": 0}');
UPDATE pages SET html = substr(html, instr(html, 'id="cutoffs">') + 13);
CREATE VIEW listed AS SELECT model, CAST(value ->> 'chance' AS REAL) AS chance, (value ->> 'caught') + (value ->> 'alarms') AS flagged
FROM pages, json_each(substr(html, 1, instr(html, '</script>') - 1)) WHERE flagged > 0;
CREATE TABLE scored AS SELECT model, probability FROM pages, tree_score(model, 'u');
SELECT model, count(*) > 2, sum(flagged <> (SELECT count(*) FROM scored s WHERE s.model = listed.model AND 100 * probability >= chance)) FROM listed GROUP BY model;
--> sure|1|0
--> tree|1|0

-- case: the statement that trains again has the model's columns, and no table of other rows
CREATE TABLE u AS SELECT r % 7 AS x, i % 2 AS y, i % 2 AS leak FROM n;
SELECT tree_train('m', 'SELECT x, y FROM u', 'y');
SELECT replace(replace(tree_report('m', 'u'), '&#39;', '`'), '&#34;', '"') LIKE '%tree_train(`m`, `u`, `y`, %"features": ["x"]%';
--> 1
DELETE FROM u WHERE x = 0;
SELECT tree_report('m', 'u') LIKE '%tree_train(%your_table%';
--> 1

-- case: a quantile is judged as a bound
CREATE TABLE u AS SELECT i % 10 AS x, i % 10 + r % 100 / 10.0 AS y FROM n WHERE i <= 500;
SELECT tree_train('m', 'u', 'y', '{"algorithm": "boost", "loss": "quantile", "quantile": 0.9, "trees": 20}');
SELECT tree_report('m', 'u', '{"folds": 0}') LIKE '%90% of rows should stay at or below, and here ' || (SELECT replace(round(100 * avg(y <= prediction), 1), '.0', '') FROM tree_score('m', 'u') JOIN u ON u.rowid = key) || '% do.%';
--> 1

-- case: a page holds no rows, even those written in the source
SELECT tree_train('m', 'weather', 'play');
SELECT tree_report('m', 'SELECT *, ''secret'' AS note FROM weather') LIKE '%secret%';
--> 0

-- case: tables at the edge give a page without NaN
SELECT count(*), sum(r GLOB '*NaN*<script>*' OR r GLOB '*Inf*<script>*')
FROM (SELECT tree_report(tree_train('m', column1, 'y') ->> 'name', column1) AS r FROM (VALUES
    ('SELECT 1 AS x, ''a'' AS y'), ('SELECT 1 AS x, 0.5 AS y'), ('SELECT i % 9 AS x, 0.5 AS y FROM n'), ('SELECT i % 9 AS x, ''a'' AS y FROM n'),
    ('SELECT i % 9 AS x, (i % 9 - 4) * 1e300 + 0.5 AS y FROM n'), ('SELECT i % 9 * 1e-300 AS x, i % 9 * 1e-300 AS y FROM n'),
    ('SELECT NULL AS x, i % 2 AS y FROM n'), ('SELECT i % 9 AS x, i = 1 AS y FROM n'), ('SELECT i % 40 AS x, ''c'' || (i % 40) AS y FROM n')));
--> 9|0

-- case: bad options
SELECT tree_train('m', 'weather', 'play');
SELECT tree_report('m', 'weather', '{"folds": 1}');
--! tree_report; folds; 0
SELECT tree_report('m', 'weather', '{"class": "Yes"}');
--! no class; "yes"
SELECT tree_report('m', 'weather', '{"titel": "x"}');
--! title
SELECT tree_report(NULL, 'weather');
--> NULL

-- case: a model that has learnt nothing of a label that is mostly 0 beats no guess, in any loss
CREATE TABLE claims AS SELECT i % 7 AS x, iif(r % 10, 0, r % 997) AS y FROM n;
SELECT count(tree_train(value, 'claims', 'y', json_object('algorithm', 'boost', 'loss', value))) FROM json_each('["squared", "absolute", "poisson", "tweedie"]');
SELECT sum(tree_report(name, 'claims') LIKE '%no better than guessing%') FROM models WHERE label_column = 'y';
--> 4

-- case: what is passed over is said, and no section is empty
CREATE TABLE some AS SELECT r % 100 AS x, iif(i % 100, r % 100 > 49, NULL) AS y, 1 + i % 2 AS w FROM n;
SELECT tree_train('one', 'some', 'y', '{"weight": "w", "algorithm": "boost", "trees": 1, "learning_rate": 1}');
SELECT instr(page, 'no y: 10 rows') > 0, instr(page, 'lack the column of weights') > 0, instr(page, 'of one decision tree ') > 0, instr(page, 'tests only') > 0
FROM (SELECT tree_report('one', 'SELECT x, y FROM some') AS page);
--> 1|1|1|1
SELECT tree_train('none', 'some', 'y', '{"max_depth": 0}');
SELECT instr(page, '<h2>How it decides'), instr(page, '<h2>How well it ranks'), instr(page, '<h2>How the answer moves') FROM (SELECT tree_report('none', 'some') AS page);
--> 0|0|0

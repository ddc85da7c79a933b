-- What is read rightly, or refused, with no option set.

-- case: a source's one primary key is the key
CREATE TABLE loans (id INTEGER PRIMARY KEY, x, y);
INSERT INTO loans SELECT 2000 - i, r % 100, r % 100 > 49 FROM n;
CREATE VIEW late AS SELECT id AS loan, x, y FROM loans WHERE id % 2 ORDER BY x;
SELECT tree_train('m', 'SELECT x, y FROM loans', 'y') ->> 'leaves';
--> 2
SELECT count(*), sum(prediction = y) FROM tree_score('m', 'late') JOIN loans ON id = key;
--> 500|500
SELECT count(*), sum(prediction = y) FROM loans JOIN tree_score('m', 'SELECT x, id FROM loans WHERE id < 1100') ON id = key;
--> 100|100
SELECT count(*), sum(actual = y) FROM tree_cv_predict('late', 'y') JOIN loans ON id = key;
--> 500|500

-- case: a key that counts rows joins only with another count
CREATE TABLE loans (id INTEGER PRIMARY KEY, x, y);
INSERT INTO loans SELECT i, r % 100, r % 100 > 49 FROM n;
CREATE VIEW late AS SELECT x, y FROM loans WHERE id > 500;
SELECT count(tree_train(column1, 'SELECT x, y FROM loans', 'y')) FROM (VALUES ('a'), ('b'));
SELECT count(*) FROM tree_score('a', 'late') JOIN loans ON id = key;
--! tree_score; key; counts
SELECT count(*) FROM loans CROSS JOIN tree_score('a', 'late') ON id = key;
--! tree_score; key; counts
SELECT count(prediction) FROM loans LEFT JOIN tree_score('a', 'late') ON id = key;
--! tree_score; key; counts
SELECT count(*) FROM tree_score('a', 'late') a JOIN tree_score('b', 'loans') b USING (key);
--! tree_score; key; counts
SELECT count(*) FROM tree_score('b', 'loans') b JOIN tree_score('a', 'late') a USING (key);
--! tree_score; key; counts
SELECT count(*), sum(a.prediction = b.prediction) FROM tree_score('a', 'late') a JOIN tree_score('b', 'late') b USING (key);
--> 500|500
SELECT count(*) FROM tree_score('a', 'late') WHERE key <= 3;
--> 3
SELECT key FROM tree_score('a', 'late') WHERE key = 7;
--> 7
SELECT count(*) FROM tree_score('a', 'late') WHERE key IN (7, 8);
--> 2

-- case: "positive" names the class of interest
INSERT INTO t SELECT r % 100, iif(r % 100 > 79 AND i % 4, 'Bad', 'Good') FROM n;
SELECT tree_train('m', 't', 'y', '{"positive": "Bad"}') ->> 'classes';
--> ["Good","Bad"]
SELECT abs(probability - (SELECT avg(y = 'Bad') FROM t WHERE x > 79)) < 0.03 FROM tree_score('m', 'SELECT 90 AS x');
--> 1
SELECT abs(max(probability) - (SELECT avg(y = 'Bad') FROM t WHERE x > 79)) < 0.03 FROM tree_rules('m');
--> 1
SELECT tree_train('up', 't', 'y', '{"algorithm": "boost", "positive": "Bad", "monotone": {"x": 1}}') ->> 'training_score' > 0.9;
--> 1
SELECT tree_train('m', 't', 'y', '{"positive": "Ugly"}');
--! tree_train; positive; "Ugly"

-- case: the spellings of one label are named
INSERT INTO t SELECT r % 100, CASE WHEN r % 100 < 50 THEN 'lost' WHEN i % 9 THEN 'won' ELSE ' WON' END FROM n;
SELECT tree_train('m', 't', 'y') ->> 'warnings' LIKE '%" WON%won%';
--> 1

-- case: a few stray cells are NULL, then and later
INSERT INTO t SELECT iif(i % 400 = 0, '#DIV/0!', r % 1000 / 7.0), r % 1000 > 499 FROM n;
SELECT s ->> 'leaves', s ->> 'warnings' LIKE '%#DIV/0!%' FROM (SELECT tree_train('m', 't', 'y', '{"max_leaves": 2}') AS s);
--> 2|1
SELECT tree_predict('m', tree_row('x', column1)) = tree_predict('m', '{"x": null}') FROM (VALUES ('#DIV/0!'), ('n/a'));
--> 1
--> 1
SELECT tree_predict('m', '{"x": "plenty"}');
--! tree_predict; "plenty"

-- case: numbers under the name of a date are dates
CREATE TABLE u AS SELECT at, strftime('%w', at) IN ('0', '6') AS y FROM (SELECT date('2021-01-01', '+' || i || ' days') AS at FROM n);
CREATE TABLE notations AS SELECT column1 AS spelling FROM (VALUES ('unixepoch(at)'), ('1000 * unixepoch(at)'),
    ('julianday(at) - julianday(''1899-12-30'')'), ('0 + strftime(''%Y%m%d'', at)'));
SELECT count(tree_train(spelling, 'SELECT ' || spelling || ' AS order_date, y FROM u WHERE rowid <= 700', 'y')) FROM notations;
SELECT min(tree_evaluate(spelling, 'SELECT ' || spelling || ' AS order_date, y FROM u WHERE rowid > 700') ->> 'accuracy') FROM notations;
--> 1.0
SELECT tree_train('m', 'SELECT unixepoch(at) AS amount, y FROM u', 'y') ->> 'derived';
--> []

-- case: months and times of day have an order
INSERT INTO t SELECT strftime('%Y-%m', '2020-01-01', '+' || (i % 30) || ' months'), i % 30 > 19 FROM n;
SELECT tree_train('m', 't', 'y') ->> 'leaves', tree_predict('m', '{"x": "2030-01"}');
--> 2|1
SELECT tree_train('m', 'SELECT time(r % 720 * 120, ''unixepoch'') AS x, r % 720 >= 480 AS y FROM n', 'y') ->> 'leaves', tree_predict('m', '{"x": "16:23"}'), tree_predict('m', '{"x": "9:05"}');
--> 2|1|0

-- case: the parts of a time with a zone are as written
INSERT INTO t SELECT date('2023-01-01', '+' || i || ' days') || 'T00:30+09:00', strftime('%w', '2023-01-01', '+' || i || ' days') IN ('0', '6') FROM n;
SELECT tree_train('m', 't', 'y') ->> 'leaves', instr(tree_text('m'), '{Sat, Sun}') > 0;
--> 2|1

-- case: dates in another spelling are left out, with the way to convert them
SELECT s ->> 'features', s ->> 'warnings' LIKE '%sold%dates%' FROM (SELECT tree_train('m',
    'SELECT strftime(''%m/%d/%Y'', ''2024-01-01'', ''+'' || (i % 90) || '' days'') AS sold, r % 5 AS x, i % 90 > 40 AS y FROM n', 'y') AS s);
--> ["x"]|1

-- case: a category is known in the spelling that another program gives it
SELECT tree_train('m', 'SELECT iif(i % 3, ''FALSE'', ''TRUE'') AS x, i % 3 = 0 AS y FROM n', 'y') ->> 'leaves', tree_predict('m', '{"x": 1}'), tree_predict('m', '{"x": 0}');
--> 2|1|0
SELECT tree_train('m', 'SELECT ''0213'' || (i % 3) AS x, i % 3 = 0 AS y FROM n', 'y') ->> 'leaves', tree_predict('m', '{"x": 2130}');
--> 2|1

-- case: a word is the same in any case
INSERT INTO t SELECT iif(i % 3, 'Стол', 'Чайник') || ' модель ' || r, i % 3 = 0 FROM n;
SELECT tree_train('m', 't', 'y') ->> 'leaves', tree_predict('m', '{"x": "ЧАЙНИК"}'), tree_predict('m', '{"x": "стол"}');
--> 2|1|0

-- case: a few values against the rest are found
INSERT INTO t SELECT 'airport ' || (r % 60), iif(r % 60 = 7, i % 4 > 0, i % 25 = 0) FROM n;
SELECT tree_train('m', 't', 'y') ->> 'leaves', tree_predict('m', '{"x": "airport 7"}');
--> 2|1

-- case: a whole number whose neighbours are unlike is a code
INSERT INTO t SELECT 1 + r % 40, (r % 40 * 17 % 40 > 19) * 10 + i % 10 / 10.0 FROM n;
SELECT tree_train('m', 't', 'y', '{"max_depth": 1}') ->> 'training_score' > 0.99;
--> 1

-- case: drift sees a code that swells, and codes that are all new
CREATE TABLE u AS SELECT 'c' || (r % 100) AS code, 100 + r / 128 % 30 * 2 AS store, i % 10 * 0.1 AS price, (r % 2 + r / 128 % 2 + (i % 10 > 4)) * 1.5 AS y FROM n;
SELECT tree_train('m', 'u', 'y');
SELECT note LIKE '%"c7"%' FROM tree_drift('m', 'SELECT iif(rowid % 4, code, ''c7'') AS code, store, price FROM u') WHERE feature = 'code';
--> 1
SELECT note LIKE '%new%' FROM tree_drift('m', 'SELECT code, store + 1 AS store, price FROM u') WHERE feature = 'store';
--> 1
SELECT count(note) FROM tree_drift('m', 'SELECT code, store, round(price, 1) AS price FROM u');
--> 0

-- case: a primary key that a join repeats is no key
CREATE TABLE shops (id INTEGER PRIMARY KEY, size);
INSERT INTO shops SELECT i, r % 7 FROM n WHERE i <= 10;
CREATE VIEW sales AS SELECT id, r % 100 AS x, r % 100 > 49 AS y FROM n JOIN shops ON id = 1 + i % 10;
SELECT tree_train('m', 'SELECT x, y FROM sales', 'y');
SELECT count(*), count(DISTINCT key) FROM tree_score('m', 'sales') a JOIN tree_score('m', 'sales') b USING (key);
--> 1000|1000
SELECT max(key) FROM tree_score('m', 'SELECT id, r AS x FROM shops JOIN n ON i = id WHERE id > 6');
--> 10

-- case: copies that differ in their batch stay together
CREATE TABLE u AS SELECT value AS batch, r % 9973 / 7.0 AS a, r % 7919 / 3.0 AS b, r % 5003 AS c, r / 65536 % 2 AS y FROM n, json_each('[1, 2]');
SELECT tree_train('m', 'u', 'y', '{"algorithm": "forest", "trees": 30}') ->> 'oob_score' < 0.58;
--> 1

-- case: a patient whose number barely varies is one subject
CREATE TABLE u AS SELECT 'P' || i AS patient, r % 9973 / 7.0 AS a, r % 7919 AS b, r / 4096 % 1000 + (value + i) % 5 AS y FROM n, json_each('[1, 2, 3, 4]') WHERE i <= 300;
SELECT tree_cv('u', 'y') ->> 'mean' < 0.1;
--> 1

-- case: a remark among numbers is NULL, and is not kept
INSERT INTO t SELECT iif(i = 9, 'ask Jane Roe', r % 1000 / 7.0), r % 1000 > 499 FROM n;
SELECT tree_train('m', 't', 'y') ->> 'warnings' LIKE '%one cell that holds a remark%';
--> 1
SELECT instr(model, CAST('Roe' AS BLOB)), (SELECT count(*) FROM tree_score('m', 't')) FROM models;
--> 0|1000

-- case: a stand-in among numbers that are dates is NULL, and a quantity is no date
CREATE TABLE u AS SELECT iif(i = 5, 0, 1704067200 + i * 9973) AS created_at, i * 9973 % 86400 > 43200 AS y FROM n;
SELECT s ->> 'training_score' > 0.99, s ->> 'warnings' LIKE '%NULL%0%' FROM (SELECT tree_train('m', 'u', 'y') AS s);
--> 1|1
SELECT tree_predict('m', '{"created_at": 0}') = tree_predict('m', '{"created_at": null}');
--> 1
SELECT tree_train('m', 'SELECT 9000 + 30 * i AS steps_per_day, 9000 + r % 30000 AS candidate_votes, i > 500 AS y FROM n', 'y') ->> 'derived';
--> []

-- case: durations have an order past 24 hours
SELECT tree_train('m', 'SELECT printf(''%d:%02d'', 10 + i / 60, i % 60) AS x, i > 900 AS y FROM n', 'y') ->> 'leaves', tree_predict('m', '{"x": "41:05"}');
--> 2|1

-- case: a product's long number is no one's telephone
CREATE TABLE u AS SELECT (200 + i % 60) || '-555-' || (1000 + i % 60) AS code, i % 60 * 17 % 60 > 29 AS y FROM n;
SELECT tree_train('m', 'SELECT code AS part_no, y FROM u', 'y') ->> 'training_score', tree_train('m', 'SELECT ''Widget '' || code AS sku, y FROM u', 'y') ->> 'training_score';
--> 1.0|1.0
SELECT tree_train('m', 'SELECT code AS caller, y FROM u', 'y');
--! naming people
SELECT tree_train('m', 'SELECT ''Ann '' || char(65 + i % 8, 97 + i % 11) AS tenant_name, r % 2 AS y FROM n', 'y');
--! naming people

-- case: a rule takes a remark for NULL, as the model does
CREATE TABLE kinds AS SELECT column1 AS cell, column2 AS remark FROM (VALUES
    ('i / 7.0', 'not measured'), ('date(''2020-01-01'', i || '' days'')', 'to be set'), ('time(60 * i, ''unixepoch'')', '16:30 or so'));
CREATE VIEW tried AS SELECT cell, format('SELECT iif(i = 9, %Q, %s) AS x, i BETWEEN 200 AND 700 OR i = 9 AS y FROM n', remark, cell) AS source FROM kinds;
SELECT count(tree_train(cell, source, 'y', '{"algorithm": "cart", "prune": "none"}')) FROM tried;
SELECT count(*), sum(s.prediction = r.prediction) FROM tried, tree_rules(cell) r, tree_score(cell, 'SELECT * FROM (' || source || ') WHERE ' || rule) s;
--> 3000|3000

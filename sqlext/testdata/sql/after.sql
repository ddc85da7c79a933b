-- Drift, the training rows, and the measures for rare classes, quantiles and counts.
CREATE TABLE u AS SELECT i, 1 + r % 1000 AS amount, iif(r / 1000 % 2, 'own', 'rent') AS home, r / 7 % 97 AS noise, r % 1000 + 400 * (r / 1000 % 2) > 700 AS y FROM n;
CREATE VIEW old AS SELECT amount, home, noise, y FROM u WHERE i <= 500;
CREATE VIEW new AS SELECT amount, home, noise, y FROM u WHERE i > 500;
SELECT tree_train('m', 'old', 'y', '{"max_depth": 3}');

-- case: only tested columns are profiled, and a fresh sample of any size gets no note
SELECT group_concat(feature), max(drift), max(unseen) FROM tree_drift('m', 'old');
--> amount,home|0.0|0.0
SELECT count(*), count(note) FROM json_each('[1, 3, 30, 500]'), tree_drift('m', 'SELECT amount, home FROM new LIMIT ' || value);
--> 8|0

-- case: the index follows its definition
SELECT tree_train('m', 'SELECT i AS x, i > 50 AS y FROM n WHERE i <= 100', 'y');
-- Ten deciles of 10 rows and no NULL become 30 rows in the first and 10 NULL.
WITH bins (was, now) AS (SELECT 10.5 / 105.5, iif(i = 1, 30.5, 0.5) / 45.5 FROM n WHERE i <= 10 UNION ALL SELECT 0.5 / 105.5, 10.5 / 45.5)
SELECT abs(drift - (SELECT sum((now - was) * ln(now / was)) FROM bins)) < 1e-12, nulls_then, nulls_now, unseen
FROM tree_drift('m', 'SELECT iif(i <= 30, i % 3, NULL) AS x FROM n WHERE i <= 40');
--> 1|0.0|0.25|0.25

-- case: each kind of change is said
SELECT note FROM json_each(json_array('amount * 100', 'amount / 100.0', 'NULL', 'iif(amount > 0, ''$5'', 0)')), tree_drift('m', 'SELECT ' || value || ' AS amount, home FROM old') WHERE note NOT NULL;
--> typical values are about 100 times as large
--> typical values are about 1/100 as large
--> 100% of the rows are NULL, against 0% in training
--> 100% of the values cannot be read as numbers, such as "$5"
SELECT feature, note LIKE '%are above%in training' FROM tree_drift('m', 'SELECT amount, home FROM new WHERE amount > 400') LIMIT 1;
--> amount|1
SELECT feature, note LIKE '%new to the model%OWN%', round(unseen, 1) FROM tree_drift('m', 'SELECT amount, replace(home, ''own'', ''OWN'') AS home FROM new') LIMIT 1;
--> home|1|0.5
SELECT note = format('0%% of the values are "rent", against %.0f%% in training', (SELECT 100 * avg(home = 'rent') FROM old))
FROM tree_drift('m', 'SELECT amount, ''own'' AS home FROM new') WHERE feature = 'home';
--> 1

-- case: a small change does not hide a large one
SELECT note FROM tree_drift('m', 'SELECT iif(i <= 5, ''lots'', amount * 150) AS amount, home FROM u WHERE i <= 500') LIMIT 1;
--> 1% of the values cannot be read as numbers, such as "lots"; typical values are about 150 times as large
SELECT note LIKE '%typical%' FROM tree_drift('m', 'SELECT iif(key = 0, 100, 1) * amount AS amount, home FROM u CROSS JOIN json_each(''[1, 2, 3, 4, 5, 6, 7, 8]'')') LIMIT 1;
--> 0
SELECT tree_train('d', 'SELECT date(''2020-01-01'', i || '' days'') AS d, i > 500 AS y FROM n', 'y');
SELECT note LIKE '%usual for new rows; %dates are after%' FROM tree_drift('d', 'SELECT iif(i % 30, ''2020-01-02'', ''2023-01-01'') AS d FROM n');
--> 1
SELECT note FROM tree_drift('d', 'SELECT ''9999-12-31'' AS d FROM n');
--> typical dates are far later than any in training, such as 9999-12-31

-- case: another unit shows in a column that is mostly 0
SELECT tree_train('m', 'SELECT iif(i % 12, 0, i) AS x, i % 12 = 0 AND i > 500 AS y FROM n', 'y');
SELECT drift > 0.1, note NOT NULL FROM tree_drift('m', 'SELECT iif(i % 12, 0, i / 50.0) AS x FROM n');
--> 1|1

-- case: a row that repeats very often counts for all its copies
CREATE TABLE v AS SELECT iif(key < 9, 5, 1000 * key + i) AS x, iif(key < 9, 0, 1000 * key + i) AS y FROM n, json_each('[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]');
SELECT tree_train('m', 'v', 'y', '{"algorithm": "boost", "trees": 1, "loss": "quantile", "quantile": 0.5}');
SELECT tree_report('m', 'v') LIKE '%guess for these rows, 0, is%', note FROM tree_drift('m', 'SELECT 100 * x AS x FROM v');
--> 1|typical values are about 100 times as large
SELECT tree_train('m', 'SELECT i % 2 AS x, iif(i % 2, 1, 100) AS y, iif(i % 2, 1000, 1) AS w FROM n', 'y', '{"algorithm": "boost", "trees": 1, "loss": "quantile", "quantile": 0.9995, "weight": "w"}');
SELECT tree_report('m', 'SELECT 1 AS x, 1 AS y') LIKE '%bound that 99.95% of%';
--> 1

-- case: rows that were copied before training are still known
SELECT tree_train('m', 'SELECT * FROM old UNION ALL SELECT * FROM old', 'y');
SELECT tree_evaluate('m', 'old') ->> 'warnings' LIKE '%most or all%', tree_evaluate('m', 'new') ->> 'warnings';
--> 1|[]

-- case: the report says which figures are estimates, and that answers are smoothed
SELECT tree_report('m', 'old') LIKE '%figures are estimates for new rows%', tree_report('m', 'new') LIKE '%figures are estimates%';
--> 1|0
SELECT tree_report(tree_train('s', 'old', 'y', json_object('smooth', value)) ->> 'name', 'new') LIKE '%pulled towards%' FROM json_each('[0, 5]');
--> 0
--> 1

-- case: a move away from the commonest number shows
SELECT tree_train('m', 'SELECT i % 20 > 0 AS x, i % 20 > 0 AS y FROM n', 'y');
SELECT note FROM tree_drift('m', 'SELECT i % 2 AS x FROM n');
--> 50% of the values are 1, against 95% in training

-- case: new codes are judged by how often training met them
CREATE TABLE v AS SELECT i, 'c' || iif(i % 3, i % 10, r) AS code, i % 2 AS y FROM n;
SELECT tree_train('m', 'SELECT code, y FROM v WHERE i <= 500', 'y', '{"features": ["code"]}');
SELECT round(unseen, 2), note FROM tree_drift('m', 'SELECT * FROM v WHERE i > 500');
--> 0.33|NULL
SELECT note LIKE '%new to the model%' FROM tree_drift('m', 'SELECT * FROM v WHERE i > 500 AND (i % 3 = 0 OR i % 4 = 0)');
--> 1

-- case: a text is profiled by its length, and later dates are no alarm
CREATE TABLE v AS SELECT date('2020-01-01', i || ' days') AS d, iif(r % 2, 'a fridge ', 'an oven ') || r AS said, (r % 2) + (i % 7 = 0) AS y FROM n;
SELECT tree_train('m', 'v', 'y', '{"text": true}');
SELECT feature, unseen, note FROM tree_drift('m', 'SELECT date(d, ''+9 years'') AS d, said || said || said || said AS said FROM v') ORDER BY 1;
--> d|1.0|100% of the dates are later than any in training, as is usual for new rows
--> said|NULL|typical texts are about 4 times as long

-- case: mistakes
SELECT * FROM tree_drift('m', 'SELECT amount FROM new');
--! tree_drift; home
SELECT * FROM tree_drift('m', 'SELECT * FROM new WHERE 0');
--! empty
SELECT count(*) FROM tree_drift(NULL, 'new');
--> 0

-- case: the training rows are known in any order and spelling, and so is a share of them
SELECT tree_evaluate('m', column1) ->> 'warnings' LIKE column2 FROM (VALUES
    ('SELECT y, noise, home, amount || '''' AS amount FROM old ORDER BY noise', '%These are the training rows%'),
    ('SELECT * FROM old LIMIT 499', '%most or all%'), ('u', '%about 50%'), ('new', '[]'),
    ('SELECT amount, home, y FROM old', '%seem to be the training rows%'));
--> 1
--> 1
--> 1
--> 1
--> 1
SELECT tree_report('m', column1) LIKE column2 FROM (VALUES
    ('old', '%figures are cross-validated%'), ('SELECT * FROM old LIMIT 499', '%"caution" id="rows">%most or all%'),
    ('new', '%No column that the model uses differs%'), ('SELECT amount * 100 AS amount, home, y FROM new', '%<b>amount</b>: typical values%'));
--> 1
--> 1
--> 1
--> 1

-- case: rows with the same count and score are not taken for the training rows
SELECT tree_train('m', 'SELECT noise, i % 2 AS y FROM u WHERE i <= 500', 'y', '{"max_depth": 0}');
SELECT tree_report('m', 'SELECT noise, i % 2 AS y FROM u WHERE i > 500') LIKE '%cross-validated%', tree_evaluate('m', 'SELECT noise, i % 2 AS y FROM u WHERE i > 500') ->> 'warnings';
--> 0|[]

-- case: average precision follows its definition
CREATE TABLE s AS SELECT y, noise % 9 + y AS score, 1 + i % 3 AS w FROM u WHERE i <= 90;
SELECT abs(average_precision(y, score, w) - (SELECT sum(w * (SELECT 1.0 * sum(w * y) / sum(w) FROM s b WHERE b.score >= a.score)) / sum(w) FROM s a WHERE y)) < 1e-12 FROM s;
--> 1
SELECT average_precision(0, score), average_precision(1, score) FROM s;
--> NULL|1.0
SELECT abs(average_precision(key, probability) - tree_evaluate('m', 'new') ->> 'average_precision') < 1e-12 FROM tree_score('m', 'new', 'y');
--> 1
SELECT abs(average_precision(actual, probability) - tree_cv('old', 'y', '{"metric": "average_precision"}') ->> '$.scores[1]') < 1e-12 FROM tree_cv_predict('old', 'y') WHERE fold = 1;
--> 1
SELECT tree_cv('weather', 'outlook', '{"metric": "average_precision"}');
--! two classes

-- case: a quantile and a count are judged by their own losses
CREATE TABLE o AS SELECT '{"algorithm": "boost", "trees": 5, "loss": "quantile", "quantile": 0.8}' AS bound, '{"algorithm": "boost", "trees": 5, "loss": "poisson"}' AS counts;
SELECT tree_train('q', 'old', 'amount', bound), tree_train('p', 'old', 'noise', counts) FROM o;
SELECT abs(avg(max(0.8 * (key - prediction), 0.2 * (prediction - key))) - tree_evaluate('q', 'new') ->> 'pinball') < 1e-9,
    avg(key <= prediction) = tree_evaluate('q', 'new') ->> 'coverage' FROM tree_score('q', 'new', 'amount');
--> 1|1
SELECT abs(avg(2 * (iif(key, key * ln(key / prediction), 0) - key + prediction)) - tree_evaluate('p', 'new') ->> 'deviance') < 1e-9 FROM tree_score('p', 'new', 'noise');
--> 1
SELECT abs(avg(max(0.8 * (actual - prediction), 0.2 * (prediction - actual))) - tree_cv('old', 'amount', json_set(bound, '$.metric', 'pinball')) ->> '$.scores[0]') < 1e-9
FROM o, tree_cv_predict('old', 'amount', bound) WHERE fold = 0;
--> 1
SELECT tree_evaluate('p', 'new') ->> 'pinball', tree_evaluate('q', 'new') ->> 'deviance';
--> NULL|NULL
SELECT tree_cv('old', 'amount', '{"metric": "pinball"}');
--! pinball; quantile
SELECT tree_cv('old', 'amount', '{"metric": "coverage"}');
--! metric

-- case: a permutation's importance is how much worse any metric gets
SELECT group_concat(feature), min(importance) > 0.05 FROM json_each('["accuracy", "auc", "log_loss", "brier"]'), tree_permutation('m', 'new', json_object('metric', value)) WHERE feature = 'amount';
--> amount,amount,amount,amount|1
SELECT * FROM tree_permutation('m', 'new', '{"metric": "rmse"}');
--! rmse; classification
SELECT * FROM tree_permutation('m', 'SELECT * FROM new WHERE y', '{"metric": "auc"}');
--! one class

-- case: a shown threshold goes the way that its rule says
CREATE TABLE v AS SELECT column1 AS low, column2 AS high FROM (VALUES (302.3, 302.4), (0.3, 0.6), (-0.6, -0.3), (1 / 3.0, 1.0), (1234567.1, 1234567.2), (2e-9 / 3, 1e-9));
CREATE TABLE shown AS SELECT model, substr(text, 1, instr(text, ' ') - 1) AS x FROM (
    SELECT model, substr(tree_text(model), instr(tree_text(model), '≤') + 2) AS text FROM (
        SELECT tree_fit(key, tree_row('x', iif(key, high, low))) AS model FROM v, json_each('[0, 1]') GROUP BY v.rowid));
SELECT group_concat(x, ' '), sum(tree_predict(model, tree_row('x', x))) FROM shown;
--> 302.35 0.45 -0.45 0.666666 1234567.15 8.3333e-10|0

-- case: a sum of weights is not called rows
SELECT tree_train('m', 'SELECT home, y, 100.5 AS w FROM old', 'y', '{"weight": "w"}');
SELECT tree_text('m') LIKE 'y (weight 50250;%', tree_svg('m') LIKE '% rows%', tree_report('m', 'old') LIKE '%50,250 rows%';
--> 1|0|0

-- case: regions say which points are not drawn
SELECT tree_regions('m', 'amount', 'home', 'SELECT iif(i % 4, amount, NULL) AS amount, home, y FROM u') LIKE '%Not drawn: 250 of 1000 points%';
--> 1

-- case: amounts are judged by the deviance of their own power
SELECT tree_train('t', 'old', 'noise', '{"algorithm": "boost", "trees": 5, "loss": "tweedie"}') ->> '$.options.power';
--> 1.5
SELECT abs(avg(2 * (-4 * sqrt(key) + 2 * key / sqrt(prediction) + 2 * sqrt(prediction))) - tree_evaluate('t', 'new') ->> 'deviance') < 1e-9 FROM tree_score('t', 'new', 'noise');
--> 1
SELECT tree_train('g', 'old', 'amount', '{"algorithm": "boost", "trees": 5, "loss": "tweedie", "power": 2}');
SELECT abs(avg(2 * (ln(prediction / key) + key / prediction - 1)) - tree_evaluate('g', 'new') ->> 'deviance') < 1e-9 FROM tree_score('g', 'new', 'amount');
--> 1
SELECT tree_train('g', 'old', 'noise', '{"algorithm": "boost", "loss": "tweedie", "power": 2}');
--! power; above 0; noise
SELECT tree_train('g', 'old', 'noise', '{"algorithm": "boost", "loss": "tweedie", "power": 1}');
--! power; above 1; poisson
SELECT tree_train('g', 'old', 'noise', '{"algorithm": "boost", "power": 1.5}');
--! power; tweedie

-- case: a huge answer does not blur the dependence beside it
CREATE TABLE v AS SELECT i % 4 AS a, iif(i % 4, i % 4, 1e18) AS y FROM n;
SELECT tree_train('m', 'v', 'y', '{"algorithm": "boost", "loss": "squared", "trees": 5, "learning_rate": 1}');
SELECT max(abs(prediction / tree_predict('m', tree_row('a', value)) - 1)) < 1e-9 FROM tree_dependence('m', 'v', 'a');
--> 1

-- case: a label of 0 that is predicted as 0 has no deviance
CREATE TABLE v AS SELECT i % 2 AS a, i % 2 * 3 AS y FROM n;
SELECT tree_train('m', 'v', 'y', '{"algorithm": "boost", "loss": "tweedie", "power": 1.99, "trees": 100, "learning_rate": 0.1}');
SELECT tree_evaluate('m', 'v') ->> 'deviance' < 1;
--> 1

-- Ranges. The noise is made by a formula, so each quantile is known.

-- case: they are wide where the noise is, even in a column that no split tests
CREATE TABLE facts AS SELECT i, i % 2 AS x, i / 2 % 2 AS noisy, 100 * (i % 2) + (r / 64 % 1001 - 500) / iif(i / 2 % 2, 50.0, 500.0) AS y FROM n;
SELECT (SELECT group_concat(abs((high - low) / iif(key, 16, 1.6) - 1) < 0.3)
  FROM tree_score(tree_train('m', 'SELECT x, noisy, y FROM facts', 'y', column1) ->> 'name', 'SELECT 0 AS x, 0 AS noisy UNION ALL SELECT 1, 1', 'noisy'))
FROM (VALUES ('{"algorithm": "boost"}'), ('{"algorithm": "forest", "trees": 30, "max_features": 2}'), ('{"max_depth": 1}'));
--> 1,1
--> 1,1
--> 1,1
SELECT round(tree_evaluate('m', 'facts') ->> 'in_range', 1), tree_quantile('m', '{"x": 0}', 0.9) BETWEEN 0.8 AND 8, tree_quantile('m', '{"x": 0, "noisy": "?"}', 0.9) = tree_quantile('m', '{"x": 0}', 0.9);
--> 0.8|1|1

-- case: they are lopsided as the errors are, and never cross
SELECT tree_train('m', 'SELECT i % 2 AS x, 10 * (i % 2) - ln((r / 64 % 1000 + 0.5) / 1000) AS y FROM n', 'y') ->> 'leaves';
--> 2
SELECT max(abs(tree_quantile('m', '{"x": 1}', value) - 10 + ln(1 - value)) / sqrt(value / (1 - value))) < 0.15 FROM json_each('[0.1, 0.5, 0.9, 0.97]');
--> 1
SELECT min(step) >= 0 FROM (SELECT tree_quantile('m', '{"x": 0}', i / 1000.0) - tree_quantile('m', '{"x": 0}', (i - 0.9) / 1000.0) AS step FROM n WHERE i < 1000);
--> 1
SELECT tree_quantile('m', '{"x": 0}', 90);
--! between 0 and 1

-- case: a model that held nothing out has none
SELECT tree_train('m', 'n', 'r', '{"algorithm": "boost", "trees": 2, "learning_rate": 0.1}') ->> 'rounds';
--> 2
SELECT count(low), count(high) FROM tree_score('m', 'n');
--> 0|0
SELECT tree_quantile('m', '{"i": 1}', 0.5);
--! held out too few rows or none
SELECT tree_quantile(tree_fit(i % 2, tree_row('i', i % 2)), '{"i": 1}', 0.5) FROM n;
--! predicts a class

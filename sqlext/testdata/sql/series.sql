-- Time series. Each table is made from a formula, which is the right answer.

-- case: each series goes on with its own trend and week
CREATE TABLE facts AS SELECT i, date('2023-01-01', i || ' days') AS day, value AS shop, 'r' || (key % 2) AS region, value * (50 + i / 4.0 + 30 * (i % 7 = 3)) AS truth,
  value * (50 + i / 4.0 + 30 * (i % 7 = 3) + (r / 64 + key * 5) % 7 - 3) AS y FROM n, json_each('[2, 30, 5000]') WHERE i <= 321;
SELECT s -> 'series', s -> 'features', s -> '$.options.series' FROM (SELECT tree_train('m', 'SELECT day, shop, region, y FROM facts WHERE i <= 300', 'y', '{"algorithm": "boost", "time": "day"}') AS s);
--> {"columns":["shop"],"count":3,"running":3,"step":"1 day","seasons":["week"]}|["day","shop"]|["shop"]
SELECT count(*), max(abs(prediction / truth - 1)) < 0.05, avg(y BETWEEN low AND high) > 0.7 FROM tree_forecast('m', 21) JOIN facts ON day = time AND shop = series ->> 'shop';
--> 63|1|1
SELECT e ->> 'mase' < e ->> 'naive_mase', abs(e ->> 'naive_mae' - (
    SELECT avg(abs(a.y - b.y)) FROM facts a JOIN facts b ON a.shop = b.shop AND b.i BETWEEN 294 AND 300 AND a.i > 300 AND a.i % 7 = b.i % 7)) < 0.1,
  tree_evaluate('m', 'facts') ->> 'naive_mae'
FROM (SELECT tree_evaluate('m', 'SELECT * FROM facts WHERE i > 300') AS e);
--> 1|1|NULL
SELECT hex(tree_fit(y, tree_row('day', day, 'shop', shop), '{"time": "day", "series": ["shop"]}')) =
  (SELECT hex(tree_fit(y, tree_row('day', day, 'shop', shop), '{"time": "day", "series": ["shop"], "threads": 1}')) FROM (SELECT * FROM facts ORDER BY y LIMIT -1)) FROM facts;
--> 1
SELECT max(high - low) > 50 * min(high - low), count(prediction) FROM tree_score('m', 'SELECT ''2023-11-01'' AS day, value AS shop FROM json_each(''[2, 77]'') UNION ALL SELECT NULL, 2');
--> 1|2
SELECT tree_train('m', 'SELECT day, shop, y FROM facts', 'y', '{"algorithm": "boost", "time": "day", "series": false}') -> 'series';
--> NULL

-- case: the next times are spelled as the rows were
SELECT (SELECT group_concat(quote(time), ' ') FROM tree_forecast(tree_train('m', 'SELECT ' || column1 || ' AS t, i + r % 5 / 9.0 AS y FROM n WHERE i <= 30', 'y', '{"time": "t", "series": []}') ->> 'name', 2)) FROM (VALUES
  ('date(''2020-01-01'', i || '' months'', ''-1 day'')'), ('strftime(''%Y-%m'', ''2020-05-01'', i || '' months'')'), ('date(''2016-07-15'', (3 * i) || '' months'')'),
  ('strftime(''%Y-%m-%dT%H:%M+05:30'', ''2024-02-28 16:00'', i || '' hours'')'), ('1990 + i'), ('0 + strftime(''%Y%m'', ''2020-05-01'', i || '' months'')'), ('i / 10.0'));
--> '2022-07-31' '2022-08-31'
--> '2022-12' '2023-01'
--> '2024-04-15' '2024-07-15'
--> '2024-02-29T23:00+05:30' '2024-03-01T00:00+05:30'
--> 2021 2022
--> 202212 202301
--> 3.1 3.2

-- case: closed days and ended series are not forecast, and a young series borrows the week
CREATE TABLE facts AS SELECT date('2024-01-01', (i - 1) || ' days') AS day, value AS shop, (100 + r / 64 % 5) * iif(i % 7 = 5, 2, 1) + 0.5 AS y FROM n, json_each('["a", "b", "ended", "young"]')
WHERE i <= 138 AND i % 7 NOT IN (6, 0) AND (value <> 'ended' OR i < 90) AND (value <> 'young' OR i BETWEEN 134 AND 137);
SELECT tree_train('m', 'facts', 'y', '{"time": "day", "series": ["shop"]}') ->> '$.series.running';
--> 3
SELECT series ->> 'shop', min(time), max(time), round(max(prediction) / min(prediction), 1) FROM tree_forecast('m', 5) GROUP BY 1;
--> a|2024-05-20|2024-05-24|2.0
--> b|2024-05-20|2024-05-24|2.0
--> young|2024-05-20|2024-05-24|2.0

-- case: rare sales are forecast by their mean, and never below 0
SELECT tree_train('m', 'SELECT date(''2022-01-01'', (i / 4) || '' days'') AS day, i % 4 AS item, 4 * (r / 64 % 10 = 0) AS y FROM n', 'y', '{"time": "day", "series": ["item"]}') ->> 'task';
--> regression
SELECT avg(prediction) BETWEEN 0.25 AND 0.55, min(low) FROM tree_forecast('m', 28, 0.99);
--> 1|0.0

-- case: a slip of the keyboard moves nothing
SELECT tree_train('m', 'SELECT i, (100 + r / 64 % 5) * iif(i = 195, 1000, 1.0) AS y FROM n WHERE i <= 200', 'y', '{"time": "i", "series": []}') ->> 'rows';
--> 200
SELECT max(abs(prediction - 102)) < 2 FROM tree_forecast('m', 10);
--> 1

-- case: what is known ahead has its contribution, and SQL answers alike
CREATE TABLE facts AS SELECT i, date('2023-01-01', i || ' days') AS day, value AS shop, (r / 64 + key) % 9 = 0 AS sale, (key + 1) * (100 + r / 4096 % 5) * iif((r / 64 + key) % 9 = 0, 3, 1.0) AS y
FROM n, json_each('["it''s", null]') WHERE i <= 330;
SELECT tree_train('m', 'SELECT day, shop, sale, y FROM facts WHERE i <= 300', 'y', '{"time": "day", "series": ["shop"]}') ->> '$.series.count';
--> 2
SELECT max(abs(prediction / key - 1)) < 0.06 FROM tree_score('m', 'SELECT * FROM facts WHERE i > 300', 'y');
--> 1
SELECT max(abs(total / prediction - 1)) < 1e-9 FROM tree_score('m', 'facts') JOIN (SELECT key, sum(contribution) + min(baseline) AS total FROM tree_contributions('m', 'facts') GROUP BY key) USING (key);
--> 1
SELECT feature, abs(contribution - iif(feature = 'sale', 204 * 8 / 9, 102 + 204 / 9)) < 15 FROM tree_contributions('m', 'SELECT ''2023-11-01'' AS day, ''it'' || char(39) || ''s'' AS shop, 1 AS sale') WHERE contribution > 50;
--> sale|1
--> past(y)|1
SELECT count(*), max(abs(key / prediction - 1)) < 1e-9 FROM tree_score('m', 'SELECT *, ' || tree_sql('m') || ' AS exported FROM (SELECT day, shop, sale FROM facts UNION ALL VALUES (''2999-01-01'', ''new'', 1), (''1066-10-14 09:00'', NULL, NULL))', 'exported');
--> 662|1
SELECT * FROM tree_forecast('m', 1);
--! "sale", which must be known ahead
SELECT tree_onnx('m');
--! "series": false

-- case: a backtest knows nothing of what follows its origin
CREATE TABLE facts AS SELECT i, date('2023-01-01', (i / 2) || ' days') AS day, i % 2 AS shop, r / 64 % 3 AS x, 50.5 + i / 9 + r / 64 % 3 * 9 + r / 4096 % 7 AS y FROM n WHERE i <= 400;
CREATE TABLE a AS SELECT * FROM tree_cv_predict('facts', 'y', '{"time": "day", "series": ["shop"], "exclude": ["i"], "key": "i"}');
UPDATE facts SET y = 99.5 * x WHERE i IN (SELECT key FROM a WHERE fold >= 2);
SELECT b.fold, min(a.prediction = b.prediction) FROM a JOIN tree_cv_predict('facts', 'y', '{"time": "day", "series": ["shop"], "exclude": ["i"], "key": "i"}') AS b USING (key) GROUP BY 1;
--> 0|1
--> 1|1
--> 2|1
--> 3|0
--> 4|0

-- case: tables that are no series
SELECT tree_train('m', 'SELECT ' || column1 || ', r % 99 / 7.0 AS y FROM n WHERE i <= 300', 'y', '{"algorithm": "boost", "time": "t"}') -> 'series' IS NULL FROM (VALUES
  ('i * i / 7.3 AS t, r % 7 AS x'), ('i / 10 AS t, r / 64 % 5 AS x'), ('i / 30 AS t, i % 30 AS x'));
--> 1
--> 1
--> 1
SELECT tree_train('m', 'SELECT i / 2 AS t, r / 7.0 AS y FROM n', 'y', '{"time": "t", "series": []}');
--! several rows for
SELECT tree_train('m', 'SELECT i * i / 7.3 AS t, r / 7.0 AS y FROM n', 'y', '{"time": "t", "series": []}');
--! evenly spaced
SELECT tree_train('m', 'n', 'r', '{"series": []}');
--! needs "time"
SELECT tree_train('m', 'n', 'r', '{"time": "i", "series": [], "algorithm": "forest"}');
--! is for boosting
SELECT * FROM tree_forecast('m', 3);
--! not of time series

-- case: a yearly peak in daily rows comes round again, wherever the history starts
CREATE TABLE facts AS SELECT date('2022-11-01', (i - 1) || ' days') AS day, value AS shop, r FROM n, json_each('[1, 5]') WHERE i <= 761;
SELECT (SELECT abs(prediction / 1000 - 1) < 0.1 FROM tree_score(tree_train('m',
  'SELECT day, shop, shop * (97.5 + r / 64 % 6) * iif(day LIKE ''%-12-%'', 2, 1) AS y FROM facts WHERE day BETWEEN ' || quote(column1) || ' AND ' || quote(column2),
  'y', '{"time": "day", "series": ["shop"]}') ->> 'name', 'SELECT ''2024-12-15'' AS day, 5 AS shop'))
FROM (VALUES ('2022-11-01', '2024-11-30'), ('2023-01-01', '2024-08-31'));
--> 1
--> 1

-- case: a shop that never opens on Sundays gets no forecast for them, and the others do
SELECT tree_train('m', 'SELECT date(''2024-01-01'', (i - 1) || '' days'') AS day, value AS shop, 99.5 + r / 64 % 5 AS y FROM n, json_each(''["a", "b"]'') WHERE i <= 140 AND (value = ''a'' OR i % 7)',
  'y', '{"time": "day", "series": ["shop"]}') ->> '$.series.running';
--> 2
SELECT series ->> 'shop', sum(strftime('%w', time) = '0') FROM tree_forecast('m', 7) GROUP BY 1;
--> a|1
--> b|0

-- case: a shop opens by the clock, across a change of offset
SELECT tree_train('m', 'SELECT strftime(''%Y-%m-%dT%H:%M'', ''2024-10-01'', i || '' hours'') || iif(i < 900, ''-04:00'', ''-05:00'') AS t, iif(i % 24 = 9, 200.5, 10) + r / 64 % 3 AS y FROM n WHERE i < 984',
  'y', '{"time": "t", "series": []}') ->> '$.series.step';
--> 1 hour
SELECT substr(time, 12) FROM tree_forecast('m', 24) WHERE prediction > 100;
--> 09:00-05:00

-- case: a series that is always 0 leaves the others as they were
SELECT (SELECT max(abs(prediction / (100 + 50 * (strftime('%w', time) = '0')) - 1)) < 0.03 FROM tree_forecast(tree_train('m',
  'SELECT date(''2024-01-01'', (i - 1) || '' days'') AS day, key AS shop, value * (98 + r / 64 % 5 + 50.0 * (i % 7 = 0)) AS y FROM n, json_each(' || quote(column1) || ') WHERE i <= 140',
  'y', '{"time": "day", "series": ["shop"]}') ->> 'name', 14) WHERE series ->> 'shop' = 0) FROM (VALUES ('[1, 1]'), ('[1, 1, 0, 0, 0]'));
--> 1
--> 1

-- case: a year that was seen only once is left to a column that follows it
SELECT tree_train('m', 'SELECT date(''2022-01-01'', i || '' days'') AS day, ' || column1 || ' AS x, 100 + 30 * sin(i / 58.1) + r / 64 % 9 AS y FROM n WHERE i <= 540',
  'y', '{"time": "day", "series": []}') ->> 'derived' LIKE '%month%' FROM (VALUES ('20 * sin(i / 58.1) + r % 3'), ('r % 3 / 7.0'));
--> 0
--> 1

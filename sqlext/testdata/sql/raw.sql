-- Dates, words and codes, and training by group and time.

-- case: each part of a date is learnt, and its rule is SQL on the plain column
CREATE TABLE u AS SELECT datetime('2021-01-01', '+' || (r % 1500) || ' days', '+' || (r / 1500 % 48 * 30) || ' minutes') AS at FROM n;
CREATE TABLE parts AS SELECT column1 AS part, column2 AS label FROM (VALUES
    ('time(at) ≤ 06:', 'time(at) < ''07:00'''), ('weekday(at) in {Sat, Sun}', 'strftime(''%w'', at) IN (''0'', ''6'')'),
    ('day(at) ≤ 9 ', 'strftime(''%d'', at) < ''10'''), ('month(at) in {Jan, Dec}', 'strftime(''%m'', at) IN (''12'', ''01'')'));
SELECT count(tree_train(part, 'SELECT at, ' || label || ' AS y FROM u', 'y')) FROM parts;
--> 4
SELECT sum(instr(tree_text(name), name) > 0), sum(leaves), min(training_score) FROM models;
--> 4|8|1.0
SELECT count(*), sum(key = r.prediction) FROM parts, tree_rules(part) r, tree_score(part, 'SELECT at, ' || label || ' AS y FROM u WHERE ' || rule, 'y');
--> 4000|4000
SELECT DISTINCT feature, threshold IS NULL FROM models, tree_nodes(name) WHERE node = 0;
--> at|1
SELECT DISTINCT tree_info(name) ->> 'features', tree_info(name) ->> 'derived' FROM models;
--> ["at"]|["time(at)","weekday(at)","day(at)","day_of_year(at)","month(at)","year(at)"]

-- case: parts are in UTC, and NULL gives NULL
CREATE TABLE u AS SELECT day, iif(day IS NULL, 'unknown', iif(strftime('%w', day) = '1', 'Monday', 'other')) AS y
FROM (SELECT iif(i % 10 = 0, NULL, date('1969-10-01', '+' || i || ' days')) AS day FROM n);
SELECT tree_train('m', 'u', 'y');
SELECT group_concat(tree_predict('m', tree_row('day', value))) FROM json_each('["2024-01-01", "2024-01-01 01:00+02:00", "2023-12-31 23:00-02:00", "1900-01-01", null]');
--> Monday,other,Monday,Monday,unknown

-- case: only the parts that vary are derived
SELECT tree_train('m', 'SELECT date(''2024-03-01'', ''+'' || (i % 20) || '' days'') AS d, i % 2 AS y FROM n', 'y') ->> 'derived';
--> ["weekday(d)","day(d)","day_of_year(d)"]

-- case: a change within one year is not learnt as a season
CREATE TABLE u AS SELECT at, at >= '2024-03-12' AS y FROM (SELECT datetime('2024-01-01', '+' || (r % 17000000) || ' seconds') AS at FROM n);
SELECT tree_train('m', 'u', 'y');
SELECT tree_predict('m', '{"at": "2025-01-15"}');
--> 1
SELECT count(*) FROM tree_nodes('m') WHERE feature <> 'at';
--> 0

-- case: who derives
CREATE TABLE u AS SELECT date('2020-01-01', '+' || i || ' days') AS d, i % 7 = 3 AS y FROM n;
SELECT group_concat(tree_train('m', 'u', 'y', value) ->> 'derived' <> '[]', '') FROM json_each('[
    {}, {"algorithm": "forest", "trees": 2}, {"algorithm": "boost"}, {"algorithm": "cart", "derive": true}, {"algorithm": "id3", "derive": ["dates"]},
    {"derive": false}, {"derive": ["categories"]}, {"algorithm": "id3"}, {"algorithm": "c45"}, {"algorithm": "cart"}, {"algorithm": "optimal", "max_depth": 1},
    {"monotone": {"d": 1}}, {"order": ["d"]}]');
--> 1111100000000
SELECT group_concat(feature) FROM feature_gains('u', 'y');
--> d
SELECT feature, abs(gain - (SELECT entropy(y) FROM u)) < 1e-9 FROM feature_gains('u', 'y', '{"derive": true}') LIMIT 1;
--> weekday(d)|1

-- case: what reads a model speaks of the plain columns, or of a part when asked
CREATE TABLE u AS SELECT d, x, 10 * (strftime('%w', d) = '6') + 4 * (strftime('%m', d) = '07') + x AS y FROM (SELECT date('2020-01-01', '+' || i || ' days') AS d, r % 2 AS x FROM n);
SELECT tree_train('m', 'u', 'y', '{"algorithm": "cart", "prune": "none", "derive": true, "task": "regression"}');
SELECT group_concat(feature), round(sum(importance), 9) FROM tree_importance('m');
--> d,x|1.0
SELECT group_concat(feature) FROM tree_permutation('m', 'u');
--> d,x
SELECT count(*), round(sum(contribution) + baseline, 9) FROM tree_contributions('m', 'SELECT ''2030-07-06'' AS d, 1 AS x');
--> 2|15.0
SELECT group_concat(value), round(max(prediction) - min(prediction), 9) FROM tree_dependence('m', 'u', 'weekday(d)');
--> Mon,Tue,Wed,Thu,Fri,Sat,Sun|10.0
SELECT feature FROM tree_steps('m', 'u') WHERE node = 0 AND chosen;
--> weekday(d)
SELECT tree_explain('m', '{"d": "2030-07-06", "x": 1}') LIKE '%weekday(d)%Sat%';
--> 1

-- case: the dependence on the month moves the day of the year too
CREATE TABLE u AS SELECT d, 100.5 * (strftime('%m', d) >= '07') AS y FROM (SELECT date('2021-01-01', '+' || i || ' days') AS d FROM n);
SELECT tree_train('m', 'u', 'y', '{"algorithm": "cart", "derive": true}') ->> 'leaves', tree_text('m') LIKE '%day_of_year(d)%';
--> 2|1
SELECT group_concat(round(prediction / 100.5, 9)) FROM tree_dependence('m', 'u', 'month(d)');
--> 0.0,0.0,0.0,0.0,0.0,0.0,1.0,1.0,1.0,1.0,1.0,1.0

-- case: a column with a derived feature's name is kept, with a warning
SELECT tree_train('m', 'SELECT date(''2021-01-01'', i || '' days'') AS d, r % 5 AS "Year(d)", i % 7 = 1 AS y FROM n', 'y') ->> 'warnings' LIKE '%year(d)%not derived%';
--> 1

-- case: a word is a substring, in any ASCII case
CREATE TABLE u AS SELECT 'Model ' || r || iif(i % 3, iif(i % 2, ' oven', ' kettle'), iif(i % 2, ' Fridge', ' FRIDGE')) AS title, i % 3 = 0 AS y FROM n;
SELECT tree_train('m', 'u', 'y', '{"text": ["title"]}') ->> 'leaves';
--> 2
SELECT group_concat(tree_predict('m', tree_row('title', value))) FROM json_each('["minifridges", "fRiDgE", "frid ge", "", 7]');
--> 1,1,0,0,0
SELECT count(*) FROM tree_rules('m') r, tree_score('m', 'SELECT * FROM u WHERE ' || rule, 'y') WHERE key = r.prediction;
--> 1000
SELECT instr(model, CAST('48271' AS BLOB)) FROM models;
--> 0
SELECT tree_predict('m', '{}');
--! title
SELECT * FROM tree_dependence('m', 'u', 'length(title)');
--! length(title); ask for "title"

-- case: Chinese needs no spaces
CREATE TABLE u AS SELECT char(19968 + r % 500, 20968 + r / 500 % 500) || json_extract('["冰箱", "冰茶", "烤箱"]', '$[' || (i % 3) || ']') || char(21968 + r % 499) AS 名称, i % 3 = 0 AS y FROM n;
SELECT tree_train('m', 'u', 'y', '{"text": true}') ->> 'leaves';
--> 2
SELECT tree_text('m') LIKE '%名称 contains "冰箱"%', tree_predict('m', '{"名称": "新的冰箱"}'), tree_predict('m', '{"名称": "冰的箱"}');
--> 1|1|0

-- case: words are learnt unasked if they beat luck, and "text" stops that
CREATE TABLE u AS SELECT 'Model ' || r || iif(i % 3, ' oven', ' fridge') AS title, r % 3 AS shop, i % 3 = 0 AS y FROM n;
SELECT tree_train('m', 'u', 'y') ->> 'leaves', tree_predict('m', '{"title": "A fridge"}');
--> 2|1
SELECT tree_train('m', 'u', 'y', '{"text": false}') ->> 'features';
--> ["shop"]
SELECT tree_train('m', 'SELECT title, shop, r / 64 % 2 AS y FROM u JOIN n ON i = u.rowid', 'y', '{"algorithm": "boost"}') ->> 'derived';
--> []
SELECT tree_train('m', 'weather', 'play', '{"text": true}') ->> 'rows';
--> 14

-- case: an ensemble scores words that are each too rare to split on
CREATE TABLE u AS SELECT i, 'w' || char(97 + i % 130 / 26, 97 + i % 130 % 26) || ' and more ' || r AS said, i % 130 * 37 % 101 < 50 AS y FROM n;
SELECT tree_train('m', 'SELECT said, y FROM u WHERE i <= 800', 'y', '{"algorithm": "boost", "text": ["said"]}') ->> 'derived' LIKE '%words(said)%';
--> 1
SELECT tree_evaluate('m', 'SELECT * FROM u WHERE i > 800') ->> 'accuracy' > 0.9;
--> 1
SELECT tree_sql('m');
--! words; said; tree_score

-- case: codes past those that a histogram holds
CREATE TABLE u AS SELECT i, value AS part, 'p' || (r % 600) AS postcode, r % 600 * 7 AS number, r % 600 * 37 % 101 < 50 AS y FROM n, json_each('[1, 2, 3, 4, 5, 6]');
SELECT tree_train(value, 'SELECT ' || value || ', y FROM u WHERE part < 6', 'y', '{"algorithm": "boost", "learning_rate": 0.5}') ->> 'derived' LIKE '%share(' || value || ', 1)%' FROM json_each('["postcode", "number"]');
--> 1
--> 1
SELECT min(tree_evaluate(name, 'u') ->> 'accuracy') > 0.99 FROM models;
--> 1
SELECT tree_proba('postcode', '{"postcode": "new"}') = tree_proba('postcode', '{"postcode": "newer"}');
--> 1
SELECT max(abs(key - probability)) < 1e-12 FROM models, tree_score(name,
    'SELECT *, ' || tree_sql(name, '{"output": "probability", "class": 1}') || ' AS k FROM (SELECT nullif(''p'' || i, ''p9'') AS postcode, nullif(i * 3.5, 7) AS number FROM n)', 'k', 1);
--> 1
SELECT tree_train('m', 'SELECT number, y FROM u', 'y', '{"algorithm": "boost", "derive": true, "trees": 2, "numeric": ["number"]}') ->> 'derived';
--> []

-- case: random codes and words give nothing, and validate at chance
CREATE TABLE u AS SELECT 'c' || (i % 300) AS code, 'a' || (i % 211) || ' b' || (i % 97) AS said, r / 1024 % 2 AS y FROM n;
SELECT s ->> 'validation_score' < 0.56, s ->> 'derived' NOT LIKE '%share%', s ->> 'derived' NOT LIKE '%words(%', s ->> 'validation_loss' BETWEEN 0.67 AND 0.72
FROM (SELECT tree_train('m', 'u', 'y', '{"algorithm": "boost", "text": ["said"]}') AS s);
--> 1|1|1|1

-- case: a group's rows judge together, and lend each other no labels
CREATE TABLE u AS SELECT i AS customer_id, 'c' || i AS card, r % 1009 AS a, r / 2048 % 2 AS y FROM n, json_each('[1, 2, 3, 4, 5, 6]') WHERE i <= 300;
SELECT s ->> 'validation_score' < 0.62, s ->> '$.warnings[0]' LIKE '%"group": false%' FROM (SELECT tree_train('m', 'u', 'y', '{"algorithm": "boost"}') AS s);
--> 1|1
SELECT tree_train('m', 'u', 'y', '{"algorithm": "boost", "group": false}') ->> 'validation_score' > 0.95;
--> 1
SELECT s ->> 'validation_score' < 0.62, s ->> '$.options.group', s ->> 'features' FROM (SELECT tree_train('m', 'u', 'y', '{"algorithm": "boost", "group": "customer_id"}') AS s);
--> 1|customer_id|["card","a"]
SELECT tree_train('m', 'u', 'y', '{"algorithm": "forest", "trees": 20, "group": "customer_id"}') ->> 'oob_score' < 0.62;
--> 1
SELECT tree_info(tree_fit(y, tree_row('customer_id', customer_id, 'a', a), '{"algorithm": "boost", "group": "customer_id"}')) ->> 'validation_score' < 0.62 FROM u;
--> 1

-- case: the latest rows judge, and the model learns from them too
CREATE TABLE u AS SELECT i, r % 5 AS x, i > 850 AS late, r % 5 * 10.5 + 4 * (i > 850) AS y FROM n;
-- Of the latest 200 rows, 150 are 4 higher than any earlier row could tell.
SELECT round(s ->> 'validation_loss'), s ->> 'training_score' > 0.9995, s ->> 'rows', s ->> 'features'
FROM (SELECT tree_train('m', 'u', 'y', '{"algorithm": "boost", "time": "i", "series": false, "task": "regression"}') AS s);
--> 12.0|1|1000|["x","late"]
SELECT abs(tree_train('m', 'u', 'y', '{"algorithm": "forest", "max_features": 2, "time": "i"}') ->> 'oob_score'
    - (SELECT 1 - 12 / (avg(y * y) - avg(y) * avg(y)) FROM u WHERE i > 800)) < 1e-9;
--> 1

-- case: under "time" a date's parts are features, and so is the date, which carries a trend
CREATE TABLE u AS SELECT date('2020-01-01', '+' || i || ' days') AS d, i % 7 = 3 AS y FROM n;
SELECT tree_train('m', 'u', 'y', '{"time": "d"}') ->> 'leaves', tree_predict('m', tree_row('d', date('2020-01-01', '+7003 days')));
--> 2|1
SELECT tree_train('m', 'SELECT d, rowid + 0.5 AS y FROM u', 'y', '{"time": "d"}') ->> 'rows', tree_predict('m', '{"d": "2023-01-01"}') > 950;
--> 1000|1

-- case: one group cannot be held out
SELECT tree_train('m', 'SELECT *, 1 AS g FROM weather', 'play', json_object(value, 'g')) ->> 'warnings' LIKE '%only one value%' FROM json_each('["group", "time"]');
--> 1
--> 1

-- case: a word of one group is no evidence, however many rows it has
CREATE TABLE u AS SELECT iif(i <= 100, 0, i) AS g, iif(i <= 100, 'rare w', 'usual w') || r AS said, i <= 100 OR r % 2 AS y FROM n;
SELECT tree_train('m', 'u', 'y', value) ->> 'derived' LIKE '%contains%' FROM json_each('[{"text": true, "exclude": ["g"]}, {"text": true, "group": "g"}]');
--> 1
--> 0

-- case: mistakes
SELECT tree_train('m', 'weather', 'play', '{"derive": ["date"]}');
--! derive; dates
SELECT tree_train('m', 'weather', 'play', '{"derive": "dates"}');
--! derive; list
SELECT tree_train('m', 'weather', 'play', '{"text": ["outlok"]}');
--! text; outlook
SELECT tree_train('m', 'weather', 'play', '{"text": ["play"]}');
--! text; label

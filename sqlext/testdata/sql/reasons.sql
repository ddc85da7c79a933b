-- Contributions, dependence, and the options of pictures.

-- case: the two sides of AND share the credit
CREATE TABLE u AS SELECT i % 2 AS a, i / 2 % 2 AS b, 'x' AS idle, i % 2 AND i / 2 % 2 AS y FROM n WHERE i <= 8;
SELECT tree_train('m', 'u', 'y');
SELECT * FROM tree_contributions('m', 'u') WHERE key = 3;
--> 3|a|1|0.375|0.25
--> 3|b|1|0.375|0.25
--> 3|idle|x|0.0|0.25
SELECT value, contribution, baseline FROM tree_contributions('m', 'SELECT 1 AS a, 0 AS b', NULL, 0);
--> 1|-0.125|0.75
--> 0|0.375|0.75
--> NULL|0.0|0.75
SELECT * FROM tree_contributions('m', 'SELECT 1 AS a');
--! tree_contributions; "b"

-- case: contributions add up, for each row's own class past two
CREATE TABLE u AS SELECT i AS id, nullif(r % 10, 0) AS a, 'c' || (r % 7) AS c, (r % 10 / 4 + (r % 7 = 1)) % 3 AS y FROM n WHERE i <= 200;
CREATE VIEW probe AS SELECT id, a, iif(id % 5, c, 'new') AS c FROM u;
SELECT count(tree_train(column1, 'u', 'y', column2)) FROM (VALUES ('tree', '{}'), ('forest', '{"algorithm": "forest", "trees": 4}'),
    ('number', '{"task": "regression"}'), ('boosted', '{"algorithm": "boost", "trees": 9, "loss": "squared"}'));
SELECT count(*), max(abs(total - coalesce(confidence, prediction))) < 1e-12
FROM (SELECT name, key, sum(contribution) + baseline AS total FROM models, tree_contributions(name, 'probe', 'id') GROUP BY 1, 2)
JOIN (SELECT name, s.* FROM models, tree_score(name, 'probe', 'id') s) USING (name, key);
--> 800|1

-- case: an ensemble explains the class that it predicts, the largest reason first
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "forest", "trees": 20}');
CREATE TABLE e AS SELECT tree_explain('m', '{"outlook": "sunny", "humidity": 95, "windy": "true"}') AS e;
SELECT e ->> 'prediction', count(*), abs(e ->> 'baseline' + sum(value ->> 'contribution') - e ->> 'confidence') < 1e-12,
    abs(e ->> '$.contributions[0].contribution') = max(abs(value ->> 'contribution')), max(value ->> 'value') FROM e, json_each(e, '$.contributions');
--> no|3|1|1|true

-- case: dependence is the mean answer with the value set in every row
CREATE TABLE u AS SELECT nullif(r % 6, 5) AS a, r % 11 AS b, 1 + i % 4 AS w, r % 6 + r % 11 + i % 3 > 8 AS y FROM n WHERE i <= 200;
SELECT count(tree_train(column1, 'u', 'y', json_object('algorithm', column1, 'trees', column2, 'weight', 'w'))) FROM (VALUES ('auto', NULL), ('forest', 3), ('boost', 5));
SELECT count(*), sum(support = (SELECT sum(w) FROM u WHERE a IS value)),
    sum(abs(prediction - (SELECT sum(w * tree_proba(name, tree_row('a', value, 'b', b), 1)) / sum(w) FROM u)) < 1e-12)
FROM models, tree_dependence(name, 'u', 'A');
--> 18|18|18
SELECT group_concat(quote(value)) FROM tree_dependence('auto', 'u', 'a');
--> NULL,0,1,2,3,4

-- case: many values give quantiles, or the commonest categories
CREATE TABLE u AS SELECT i AS x, 'c' || iif(i <= 600, i % 50, i % 50 + 50) AS c, date('2024-01-01', '+' || (i % 3) || ' days') AS day, i * 0.5 AS y FROM n;
SELECT tree_train('m', 'u', 'y', '{"max_depth": 1}');
SELECT count(*), min(value), max(value), sum(support), count(DISTINCT prediction) FROM tree_dependence('m', 'u', 'x');
--> 50|10|990|1000.0|2
SELECT count(*), min(support) FROM tree_dependence('m', 'u', 'c');
--> 50|12.0
SELECT group_concat(value) FROM tree_dependence('m', 'u', 'day');
--> 2024-01-01,2024-01-02,2024-01-03
SELECT value, support FROM tree_dependence('m', 'SELECT 1 AS x, column1 AS c FROM (VALUES (''new''), (''c1''), (''b''), (''new''))', 'c');
--> b|1.0
--> c1|1.0
--> new|2.0
SELECT * FROM tree_dependence('m', 'SELECT * FROM u WHERE 0', 'x');
--/
SELECT * FROM tree_dependence('m', 'u', 'dya');
--! tree_dependence; "day"
SELECT * FROM tree_dependence('m', 'u', 'x', 1);
--! regression
SELECT * FROM tree_dependence(tree_train('k', 'weather', 'outlook') ->> 'name', 'weather', 'windy');
--! which class; "rainy"

-- case: pictures take a title, shade by a class and light a row
SELECT tree_train('m', 'weather', 'play');
CREATE TABLE o AS SELECT '{"title": "Play <today>?", "class": "no", "row": {"outlook": "sunny", "humidity": 90, "windy": "true"}}' AS o;
SELECT instr(p, '>Play &lt;today&gt;?<') > 0, instr(p, '36% are no') > 0, instr(p, 'the row ends at #7') > 0, instr(p, '>#7<') > 0,
    (length(p) - length(replace(p, '#0b57d0', ''))) / 7 AS lit_boxes_and_edges
FROM (SELECT tree_svg('m', o) AS p FROM o UNION ALL SELECT tree_dot('m', o) FROM o);
--> 1|1|1|1|5
--> 1|1|1|1|5
SELECT tree_svg('m', json_object('row', '{"outlook": "overcast", "humidity": 1, "windy": "true"}')) LIKE '%ends at #1%';
--> 1
SELECT tree_svg('m', '{"row": {"outlok": "sunny"}}');
--! tree_svg; "row"; outlook
SELECT tree_svg(tree_train('b', 'weather', 'play', '{"algorithm": "boost", "trees": 2}') ->> 'name', '{"class": "no"}');
--! boosted; tree_dependence

-- case: a feature of 0 and 1 is not drawn with a threshold
INSERT INTO t VALUES (0, 'a'), (1, 'b');
SELECT p LIKE '%>= 0<%' AND p LIKE '%>= 1<%' FROM (SELECT tree_svg(tree_train('m', 't', 'y') ->> 'name') AS p);
--> 1

-- What makes a forest random, and how its trees vote.
CREATE TABLE u AS SELECT r % 100 AS a, r / 100 % 100 AS b, r / 10000 % 100 AS c, r / 1000000 % 100 AS d, r % 100 < 50 AS y, r / 7 % 2 AS coin, i FROM n;

-- case: each node tries max_features of the features
SELECT tree_train('m' || column1, 'SELECT a, b, c, d, y FROM u', 'y', json_object('algorithm', 'forest', 'trees', 40, 'max_depth', 1, 'max_features', column1))
FROM (VALUES (1), (4));
SELECT name, count(DISTINCT feature) FROM models, tree_nodes(name) GROUP BY name;
--> m1|4
--> m4|1

-- case: by default the root of their number, or a third for a regression
CREATE VIEW wide AS SELECT a, b, c, d, a AS e, b AS f, c AS g, d AS h, a AS j, b AS k, c AS l, d AS m, y FROM u;
SELECT tree_train('m', 'wide', 'y', json_object('algorithm', 'forest', 'trees', 1, 'task', column1)) ->> '$.options.max_features'
FROM (VALUES ('classification'), ('regression'));
--> 3
--> 4

-- case: two siblings draw their features apart, so one in four pairs agrees
SELECT tree_train('m', 'SELECT a, b, c, d, coin FROM u', 'coin', '{"algorithm": "forest", "trees": 30, "max_depth": 4, "max_features": 1}');
SELECT avg(features = 1) BETWEEN 0.1 AND 0.4
FROM (SELECT count(DISTINCT feature) AS features FROM tree_nodes('m') GROUP BY tree, parent HAVING count(feature) = 2);
--> 1

-- case: each tree has a bootstrap of its own, as large as the table
SELECT tree_train('m', 'SELECT a, i * i AS y FROM u', 'y', '{"algorithm": "forest", "trees": 10, "max_depth": 0}');
SELECT count(DISTINCT prediction), min(support), max(support) FROM tree_nodes('m');
--> 10|1000.0|1000.0

-- case: a forest's share is the mean of its leaves' shares
SELECT tree_train('m', 'SELECT a, y OR coin AND b < 50 AS y FROM u', 'y', '{"algorithm": "forest", "trees": 9, "max_depth": 2}');
SELECT abs(tree_proba('m', '{"a": 100}', 1) - avg(counts ->> '$."1"' / support)) < 1e-12
FROM tree_nodes('m') WHERE (tree, node) IN (SELECT tree, max(node) FROM tree_nodes('m') GROUP BY tree);
--> 1

-- case: class weights decide a forest's answer, and leave its shares alone
SELECT tree_train('m', 'SELECT 1 AS x, a < 20 AS y FROM u', 'y', '{"algorithm": "forest", "trees": 9, "class_weight": {"1": 10}}');
SELECT tree_predict('m', '{}'), round(tree_proba('m', '{}', 1), 1);
--> 1|0.2

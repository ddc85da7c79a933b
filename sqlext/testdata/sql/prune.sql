-- Limits on leaves, pruning, and what cross-validation chooses.

-- case: tuning keeps the split that predicts, and drops those that fit noise
SELECT tree_train('m', 'SELECT r % 1000 AS x, (r % 1000 < 500) <> (i % 10 = 0) AS y FROM n', 'y', '{"algorithm": "cart"}') ->> 'leaves';
--> 2

-- case: tuning weighs an error by its class, so a split that finds a costly class stays
CREATE VIEW rare AS SELECT i % 2 AS x, i % 10 = 1 AS y FROM n;
SELECT tree_train('m', 'rare', 'y', column1) ->> 'leaves' FROM (VALUES ('{"algorithm": "cart"}'), ('{"algorithm": "cart", "class_weight": {"1": 6}}'));
--> 1
--> 2

-- case: tuning counts squared errors, so a split that leaves the medians alone stays
SELECT tree_train('m', 'SELECT i % 2 AS x, iif(i % 2, iif(i % 10 = 1, 4, -0.5), iif(i % 10 = 0, -4, 0.5)) AS y FROM n', 'y', '{"algorithm": "cart"}') ->> 'leaves';
--> 2

-- case: auto takes small leaves where a number has fine detail
SELECT tree_train('m', 'SELECT i AS x, i * i AS y FROM n', 'y') ->> '$.options.min_leaf';
--> 2

-- case: pessimistic pruning counts errors with their class weights
SELECT tree_train('m', 'SELECT i % 2 AS x, i % 10 = 1 AS y FROM n', 'y', column1) ->> 'leaves'
FROM (VALUES ('{"algorithm": "c45"}'), ('{"algorithm": "c45", "class_weight": {"1": 6}}'));
--> 1
--> 2

-- case: max_leaves divides the leaf that gains most in all, not most for each row
-- Splitting on b moves 20 answers by 2; splitting on c moves 980 by 0.5.
CREATE VIEW parts AS SELECT i <= 20 AS a, i <= 10 AS b, i > 510 AS c, iif(i <= 20, 100 + 4 * (i <= 10), i > 510) + 0.5 AS y FROM n;
SELECT tree_train('m', 'parts', 'y', '{"algorithm": "id3", "max_leaves": 3}');
SELECT feature FROM tree_nodes('m') WHERE NOT is_leaf;
--> a
--> c
SELECT * FROM tree_nodes('m') WHERE feature = 'b';
--/

-- case: importance is gain times support
SELECT tree_train('m', 'weather', 'play');
SELECT feature, importance FROM tree_importance('m') ORDER BY feature;
--> humidity|0.368790
--> outlook|0.262420
--> windy|0.368790

-- case: cross-validation weighs the rows that it scores
SELECT round(tree_cv('SELECT 1 AS x, i % 2 AS y, 1 + 3 * (i % 2) AS w FROM n', 'y', '{"weight": "w"}') ->> 'mean', 9);
--> 0.8

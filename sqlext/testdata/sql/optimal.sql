-- The search for the best tree.

-- case: the search sees past a decoy that the greedy tree takes
CREATE TABLE decoy AS SELECT i % 2 AS a, i / 2 % 2 AS b, (i % 2 <> i / 2 % 2) <> (i % 5 = 0) AS hint, i % 2 <> i / 2 % 2 AS y FROM n WHERE i <= 40;
SELECT tree_train('greedy', 'decoy', 'y', '{"algorithm": "id3", "max_depth": 2}') ->> 'training_score';
--> 0.8
SELECT s ->> 'training_score', s ->> 'leaves', s ->> 'proven', s ->> 'lower_bound', s -> 'warnings' FROM (SELECT tree_train('m', 'decoy', 'y', '{"algorithm": "optimal"}') AS s);
--> 1.0|4|1|0.0|[]
SELECT note FROM tree_splits('m', 'decoy') WHERE node = 0 AND feature = 'hint';
--> the optimal tree is chosen as a whole, by its errors and leaves
SELECT s ->> 'leaves', s ->> 'lower_bound' FROM (SELECT tree_train('m', 'decoy', 'y', '{"algorithm": "optimal", "max_leaves": 2}') AS s);
--> 2|8.0

-- case: alpha is the error rate that a leaf must save
INSERT INTO t SELECT i, i > 9 FROM n WHERE i <= 10;
SELECT tree_train('m', 't', 'y', json_object('algorithm', 'optimal', 'alpha', column1)) ->> 'leaves' FROM (VALUES (0.09), (0.11));
--> 2
--> 1

-- case: a search that cannot end says so, and is no worse than the greedy tree
CREATE TABLE noise AS SELECT r % 101 AS a, r % 103 AS b, r % 107 AS c, r % 109 AS d, r % 2 AS y FROM n;
SELECT s ->> 'proven', s ->> 'warnings' LIKE '%max_depth%', s ->> 'training_score' >= tree_train('g', 'noise', 'y', '{"algorithm": "id3", "max_depth": 8}') ->> 'training_score'
FROM (SELECT tree_train('m', 'noise', 'y', '{"algorithm": "optimal", "max_depth": 8, "max_seconds": 0.05}') AS s);
--> 0|1|1

-- case: what the search is not for
SELECT tree_train('m', 'n', 'r', '{"algorithm": "optimal"}');
--! optimal; class
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "optimal", "prune": "pessimistic"}');
--! prune; max_depth
SELECT tree_train('m', 'weather', 'play', '{"max_seconds": 1}');
--! max_seconds; optimal

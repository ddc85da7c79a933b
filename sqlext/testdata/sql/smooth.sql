-- Hierarchical shrinkage.

-- case: each node moves from its parent by the change in shares, over 1 + smooth / the parent's support
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "id3", "smooth": 14}');
SELECT tree_proba('m', '{"outlook": "overcast", "humidity": 70, "windy": "true"}', 'yes'), 9 / 14.0 + (1 - 9 / 14.0) / 2;
--> 0.821429|0.821429
SELECT tree_proba('m', '{"outlook": "sunny", "humidity": 70, "windy": "true"}', 'yes'), 9 / 14.0 + (0.4 - 9 / 14.0) / 2 + (1 - 0.4) / (1 + 14 / 5.0);
--> 0.679323|0.679323
SELECT support, counts FROM tree_nodes('m') WHERE condition = 'outlook = ''overcast''';
--> 4.0|{"yes":4.0}

-- case: a leaf gives its most probable class
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "id3", "features": ["outlook"], "smooth": 14, "merge": false}');
SELECT prediction, confidence FROM tree_rules('m') WHERE rule LIKE '%sunny%';
--> yes|0.521429

-- case: means are smoothed too
INSERT INTO t VALUES (1, 0.5), (2, 0.5), (3, 0.5), (4, 8.5);
SELECT tree_train('m', 't', 'y', '{"smooth": 4}');
SELECT tree_predict('m', '{"x": 1}'), tree_predict('m', '{"x": 4}');
--> 1.5|5.5

-- case: only the default smooths unasked, and not a small table
CREATE VIEW noisy AS SELECT i AS x, i > 500 OR r % 10 = 0 AS y FROM n;
SELECT max(probability) < 1 FROM tree_score(tree_train('m', 'noisy', 'y') ->> 'name', 'noisy');
--> 1
SELECT max(probability) FROM tree_score(tree_train('m', 'noisy', 'y', '{"algorithm": "c45"}') ->> 'name', 'noisy');
--> 1.0
SELECT max(probability) FROM tree_score(tree_train('m', 'weather', 'play') ->> 'name', 'weather');
--> 1.0

-- case: bad smoothing
SELECT tree_train('m', 'weather', 'play', '{"smooth": -1}');
--! smooth; -1
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "boost", "smooth": 1}');
--! smooth; not for boosting

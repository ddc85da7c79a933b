-- Training and its options.

-- case: Quinlan's tree, by three algorithms
SELECT tree_train('m', 'weather', 'play') ->> 'algorithm';
--> id3
SELECT tree_text('m');
--> play (14 rows; no: 5, yes: 9)
--> ├─ outlook = overcast → yes (4 rows)
--> ├─ outlook = rainy (5 rows; no: 2, yes: 3)
--> │  ├─ windy = false → yes (3 rows)
--> │  └─ windy = true → no (2 rows)
--> └─ outlook = sunny (5 rows; no: 3, yes: 2)
-->    ├─ humidity ≤ 77.5 → yes (2 rows)
-->    └─ humidity > 77.5 → no (3 rows)
SELECT tree_train('c', 'weather', 'play', '{"algorithm": "c45"}');
SELECT tree_text('c') = tree_text('m');
--> 1
SELECT tree_train('g', 'weather', 'play', '{"algorithm": "cart", "prune": "none", "max_depth": 1}');
SELECT condition FROM tree_nodes('g') WHERE is_leaf;
--> outlook = 'overcast'
--> outlook IN ('rainy', 'sunny')

-- case: limits
SELECT tree_train('m', 'weather', 'play', column1) ->> 'leaves' FROM (VALUES
    ('{"max_depth": 0}'), ('{"max_depth": 1.0}'), ('{"max_leaves": 4}'), ('{"min_leaf": 8}'), ('{"min_gain": 0.25}'), ('{"min_gain": 0.24}'));
--> 1
--> 3
--> 4
--> 1
--> 1
--> 5

-- case: order, and merging
INSERT INTO t VALUES (1, 'a'), (2, 'a');
SELECT tree_train('m', 't', 'y', json_object('order', json_array('x'), 'merge', 0)) ->> 'leaves', tree_train('m', 't', 'y', '{"order": ["x"]}') ->> 'leaves';
--> 2|1

-- case: an interval that training never had is no branch
INSERT INTO t VALUES (5, 'a'), (10, 'a'), (45, 'b'), (90, 'c');
SELECT tree_train('m', 't', 'y', '{"cuts": {"x": [10, 30, 60]}}');
SELECT rule FROM tree_rules('m');
--> x <= 10
--> x > 30 AND x <= 60
--> x > 60
SELECT tree_explain('m', '{"x": 20}') ->> 'stopped_at';
--> x

-- case: the default ignores noise, and finds XOR among it
CREATE TABLE noise AS SELECT r % 100 AS a, r / 100 % 100 AS b, 'c' || (r / 10000 % 6) AS c, r / 60000 % 12 AS y FROM n;
SELECT tree_train('m', 'noise', 'y') ->> 'leaves', tree_train('m', 'noise', 'y', '{"task": "regression"}') ->> 'leaves';
--> 1|1
CREATE TABLE xor AS SELECT r % 9 AS c, i % 10 AS a, i / 10 % 10 AS b, (i % 10 < 5) <> (i / 10 % 10 < 5) AS y FROM n;
SELECT s ->> 'leaves', s ->> 'training_score' FROM (SELECT tree_train('m', 'xor', 'y', column1) AS s FROM (VALUES (NULL), ('{"max_leaves": 4}'), ('{"task": "regression"}')));
--> 4|1.0
--> 4|1.0
--> 4|1.0

-- case: labels that are huge, tiny or far from zero
SELECT tree_text(tree_fit(y, tree_row('x', x), '{"task": "regression"}')) LIKE '%x ≤ 40.5%x > 40.5%',
       tree_info(tree_fit(y, tree_row('x', x), '{"task": "regression"}')) ->> 'leaves'
FROM (SELECT column1 AS scale, column2 + column1 * (1 + (i > 40)) AS y, i AS x FROM n, (VALUES (8e307, 0), (1e-310, 0), (1, 1e15)) WHERE i <= 100) GROUP BY scale;
--> 1|2
--> 1|2
--> 1|2

-- case: a table of counts gives the tree of its rows
CREATE TABLE raw AS SELECT r % 5 AS a, r / 5 % 4 AS b, r % 5 + r / 20 % 6 > 5 AS y FROM n;
SELECT tree_train('a', 'raw', 'y'), tree_train('b', 'SELECT *, count(*) AS w FROM raw GROUP BY a, b, y', 'y', '{"weight": "w"}');
SELECT replace(replace(replace(tree_text('a'), 'weight ', ''), ' rows', ''), ' row', '') = replace(replace(replace(tree_text('b'), 'weight ', ''), ' rows', ''), ' row', ''),
    tree_info('a') ->> 'leaves' > 1;
--> 1|1
SELECT tree_train('c', 'SELECT *, 0.001 AS w FROM raw', 'y', '{"weight": "w"}');
SELECT tree_sql('a') = tree_sql('c'), support FROM tree_nodes('c') WHERE node = 0;
--> 1|1.0
SELECT tree_train('c', 'SELECT *, -1 AS w FROM raw', 'y', '{"weight": "w"}');
--! tree_train; "w"; negative; -1

-- case: a rare class
INSERT INTO t SELECT i % 4, iif(i % 20 = 0, 'rare', 'usual') FROM n;
SELECT tree_train('m', 't', 'y') ->> '$.warnings[0]' LIKE '%never predicts%"rare"%class_weight%';
--> 1
SELECT tree_train('m', 't', 'y', '{"class_weight": "balanced", "smooth": 0}') -> 'warnings';
--> []
SELECT tree_predict('m', '{"x": 0}'), tree_proba('m', '{"x": 0}', 'rare'), tree_predict('m', '{"x": 1}');
--> rare|0.2|usual
SELECT tree_train('m', 't', 'y', '{"class_weight": {"Rare": 5}}');
--! class_weight; "Rare"; "rare", "usual"

-- case: a leak
SELECT tree_train('m', 'SELECT r % 50 AS age, i % 2 * (1 + r % 900) AS refund, i % 2 AS y FROM n', 'y') ->> '$.warnings[0]' LIKE '%leak: "refund" alone%';
--> 1

-- case: no option is silently ignored
SELECT tree_train('m', 'weather', 'play', '{"alpha": 0.1}');
--! tree_train; alpha; cost_complexity
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "cart", "confidence": 0.1}');
--! confidence; pessimistic
SELECT tree_train('m', 'weather', 'play', '{"trees": 5}');
--! trees; forest
SELECT tree_train('m', 'weather', 'play', '{"criterion": "variance"}');
--! variance; regression
SELECT tree_train('m', 'weather', 'humidity', '{"task": "regression", "class_weight": "balanced"}');
--! class_weight; regression
SELECT tree_train('m', 'weather', 'humidity', '{"task": "regression", "algorithm": "c45"}');
--! c45; regression
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "c4.5"}');
--! did you mean "c45"?
SELECT tree_train('m', 'weather', 'play', '{"max_depth": 1.5}');
--! max_depth; whole number
SELECT tree_train('m', 'weather', 'play', '{"cuts": {"humidity": [90, 80]}}');
--! cuts; ascending
SELECT tree_train('m', 'weather', 'play', '{max_depth: 1');
--! JSON object
SELECT count(*) FROM sqlite_master WHERE name = 'models';
--> 0

-- case: a forest
CREATE TABLE plane AS SELECT r % 100 AS a, r / 100 % 100 AS b, r % 100 + r / 100 % 100 AS sum, r % 100 > r / 100 % 100 AS y, r / 10000 % 2 AS coin FROM n;
SELECT s ->> 'trees', s ->> 'oob_score' BETWEEN 0.93 AND 0.995, s ->> 'training_score' = tree_evaluate('f', 'plane') ->> 'accuracy'
FROM (SELECT tree_train('f', 'plane', 'y', '{"algorithm": "forest", "trees": 30, "features": ["a", "b"]}') AS s);
--> 30|1|1
SELECT count(DISTINCT tree), sum(support * (node = 0)) FROM tree_nodes('f');
--> 30|30000.0
SELECT sum(importance), instr(tree_text('f', '{"tree": 29}'), 'tree 29 of a forest of 30') > 0 FROM tree_importance('f');
--> 1.0|1
SELECT count(node), count(probability) FROM tree_score('f', 'plane');
--> 0|1000
SELECT s ->> 'oob_score' BETWEEN 0.42 AND 0.58, s ->> 'training_score' > 0.9 FROM (SELECT tree_train('c', 'plane', 'coin', '{"algorithm": "forest", "trees": 30}') AS s);
--> 1|1
SELECT tree_train('r', 'plane', 'sum', '{"algorithm": "forest", "trees": 30, "features": ["a", "b"]}') ->> 'oob_score' > 0.98;
--> 1
SELECT tree_dnf('f', 1);
--! tree_dnf; single trees; forest of 30
SELECT * FROM tree_rules('f');
--! tree_rules; forest
SELECT tree_text('f', '{"tree": 30}');
--! tree_text; 30 trees

-- case: tree_fit
SELECT tree_train('m', 'weather', 'play');
SELECT tree_fit(play, json_object('outlook', outlook, 'humidity', humidity, 'windy', windy), '{"label": "play"}') = (SELECT model FROM models) FROM weather;
--> 1
SELECT tree_fit(y, x), (SELECT tree_fit(NULL, '{"a": 1}')) FROM t;
--> NULL|NULL
INSERT INTO t VALUES ('{"a": 1}', 'has'), ('{"b": 0}', 'lacks');
SELECT tree_predict(tree_fit(y, x), '{}') FROM t;
--> lacks
SELECT tree_fit(y, x, json_object('seed', rowid)) FROM t;
--! tree_fit; options differ
SELECT tree_fit(y, x, '{"lable": "y"}') FROM t;
--! did you mean "label"?

-- case: training that will not fit is refused
CREATE VIEW large AS SELECT a.r AS x, b.r AS z, a.i % 2 AS y FROM n AS a, n AS b WHERE b.i <= 200;
SELECT tree_train('m', 'large', 'y', '{"max_memory_mb": 2, "algorithm": "forest"}');
--! tree_train; needs about; max_memory_mb is 2; fewer rows
SELECT tree_fit(y, tree_row('x', x), '{"max_memory_mb": 2}') FROM large;
--! tree_fit; needs more than; max_memory_mb is 2
SELECT tree_train('m', 'SELECT r AS x, r / 7 % 2 AS y FROM n', 'y', '{"algorithm": "forest", "trees": 1000, "max_memory_mb": 50}');
--! needs about; trees

-- case: stated limits
SELECT tree_train('m', 'SELECT 1 AS x, a.i || ''-'' || b.i AS y FROM n AS a, n AS b WHERE b.i <= 11', 'y');
--! 11000 classes; limit is 10000
SELECT tree_fit(1, json_group) FROM (SELECT json_group_object(a.i || '-' || b.i, 1) AS json_group FROM n AS a, n AS b WHERE b.i <= 11);
--! tree_fit; more than 10000 different keys

-- case: a test with too many branches for max_leaves gives way to one that fits
SELECT tree_train('m', 'weather', 'play', '{"max_leaves": 2}');
SELECT feature FROM tree_nodes('m') WHERE node = 0;
--> humidity

-- case: tree_fit and a key called label
SELECT tree_info(tree_fit(play, tree_row('label', play, 'windy', windy))) -> 'features' FROM weather;
--> ["windy"]
SELECT tree_fit(play, tree_row('label', outlook)) FROM weather;
--! tree_fit; key "label"; option "label"

-- case: the best of a thousand columns of noise is still noise
SELECT tree_info(tree_fit(y, row)) ->> 'leaves' <= 3 FROM (
    SELECT a.i % 2 AS y, json_group_object('x' || b.i, a.r * b.r % 2147483647 * (a.i + b.i) % 1009) AS row FROM n AS a, n AS b WHERE a.i <= 200 GROUP BY a.i);
--> 1

-- case: a table past the memory is binned, and the summary gives the same tree again
CREATE VIEW large AS SELECT a.r AS x, b.r % 50 AS z, a.r / 1e8 + b.r % 50 > 30 AS y FROM n AS a, n AS b WHERE b.i <= 200;
SELECT s ->> 'warnings' LIKE '%does not fit%', s ->> '$.options.bins' FROM (SELECT tree_train('m', 'large', 'y', '{"max_memory_mb": 5, "max_depth": 4}') AS s);
--> 1|255
SELECT tree_train('again', 'large', 'y', tree_info('m') -> 'options') -> 'warnings';
--> []
SELECT tree_json('again') -> 'nodes' = tree_json('m') -> 'nodes';
--> 1
SELECT tree_train('b', 'large', 'y', '{"algorithm": "boost", "trees": 1, "max_memory_mb": 5}') ->> 'warnings' LIKE '%temporary file%';
--> 1
SELECT tree_info('b') -> 'warnings';
--> []

-- case: SQL cannot reach a server that the program has not registered
SELECT tree_train('m', 'wh:customers', 'y');
--! no remote "wh"; --remote
SELECT tree_train('m', 'postgres://127.0.0.1/shop', 'y');
--! cannot be a URL
SELECT tree_train('m', 'weather', 'play', '{"fetch": "some"}');
--! fetch; "none"

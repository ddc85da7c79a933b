-- The working of C4.5 and CART, and unknown values.

-- case: the measures of C4.5 and CART for Quinlan's table
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "c45", "exclude": ["humidity"]}');
SELECT feature, threshold, gain, split_info, gain_ratio, gini, score, chosen, note FROM tree_splits('m', 'weather') WHERE node = 0;
--> outlook|NULL|0.246750|1.577406|0.156428|0.342857|0.156428|1|NULL
--> windy|NULL|0.048127|0.985228|0.048849|0.428571|0.048849|0|NULL

-- case: CART compares the fall in Gini impurity
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "cart", "prune": "none"}');
SELECT threshold, gini, score, 2 * 9 / 14.0 * 5 / 14 - gini FROM tree_splits('m', 'weather') WHERE node = 0 AND feature = 'humidity';
--> 82.5|0.367347|0.091837|0.091837

-- case: a high ratio with little gain loses, and the note says why
CREATE TABLE lopsided AS SELECT 'v' || (i % 8) AS many, iif(i = 8, 'once', 'usual') AS rare, i % 8 = 0 AS y FROM n WHERE i <= 16;
SELECT tree_train('m', 'lopsided', 'y', '{"algorithm": "c45", "min_leaf": 1, "prune": "none"}');
SELECT feature, score, chosen, note FROM tree_splits('m', 'lopsided') WHERE node = 0;
--> many|0.181188|1|NULL
--> rare|0.629399|0|its gain is below the average of the features, so its ratio does not count
SELECT tree_train('m', 'weather', 'play', '{"order": ["windy", "outlook", "humidity"]}');
SELECT note FROM tree_splits('m', 'weather') WHERE node = 0 AND feature = 'outlook';
--> the option "order" decides the feature

-- case: Quinlan's table with one unknown outlook
UPDATE weather SET outlook = NULL WHERE outlook = 'overcast' AND humidity = 90;
SELECT round(gain, 3) FROM feature_gains('weather', 'play', '{"nulls": "share"}') WHERE feature = 'outlook';
--> 0.199
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "c45", "nulls": "share", "exclude": ["humidity"], "prune": "none"}');
SELECT round(split_info, 3), round(gain_ratio, 3) FROM tree_splits('m', 'weather') WHERE node = 0 AND feature = 'outlook';
--> 1.809|0.11
SELECT support FROM tree_nodes('m') WHERE depth = 1;
--> 3.230769
--> 5.384615
--> 5.384615
SELECT node, stopped_at FROM tree_score('m', 'SELECT * FROM weather WHERE outlook IS NULL');
--> 0|outlook

-- case: only a single greedy tree shares unknown values
SELECT tree_train('m', 'weather', 'play', '{"algorithm": "forest", "nulls": "share"}');
--! nulls; forest

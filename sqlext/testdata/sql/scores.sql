-- Measures of scores and probabilities, and cut-offs.

-- case: AUC is the share of pairs in the right order, with a tie as half
CREATE TABLE s AS SELECT r % 3 = 0 OR i % 7 > 4 AS actual, i % 7 AS score, 1 + r % 4 * 0.5 AS weight FROM n WHERE i <= 60;
SELECT abs(roc_auc(actual, score, weight) - (SELECT sum(a.weight * b.weight * ((a.score > b.score) + 0.5 * (a.score = b.score))) / sum(a.weight * b.weight)
    FROM s a, s b WHERE a.actual AND NOT b.actual)) < 1e-12 FROM s;
--> 1
SELECT roc_auc(column1, column2) FROM (VALUES (0, 1), (1, 2), ('0', 3), (1.0, '3'), (NULL, 9), (1, NULL));
--> 0.625
SELECT roc_auc(1, score), (SELECT roc_auc(actual, score) FROM s WHERE 0), roc_auc(actual, score, NULL) FROM s;
--> NULL|NULL|NULL

-- case: a moving frame forgets its rows
CREATE TABLE s AS SELECT i, r % 2 AS actual, r % 5 / 5.0 AS score, 0.1 * (1 + r % 3) AS weight FROM n WHERE i <= 80;
SELECT count(*), sum(auc IS NULL) > 0 FROM (SELECT i AS last, roc_auc(actual, score, weight) OVER w AS auc, log_loss(actual, score, weight) OVER w AS loss FROM s WINDOW w AS (ORDER BY i ROWS 3 PRECEDING))
WHERE (SELECT round(roc_auc(actual, score, weight), 9) IS round(auc, 9) AND abs(log_loss(actual, score, weight) - loss) < 1e-9 FROM s WHERE i BETWEEN last - 3 AND last);
--> 80|1

-- case: log-loss is in nats, and a sure mistake is finite
SELECT log_loss(column1, column2, column3) FROM (VALUES (1, 0.5, 3), (0, 0.75, 1));
--> 0.866434
SELECT log_loss(1, 0), log_loss(NULL, 0.5);
--> 34.538776|NULL

-- case: what is no outcome or no score
SELECT roc_auc(play, humidity) FROM weather;
--! roc_auc; label = 'yes'
SELECT roc_auc(humidity, play = 'yes') FROM weather;
--! true or false; 85
SELECT roc_auc(play = 'yes', outlook) FROM weather;
--! score; sunny
SELECT log_loss(play = 'yes', humidity) FROM weather;
--! log_loss; from 0 to 1

-- case: the measures of tree_evaluate are those of the probabilities
CREATE TABLE u AS SELECT i, i % 10 AS a, r % 7 AS b, 1 + i % 3 AS w, (i % 10 / 4 + (r % 5 = 0)) % 3 AS y FROM n WHERE i <= 300;
SELECT count(tree_train(column1, 'u', 'y', json_object('algorithm', column1, 'trees', column2, 'weight', 'w', 'features', json_array('a', 'b'))))
FROM (VALUES ('auto', NULL), ('id3', NULL), ('forest', 5), ('boost', 5));
CREATE TABLE p AS SELECT name, i, w, class, y = class AS actual, probability, prediction = y AS is_right
FROM models, (SELECT DISTINCT y AS class FROM u), tree_score(name, 'u', 'i', class) JOIN u ON i = key;
SELECT sum(abs(e ->> 'auc' - (SELECT avg(auc) FROM (SELECT roc_auc(actual, probability, w) AS auc FROM p WHERE p.name = m GROUP BY class))) < 1e-12),
    sum(abs(e ->> 'log_loss' - (SELECT log_loss(1, probability, w) FROM p WHERE p.name = m AND actual)) < 1e-12),
    sum(abs(e ->> 'brier' - (SELECT 3 * sum(w * (actual - probability) * (actual - probability)) / sum(w) FROM p WHERE p.name = m)) < 1e-12),
    sum(abs(e ->> 'balanced_accuracy' - (SELECT avg(recall) FROM (SELECT total(w * is_right) / sum(w) AS recall FROM p WHERE p.name = m AND actual GROUP BY class))) < 1e-12)
FROM (SELECT name AS m, tree_evaluate(name, 'u') AS e FROM models);
--> 4|4|4|4

-- case: every cut-off
SELECT tree_train('m', 'weather', 'play', '{"features": ["outlook"], "merge": false}');
SELECT * FROM tree_thresholds('m', 'weather');
--> 1.0|4|0|5|5|1.0|0.444444|0.0|1.555556
--> 0.6|7|2|2|3|0.777778|0.777778|0.4|1.209877
--> 0.4|9|5|0|0|0.642857|1.0|1.0|1.0
SELECT threshold, tp, fp FROM tree_thresholds('m', 'weather', 'no') LIMIT 1;
--> 0.6|3|2
SELECT tree_evaluate('m', 'weather') ->> 'brier', (2 * (2 * 0.36 + 3 * 0.16)) / 14;
--> 0.171429|0.171429
SELECT recall, lift FROM tree_thresholds('m', 'SELECT * FROM weather WHERE play = ''no''') LIMIT 1;
--> NULL|NULL

-- case: cut-offs weigh rows, and need a class
CREATE TABLE u AS SELECT column1 AS x, column2 AS y, column3 AS w FROM (VALUES (1, 'a', 2.5), (2, 'b', 1), (3, 'c', 4));
SELECT tree_train('m', 'u', 'y', '{"weight": "w"}');
SELECT threshold, tp, fp, tn FROM tree_thresholds('m', 'u', 'a');
--> 1.0|2.5|0|5
--> 0.0|2.5|5|0
SELECT * FROM tree_thresholds('m', 'u');
--! tree_thresholds; which class; "a"
SELECT * FROM tree_thresholds(tree_train('r', 'u', 'w') ->> 'name', 'u');
--! regression

-- Measures. Values for the weather table are those of Quinlan, and of Witten and Frank.

-- case: the textbook's values
SELECT entropy(play), conditional_entropy(play, outlook), info_gain(play, outlook), mutual_information(outlook, play), gain_ratio(play, outlook), gini(play) FROM weather;
--> 0.940286|0.693536|0.246750|0.246750|0.156428|0.459184
SELECT best_threshold(play, humidity), best_threshold(play, CAST(humidity AS TEXT)), best_threshold(play, 1), gain_ratio(play, 1) FROM weather;
--> 82.5|82.5|NULL|0.0
SELECT * FROM feature_gains('weather', 'play');
--> outlook|categorical|0.246750|0.156428|NULL|3|0
--> humidity|numeric|0.151836|0.151836|82.5|10|0
--> windy|categorical|0.048127|0.048849|NULL|2|0

-- case: scalars
SELECT self_information(0.125), self_information(0.001, 10), self_information(0), self_information(NULL), binary_entropy(0.5), binary_entropy(1);
--> 3.0|3.0|Inf|NULL|1.0|0.0
SELECT format('%s %s', self_information(1), entropy('a'));
--> 0.0 0.0
SELECT binary_entropy(-0.1);
--! binary_entropy; from 0 to 1; -0.1
SELECT self_information(0.5, 1);
--! self_information; base

-- case: exact answers
SELECT entropy(i % 8) = 3, info_gain(i % 4, i / 4 % 5) = 0, info_gain(i % 7, i) = entropy(i % 7), conditional_entropy(i % 7, i % 14) = 0 FROM n;
--> 1|1|1|1

-- case: NULLs, types and no rows
INSERT INTO t VALUES (NULL, 1), (NULL, 1.0), ('NULL', '1'), ('NULL', x'31'), (5, NULL);
SELECT entropy(y), info_gain(y, x) FROM t;
--> 1.5|1.0
SELECT entropy(y), gini(y), info_gain(y, x), best_threshold(y, x) FROM t WHERE 0;
--> NULL|NULL|NULL|NULL
SELECT best_threshold(play, outlook) FROM weather;
--! best_threshold; number; "sunny"

-- case: weights of any size
INSERT INTO t VALUES (1, 'a'), (3, 'b'), (0, 'c');
SELECT entropy(y, x), entropy(y, x * 1e300), entropy(y, x * 1e-300), gini(y, x), entropy(y, 0) FROM t;
--> 0.811278|0.811278|0.811278|0.375|NULL
SELECT info_gain(y, x, NULL) FROM t;
--! info_gain; weight; NULL
SELECT gini(y, 9e999) FROM t;
--! gini; weight

-- case: every window equals the aggregate of its rows
CREATE TABLE w AS SELECT i, r % 150 AS a, r / 150 % 3 AS b, iif(i = 20, 1e18, 0.1 + r % 7) AS weight FROM n WHERE i <= 400;
SELECT max(abs(h - (SELECT entropy(a, weight) FROM w WHERE i BETWEEN o.i - 90 AND o.i))) < 1e-9,
       max(abs(g - (SELECT gini(a) FROM w WHERE i BETWEEN o.i - 90 AND o.i))) < 1e-9,
       max(abs(gain - (SELECT info_gain(b, a) FROM w WHERE i BETWEEN o.i - 90 AND o.i))) < 1e-9,
       min(cut IS (SELECT best_threshold(b, a) FROM w WHERE i BETWEEN o.i - 90 AND o.i))
FROM (SELECT i, entropy(a, weight) OVER f AS h, gini(a) OVER f AS g, info_gain(b, a) OVER f AS gain, best_threshold(b, a) OVER f AS cut
      FROM w WINDOW f AS (ORDER BY i ROWS 90 PRECEDING)) AS o;
--> 1|1|1|1

-- case: the best threshold is the best of all cuts
INSERT INTO t SELECT nullif(r % 40, 7), r % 40 + r / 40 % 30 > 35 FROM n;
SELECT (SELECT info_gain(y, x <= (SELECT best_threshold(y, x) FROM t)) FROM t) = max((SELECT info_gain(y, x <= i) FROM t)) FROM n WHERE i < 40;
--> 1

-- case: feature_gains for a regression, with dates, and with options that do not fit
INSERT INTO t VALUES ('2024-01-01', 0.5), ('2024-01-03', 0.5), ('2024-01-07', 4.5), ('2024-01-09', 4.5);
SELECT * FROM feature_gains('t', 'y');
--> x|date|4.0|NULL|2024-01-05|4|0
SELECT * FROM feature_gains('t', 'y', '{"max_depth": 1}');
--! feature_gains; max_depth
SELECT * FROM feature_gains('t');
--! feature_gains(source, label [, options])
SELECT * FROM feature_gains('t', 'y', NULL, 1);
--! feature_gains(source, label [, options])

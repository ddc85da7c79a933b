-- What would otherwise be a wrong answer in silence.

-- case: a saved index is left out, and an honest column1 is not
SELECT tree_train('m', 'SELECT i - 1 AS column1, 3 * i AS __index_level_0__, i AS "No.", r % 2 AS x, nullif(r % 3, 0) AS y FROM n', 'y') -> 'features';
--> ["x"]
SELECT tree_train('m', 'SELECT 2 * i AS column1, r % 2 AS x, r % 3 AS y FROM n', 'y') -> 'features';
--> ["column1","x"]

-- case: columns that are not read as they may be meant
SELECT instr(tree_train('m', 'SELECT ' || column1 || ' AS x, i % 3 AS z, r % 2 AS y FROM n', 'y') ->> '$.warnings[0]', column2) > 0 FROM (VALUES
    ('1234567890123456780 + i % 10', '"x" holds integers too long'), ('''$'' || (37 * i)', 'amounts such as "$1'), ('(i % 9) || ''%''', '--number'),
    ('iif(i % 4 = 3, ''3+'', i % 4)', 'numbers and "3+", so it is read as categories, which keeps'), ('iif(i % 4 = 3, ''n/a'', i % 4)', '"missing": ["n/a"]'));
--> 1
--> 1
--> 1
--> 1
--> 1

-- case: min_leaf as a share
SELECT tree_train('m', 'weather', 'play', '{"min_leaf": 0.5}') ->> '$.warnings[0]' LIKE '"min_leaf" is 0.5%give 7.';
--> 1

-- case: labels that match no class
SELECT tree_train('m', 'weather', 'play');
SELECT tree_evaluate('m', 'SELECT outlook, humidity, windy, play || ''.'' AS play FROM weather') ->> '$.warnings[0]' LIKE '%"no." is one; did you mean "no"?';
--> 1
SELECT tree_evaluate('m', 'weather') -> 'warnings';
--> []

-- case: counts as weights, where rows are held out
CREATE VIEW counts AS SELECT outlook, play, count(*) AS w FROM weather GROUP BY 1, 2;
SELECT tree_cv('counts', 'play', '{"weight": "w", "folds": 2}') ->> 'warnings' LIKE '%count rows%';
--> 1
SELECT tree_train('m', 'counts', 'play', json_object('weight', 'w', 'algorithm', column1)) ->> 'warnings' LIKE '%count rows%' FROM (VALUES ('forest'), ('id3'));
--> 1
--> 0

-- case: a forest's row has stopped where most trees did
-- Each stump draws one feature of three, so few are on a, and most on b or c.
SELECT tree_train('m', 'SELECT r % 9 AS a, r / 9 % 9 AS b, r / 81 % 9 AS c, i % 2 AS y FROM n', 'y', '{"algorithm": "forest", "max_depth": 1}');
SELECT tree_evaluate('m', 'SELECT ' || column1 || ', 1 AS y') ->> 'stopped_rows' FROM (VALUES ('NULL AS a, 1 AS b, 1 AS c'), ('1 AS a, NULL AS b, NULL AS c'));
--> 0
--> 1

-- case: a group may lack a class that has a weight
SELECT count(m) FROM (SELECT tree_fit(play, tree_row('h', humidity), '{"class_weight": {"no": 3}}') AS m FROM weather GROUP BY outlook);
--> 3
SELECT tree_train('m', 'weather', 'play', '{"class_weight": {"noo": 3}}');
--! class_weight; no class "noo"

-- case: exported SQL fails on a table that lacks a column
SELECT tree_train('m', 'SELECT humidity AS "air humidity", play FROM weather', 'play');
SELECT tree_cv('SELECT play, ' || tree_sql('m') || ' AS x FROM weather', 'play');
--! no such column: air humidity
SELECT tree_cv('SELECT play, ' || tree_dnf('m', 'no') || ' AS x FROM weather', 'play');
--! no such column: air humidity

-- case: a call that is repeated works once
SELECT tree_train('m', 'SELECT 1 AS x, 0.5 AS y', 'y');
SELECT count(DISTINCT tree_evaluate('m', 'SELECT 1 AS x, random() / 1e18 AS y')) FROM weather;
--> 1

-- case: a database that cannot be written is found before the source is read
PRAGMA query_only = 1;
SELECT tree_train('m', 'no_such_table', 'y');
--! readonly; tree_fit

-- case: advice for punctuation that only looks right
SELECT tree_train('m', 'weather', 'play', '{“max_depth”: 1}');
--! “ is not the ASCII "

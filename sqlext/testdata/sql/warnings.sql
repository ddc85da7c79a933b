-- What would otherwise be a wrong answer in silence.

-- case: a saved index is left out, and an honest column1 is not
SELECT tree_train('m', 'SELECT i - 1 AS column1, 3 * i AS __index_level_0__, i AS "No.", r % 2 AS x, nullif(r % 3, 0) AS y FROM n', 'y') -> 'features';
--> ["x"]
SELECT tree_train('m', 'SELECT 2 * i AS column1, r % 2 AS x, r % 3 AS y FROM n', 'y') -> 'features';
--> ["column1","x"]

-- case: columns that are not read as they may be meant
SELECT instr(tree_train('m', 'SELECT ' || column1 || ' AS x, i % 3 AS z, r % 2 AS y FROM n', 'y') ->> '$.warnings[0]', column2) > 0 FROM (VALUES
    ('1234567890123456780 + i % 10', '"x" holds integers too long'), ('''$'' || (37 * i)', 'amounts such as "$1'), ('(i % 9) || ''%''', '--number'),
    ('iif(i % 4 = 3, ''3+'', i % 4)', 'numbers and "3+", so it is read as categories, which keeps'), ('iif(i % 4 = 3, ''n/a'', i % 4)', 'with NULL for'));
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
SELECT tree_evaluate('m', 'weather') -> 'warnings' LIKE '%match no class%';
--> 0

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

-- case: a model that is a constant says so, and why
SELECT instr(tree_train('m', 'SELECT ' || column1 || ' FROM n LIMIT ' || column2, 'y', column3) ->> 'warnings', column4) > 0 FROM (VALUES
    ('i AS x, i / 2.0 AS y', 39, '{"algorithm": "boost", "trees": 9, "learning_rate": 0.1}', 'same answer. The table is too small for two leaves of 20 rows'),
    ('i AS x, 0.5 AS y', 99, '{"algorithm": "boost"}', 'has only one value'),
    ('i AS x, i / 2.0 AS y, iif(i = 5, 1e6, 0.5) AS w', 999, '{"algorithm": "boost", "trees": 9, "learning_rate": 0.1, "weight": "w"}', 'One row has 99% of the weight'),
    ('i AS x, iif(i = 500, 1e9, i / 2.0) AS y', 999, '{"algorithm": "boost"}', 'A few extreme values'),
    ('i % 7 AS x, r % 2 AS y', 999, '{}', 'same answer. The likely cause is that the features say too little'),
    ('i AS x, r % 10 < 3 AS y', 999, '{"algorithm": "forest", "trees": 20}', 'On rows that it held out'),
    ('i AS x, r % 99 / 7.0 AS y', 999, '{"algorithm": "forest", "trees": 20}', 'On rows that it held out'));
--> 1
--> 1
--> 1
--> 1
--> 1
--> 1
--> 1
SELECT tree_train('leaf', 'SELECT i AS x, i / 2.0 AS y FROM n', 'y', '{"max_depth": 0}') ->> 'warnings' LIKE '%constant%';
--> 0

-- case: values that the model does not know, and columns without values
CREATE VIEW shifts AS SELECT 'h' || (i % 8) AS shift, r % 10 AS load, i / 8 % 4 AS quarter, i % 8 * 10 + r % 10 + 0.5 AS y FROM n;
SELECT tree_train(column1, 'shifts', 'y', json_object('algorithm', column1, 'exclude', json_array('quarter'))) FROM (VALUES ('auto'), ('forest'), ('boost'));
SELECT DISTINCT value FROM models, json_each(tree_evaluate(name, 'SELECT iif(quarter = 1, upper(shift), shift) AS shift, NULL AS load, y FROM shifts WHERE y BETWEEN 30 AND 40'), '$.warnings');
--> In 25% of the rows, "shift" has a value that the model does not know, such as "H3". It knows "h3"; spell them as in training.
--> "load" is NULL or absent in every row, though the model tests it and was trained with values in it. Fill it in, or train without it.
SELECT DISTINCT tree_evaluate(name, 'SELECT iif(y = 0.5, ''new'', shift) AS shift, nullif(load, 3) AS load, y FROM shifts') -> 'warnings' FROM models;
--> []
SELECT instr(tree_report('auto', 'SELECT upper(shift) AS shift, load, y FROM shifts', json_object('folds', column1)), 'In 100% of the rows') > 0 FROM (VALUES (0), (2));
--> 1
--> 1
SELECT tree_evaluate(tree_fit(i % 2, iif(i % 2, '{"x": 1}', '{}')), 'SELECT 1 AS label') ->> '$.warnings[0]' LIKE '"x" is NULL or absent%' FROM n;
--> 1

-- case: numbers that were stored as bytes
SELECT tree_train('m', 'SELECT CAST(char(i % 5 + 1) || zeroblob(7) AS BLOB) AS x, CAST(char(r % 2 + 1) AS BLOB) AS y FROM n', 'y') ->> 'warnings' LIKE '%y\" holds BLOBs%x\" holds BLOBs%numpy%';
--> 1
SELECT tree_train('m', 'SELECT i AS x, zeroblob(8) AS y FROM n', 'y', '{"task": "regression"}');
--! "y" must be numeric; numpy

-- case: NaN in a JSON row is named
SELECT tree_train('m', 'weather', 'play');
SELECT tree_predict('m', '{"outlook": "a: NaN", "humidity": NaN}');
--! tree_predict; "humidity" has NaN; null
SELECT tree_predict('m', '{"outlook": ", NaN",');
--! must be a JSON object

-- case: a model keeps no categories that it does not test, and can still be worked through
CREATE VIEW notes AS SELECT i % 10 AS x, 'secret ' || (r % 3) AS note, i % 10 > 4 AS y FROM n;
SELECT tree_train('m', 'notes', 'y');
SELECT instr(model, CAST('secret' AS BLOB)) FROM models;
--> 0
SELECT tree_train('m', 'notes', 'y', '{"algorithm": "id3"}');
SELECT abs(gain - (SELECT info_gain(y, note) FROM notes)) < 1e-12 FROM tree_steps('m', 'notes') WHERE feature = 'note';
--> 1
SELECT group_concat(value) FROM tree_dependence('m', 'notes', 'note');
--> secret 0,secret 1,secret 2
SELECT tree_regions('m', 'x', 'note', 'notes') LIKE '%secret 0%secret 1%secret 2%', tree_regions('m', 'x', 'note') LIKE '<svg%';
--> 1|1

-- case: a replacement that needs another column says so, but does not store that
SELECT tree_train('m', 'weather', 'play', '{"features": ["outlook"]}');
SELECT tree_train('m', 'weather', 'play') ->> '$.warnings[0]' LIKE 'The model tests "humidity", "windy", which the one that it replaces did not.%';
--> 1
SELECT tree_info('m') -> 'warnings', tree_train('m', 'weather', 'play', '{"max_depth": 1}') ->> 'warnings' LIKE '%replaces%';
--> []|0

-- case: whole numbers are doubted only where they look like codes
SELECT tree_train('m', 'SELECT i % 5 AS x, ' || column1 || ' AS ' || column2 || ' FROM n', column2) ->> 'warnings' LIKE '%taken for a quantity%'
FROM (VALUES ('r % 30 * (r / 30 % 30) / 25', 'visits'), ('r % 500', 'visits'), ('r % 26', 'letter'), ('r % 500', 'product_code'));
--> 0
--> 0
--> 1
--> 1

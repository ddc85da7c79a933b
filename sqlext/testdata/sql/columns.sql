-- How columns become features.

-- case: text that spells numbers gives the tree of the numbers
INSERT INTO t VALUES ('9', 'a'), (' 10.5', 'a'), (100, 'b'), ('2e2', 'b'), ('', 'b');
SELECT tree_train('m', 't', 'y');
SELECT threshold FROM tree_nodes('m') WHERE node = 0;
--> 55.25
SELECT tree_predict('m', '{"x": "20"}'), tree_predict('m', '{"x": ""}'), tree_predict('m', '{"x": null}');
--> a|b|b

-- case: a stray word is named, and "missing" mends it
INSERT INTO t VALUES (1, 'a'), (2, 'a'), (8, 'b'), (9, 'b'), ('NA', 'b'), (-999, 'b'), (1, 'NA');
SELECT tree_train('m', 't', 'y') ->> '$.warnings[0]';
--> "x" is read as numbers, with NULL for the one cell that holds "NA".
SELECT s ->> 'rows', s ->> 'skipped_rows', s -> 'warnings' FROM (SELECT tree_train('m', 't', 'y', '{"missing": ["NA", "-999"]}') AS s);
--> 6|1|[]
SELECT tree_text('m');
--> y (6 rows; a: 2, b: 4)
--> ├─ x ≤ 5 → a (2 rows)
--> └─ x > 5 or NULL → b (4 rows)
UPDATE t SET x = 'many' WHERE x = 'NA';
SELECT tree_train('m', 't', 'y', '{"numeric": ["x"]}');
--! tree_train; "x" must be numeric; "many"; missing

-- case: a number finds its text, and the other way round
INSERT INTO t VALUES ('3', 'three'), ('four', 'four'), (5, 'five');
SELECT tree_train('m', 't', 'y');
SELECT tree_predict('m', '{"x": 3}'), tree_predict('m', '{"x": 3.0}'), tree_predict('m', '{"x": "5"}');
--> three|three|five

-- case: integers beyond a float's reach stay apart as categories
INSERT INTO t VALUES (9007199254740993, 'a'), (9007199254740992, 'b');
SELECT tree_train('m', 't', 'y', '{"categorical": ["x"]}');
SELECT group_concat(prediction) FROM tree_score('m', 't');
--> a,b

-- case: infinities and neighbouring floats are parted
INSERT INTO t VALUES (-9e999, 'a'), (1.0, 'b'), (1.0000000000000002, 'c'), (9e999, 'd');
SELECT tree_train('m', 't', 'y');
SELECT group_concat(prediction) FROM tree_score('m', 't');
--> a,b,c,d

-- case: timestamps in any spelling are one kind
INSERT INTO t VALUES ('2024-03-01T23:30:00-02:00', 'late'), ('2024-03-02 00:30:00', 'early'), ('2024-03-02 08:00:00.5 +0800 CST', 'early');
SELECT tree_train('m', 't', 'y');
SELECT threshold FROM tree_nodes('m') WHERE node = 0;
--> 2024-03-02 01:00:00
SELECT tree_predict('m', '{"x": "2024-02-30"}');
--! tree_predict; "x" is a date; 2024-02-30

-- case: columns that only name rows
CREATE TABLE people (number INTEGER PRIMARY KEY, user_id, customerID, Paid, name, town, y);
INSERT INTO people SELECT i, i, -i, i, 'p' || i, 't' || (i % 9), i % 2 FROM n WHERE i <= 20;
SELECT tree_train('m', 'people', 'y') -> 'features', tree_train('m', 'SELECT * FROM people WHERE y >= 0', 'y') -> 'features';
--> ["Paid","town"]|["Paid","town"]
SELECT tree_train('m', 'people', 'y', '{"features": ["NAME", "number"]}') -> 'features', tree_train('m', 'SELECT name, y FROM people', 'y') -> 'features';
--> ["number","name"]|["name"]

-- case: the task is guessed from the label
SELECT s ->> 'task', json_array_length(s, '$.warnings') FROM (SELECT tree_train('m', 'SELECT i % ' || column1 || ' AS y, i % ' || column1 || ' AS x FROM n WHERE i < 49', 'y') AS s FROM (VALUES (10), (11), (21)));
--> classification|0
--> classification|1
--> regression|1
SELECT tree_train('m', 'SELECT 0.5 AS y, 1 AS x', 'y') ->> 'task';
--> regression

-- case: a label keeps its type, and ties go to the first class
INSERT INTO t VALUES (1, 2.0), (1, 1.0), (2, 2.0);
SELECT tree_train('m', 't', 'y');
SELECT quote(tree_predict('m', '{"x": 1}'));
--> 1.0
SELECT tree_train('m', 'SELECT x, CAST(y AS BLOB) AS y FROM t', 'y');
SELECT typeof(tree_predict('m', '{"x": 1}'));
--> blob

-- case: options that name the wrong column
SELECT tree_train('m', 'weather', 'play', '{"exclude": ["wind"]}');
--! option "exclude"; no column "wind" in weather; did you mean "windy"?
SELECT tree_train('m', 'weather', 'play', '{"features": ["play"]}');
--! features; label
SELECT tree_train('m', 'weather', 'play', '{"categorical": ["humidity"], "cuts": {"humidity": [80]}}');
--! both categorical and numeric
SELECT tree_train('m', 'SELECT play FROM weather', 'play');
--! no column is left

-- case: long integers name rows only if they differ
INSERT INTO t VALUES (9007199254740992, 'a'), (9007199254740993, 'b');
SELECT tree_train('m', 'SELECT x AS shop_id, 1 AS z, y FROM t', 'y') -> 'features', tree_train('m', 'SELECT x AS shop_id, 1 AS z, y FROM t, (VALUES (1), (2))', 'y') -> 'features';
--> ["z"]|["shop_id","z"]

-- case: a join does not pass the label's twin off as a feature
SELECT s -> 'features', s ->> '$.warnings[0]' LIKE '%repeating%"y"%' FROM (SELECT tree_train('m', 'SELECT 1 AS x, 2 AS y, 2 AS y', 'y') AS s);
--> ["x"]|1

-- case: zones as PostgreSQL and strftime write them, and a number for missing
INSERT INTO t VALUES ('2024-03-02 09:00:00+08', 'early'), ('2024-03-01T22:00:00-0500', 'late'), (-999, 'late');
SELECT tree_train('m', 't', 'y', '{"missing": [-999]}');
SELECT threshold FROM tree_nodes('m') WHERE node = 0;
--> 2024-03-02 02:00:00

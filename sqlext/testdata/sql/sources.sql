-- What may be a source.

-- case: names and queries
ATTACH ':memory:' AS other;
CREATE TABLE other.few AS SELECT * FROM weather LIMIT 3;
CREATE TABLE "SELECT 1" AS SELECT * FROM weather LIMIT 4;
CREATE TEMP TABLE weather AS SELECT * FROM main.weather LIMIT 5;
SELECT tree_train('m', column1, 'PLAY') ->> 'rows' FROM (VALUES ('other.few'), ('"other"."few"'), ('SELECT 1'), ('Weather'), ('main.weather'),
    ('/* a */ WITH w AS (SELECT * FROM few) SELECT * FROM w; -- b'), ('SELECT * FROM few -- c'));
--> 3
--> 3
--> 4
--> 5
--> 14
--> 3
--> 3
SELECT tree_train('m', 'VALUES (1, 2)', 'column2') ->> 'rows';
--> 1

-- case: what is refused runs no part of itself
SELECT tree_train('m', 'wether', 'play');
--! tree_train; no table or view "wether"; did you mean "weather"?
SELECT tree_train('m', 'WITH w AS (SELECT 1) DELETE FROM weather RETURNING *', 'play');
--! must not write
SELECT tree_train('m', 'SELECT * FROM weather; DELETE FROM weather', 'play');
--! one statement
SELECT tree_train('m', 'PRAGMA user_version = 5', 'play');
--! read-only SELECT
SELECT tree_train('m', 'SELECT * FROM weather WHERE humidity > ?', 'play');
--! parameter; %Q; tree_fit
SELECT tree_cv('SELECT *, tree_train(''inner'', ''weather'', ''play'') AS s FROM weather', 'play');
--! a source must not write
SELECT tree_cv('SELECT *, tree_init() AS s FROM weather', 'play');
--! a source must not write
SELECT tree_train('m', 'SELECT nope FROM weather', 'play');
--! no such column: nope
SELECT (SELECT count(*) FROM weather), (SELECT count(*) FROM sqlite_master), user_version FROM pragma_user_version;
--> 14|3|0

-- case: a source that calls itself
INSERT INTO t VALUES ('SELECT tree_cv((SELECT x FROM t), ''y'') AS y, 1 AS x', NULL);
SELECT tree_cv((SELECT x FROM t), 'y');
--! tree_cv; nested more than 8
SELECT tree_train('m', 'weather', 'play') ->> 'rows';
--> 14

-- case: a wide source is read whole
SELECT s ->> 'rows', json_array_length(s, '$.features') FROM (
    SELECT tree_train('m', 'SELECT play, ' || group_concat('nullif(humidity, 70) AS x' || i) || ' FROM weather', 'play') AS s FROM n WHERE i <= 300);
--> 14|300

-- Stored models.
SELECT tree_version() GLOB '[0-9]*.[0-9]*.[0-9]*';
--> 1

-- case: versions count changes
SELECT tree_train('m', 'weather', 'play') ->> 'version', tree_train('m', 'SELECT * FROM weather ORDER BY 2', 'play') ->> 'version';
--> 1|1
SELECT tree_train('m', 'weather', 'windy') ->> 'version';
--> 2
SELECT name, version, task, algorithm, source, label_column, training_rows, trained_at = datetime(trained_at) FROM models;
--> m|2|classification|id3|weather|windy|14|1

-- case: storing leaves the caller's state alone
INSERT INTO t (rowid, x) VALUES (77, 1);
SELECT tree_train('m', 'weather', 'play');
SELECT last_insert_rowid(), user_version FROM pragma_user_version;
--> 77|0

-- case: a name is looked up anew
SELECT tree_train('a', 'weather', 'play'), tree_train('b', 'weather', 'windy');
BEGIN;
UPDATE models SET model = (SELECT model FROM models WHERE name = 'b') WHERE name = 'a';
SELECT tree_info('a') ->> 'label';
--> windy
ROLLBACK;
SELECT tree_info('a') ->> 'label';
--> play
SELECT tree_save('c', column1) ->> 'version', tree_proba(iif(column1 IS NULL, '', 'c'), '{"outlook": "new", "humidity": 1, "windy": "new", "play": "new"}') ->> 'yes' IS NULL FROM (VALUES ('a'), ('b'));
--> 1|0
--> 2|1
SELECT tree_info('aa');
--! tree_info; no model "aa"; did you mean "a"?

-- case: a failed training leaves the old model
SELECT tree_train('m', 'weather', 'play');
SELECT tree_train('m', 'SELECT *, abs(-9223372036854775807 - (humidity = 95)) AS z FROM weather', 'windy');
--! tree_train; overflow
SELECT version, label_column FROM models;
--> 1|play

-- case: a change in any byte is found, even with the model in the cache
SELECT tree_train('m', 'weather', 'play');
CREATE TABLE broken AS SELECT CAST(substr(model, 1, 99) || 'z' || substr(model, 101) AS BLOB) AS model FROM models;
SELECT tree_predict(model, '{}') FROM broken;
--! tree_predict; damaged; checksum
SELECT tree_save('n', model) FROM broken;
--! tree_save; damaged
SELECT tree_info(CAST(substr(model, 1, 6) || 'z' || substr(model, 8) AS BLOB)) FROM models;
--! format version 122; upgrade
UPDATE models SET model = (SELECT model FROM broken);
SELECT tree_text('m');
--! damaged
SELECT tree_info(x'00');
--! not a model

-- case: a user's own models, even one that looks like ours
CREATE TABLE models (name, version, model, trained_at);
SELECT tree_init(), tree_train('m', 'weather', 'play') ->> 'version';
--> tree_models|1
SELECT count(*) FROM models;
--> 0

-- case: a view called models
CREATE VIEW models AS SELECT 1;
SELECT tree_init();
--> tree_models

-- case: the first model, stored while a table is being created
CREATE TABLE models AS SELECT tree_train('m', 'weather', 'play');
--! tree_train; tree_init
CREATE TABLE runs AS SELECT tree_train('m', 'weather', 'play') AS summary;
SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM models), * FROM pragma_integrity_check;
--> 1|1|ok

-- case: a migration that was cut short, a dropped table, and a newer schema
SELECT tree_train('m', 'weather', 'play');
DROP TABLE tree_migrations;
SELECT tree_save('n', 'm') ->> 'version';
--> 1
DROP TABLE models;
SELECT tree_train('m', 'weather', 'play') ->> 'version';
--> 1
INSERT INTO tree_migrations VALUES (99);
SELECT tree_train('m', 'weather', 'windy');
--! schema version 99; upgrade
SELECT tree_info('m') ->> 'label';
--> play

-- case: no index may depend on a name
CREATE INDEX guess ON t (tree_predict('m', x));
--! non-deterministic

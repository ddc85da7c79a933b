-- Models with each part of the format that version 1.3.0 added, and what they answer. This wrote released/1.3.0.db, after tables.sql.
CREATE TABLE shops (id INTEGER PRIMARY KEY, size, opened);
CREATE TABLE visits (shop_id REFERENCES shops, day, spent, paid);
INSERT INTO shops SELECT i, r % 9, date('2020-01-01', (r % 400) || ' days') FROM n WHERE i <= 3;
INSERT INTO visits SELECT 1 + r % 3, date('2021-01-01', (r / 4 % 1100) || ' days'), r / 8192 % 90, iif(i % 3, 'card', 'cash') FROM n WHERE i <= 400;
CREATE TABLE sample AS SELECT i AS id, 1 + i % 3 AS shop_id, date('2021-01-01', (i / 3 * 7) || ' days') AS week, 1600000000 + i * 90000 AS sent_at,
    r / 24 % 60 / 4.0 AS x, 'k' || (r % 5) AS kind, (1 + i % 3) * (40 + i / 9.0 + 30 * (r % 5 = 0)) + r / 24 % 60 / 4.0 AS y FROM n WHERE i <= 400;
SELECT tree_train(column1, 'SELECT *, ' || column2 || ' AS z FROM sample WHERE id <= 390', 'z', column3) FROM (VALUES
    ('readings and ranges', 'y', '{"features": ["sent_at", "x", "kind"], "time": "sent_at"}'),
    ('scorecard', 'y > 120', '{"algorithm": "scorecard", "features": ["id", "shop_id", "x", "kind"], "positive": 0}'),
    ('forecast', 'y', '{"time": "week", "series": ["shop_id"], "features": ["week", "kind"], "trees": 10}'),
    ('related', 'y', '{"related": true, "time": "week", "exclude": ["id", "y", "sent_at"]}'));
CREATE TABLE answers AS SELECT name, s.* FROM models, tree_score(model, 'sample') AS s;
CREATE TABLE ranges AS SELECT name, key, low, high FROM models, tree_score(model, 'sample') WHERE key % 10 = 0;
CREATE TABLE texts AS SELECT tree_text('scorecard') AS card;
DROP TABLE n;
VACUUM;

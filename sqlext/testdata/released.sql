-- Models that between them use all of the stored format, and what they answer.
-- This wrote released/format-1.db, after tables.sql.
CREATE TABLE sample AS SELECT i AS id, nullif(r % 50, 7) / 4.0 AS size, iif(r / 50 % 9 = 0, 'NA', r / 50 % 30 || '') AS "text number",
    CASE r / 1500 % 6 WHEN 0 THEN NULL WHEN 1 THEN '红' WHEN 2 THEN 3 WHEN 3 THEN 2.5 WHEN 4 THEN x'00ff' ELSE '' END AS kind,
    date('2024-01-01', (r / 9000 % 300) || ' days') AS day, datetime(1700000000 + r % 99999, 'unixepoch') AS at,
    0.5 + r % 3 AS weight, (r % 50 > 20) + (r / 1500 % 6 > 2) + (r / 9000 % 300 > 200) + (i % 10 = 0) AS y
FROM n WHERE i <= 300;
CREATE VIEW training AS SELECT * FROM sample WHERE id <= 200;
SELECT tree_train('id3', 'training', 'y', '{"algorithm": "id3", "missing": ["NA"], "exclude": ["weight"], "cuts": {"size": [2, 5, 9.5]}}');
SELECT tree_train('auto', 'training', 'y', '{"missing": ["NA"], "weight": "weight", "class_weight": "balanced"}');
SELECT tree_train('regression', 'training', 'y', '{"missing": ["NA"], "task": "regression"}');
SELECT tree_train('forest', 'training', 'y', '{"missing": ["NA"], "algorithm": "forest", "trees": 4, "class_weight": {"3": 9}}');
SELECT tree_train('regression forest', 'training', 'y', '{"missing": ["NA"], "algorithm": "forest", "trees": 3, "task": "regression"}');
CREATE TABLE answers AS SELECT name, s.* FROM models, tree_score(model, 'sample') AS s;

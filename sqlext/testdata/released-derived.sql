-- Models with each kind of derived feature and a profile, and what they answer. This wrote
-- released/format-1-boost-derived.db, after tables.sql.
CREATE TABLE sample AS SELECT i AS id, iif(i % 31 = 0, NULL, datetime(1600000000 + r % 99999999, 'unixepoch')) AS at,
    nullif('p' || (r % 24), 'p5') AS postcode, r / 24 % 60 * 3 AS shop,
    json_extract('["A Fridge", "an oven", "新冰箱", "Éclair"]', '$[' || (r / 1440 % 4) || ']') || ' no. ' || i AS title, r
FROM n WHERE i <= 300;
CREATE VIEW training AS SELECT at, postcode, shop, title,
    3 * (strftime('%w', at) > '3') + 3 * (time(at) > '15') + r % 24 % 3 * 2 + shop * 37 % 11 / 2 + r / 1440 % 4 * 2 AS y FROM sample, json_each('[1, 2]') WHERE sample.id <= 250;
SELECT tree_train(column1, 'SELECT *, ' || column2 || ' AS z FROM training', 'z', json_patch('{"derive": true, "text": ["title"], "exclude": ["y"]}', column3))
FROM (VALUES ('tree', 'y / 2.0', '{}'), ('words', 'y / 2.0', '{"algorithm": "cart", "prune": "none", "features": ["title"], "exclude": null}'),
    ('forest', 'y / 2.0', '{"algorithm": "forest", "trees": 4}'), ('two classes', 'y > 9', '{"algorithm": "boost", "trees": 8}'),
    ('classes', 'y / 7', '{"algorithm": "boost", "trees": 5}'));
CREATE TABLE answers AS SELECT name, s.* FROM models, tree_score(model, 'sample') AS s;
DROP TABLE n;
VACUUM;

-- A regression: the rent of 600 made-up flats. The centre costs 400 more, over
-- 70 m² costs 500 more, the floor does not matter, and the rest is noise.
-- Run: go run ./cmd/sqlrun --file examples/rents.sql

CREATE TABLE flats AS
WITH RECURSIVE draw(id, r) AS (SELECT 1, 48271 UNION ALL SELECT id + 1, r * 48271 % 2147483647 FROM draw WHERE id < 600),
flat AS (SELECT id, r, 30 + r % 80 AS area, r / 80 % 6 AS floor, CASE r / 480 % 3 WHEN 0 THEN 'centre' WHEN 1 THEN 'north' ELSE 'south' END AS district FROM draw)
SELECT id, area, floor, district, 700 + 400 * (district = 'centre') + 500 * (area > 70) + r / 1440 % 201 - 100 AS rent FROM flat;

-- Learn from 500 flats, and judge on the other 100.
SELECT tree_train('rent', 'SELECT area, floor, district, rent FROM flats WHERE id <= 500', 'rent', '{"task": "regression"}') ->> 'leaves' AS leaves;
SELECT tree_text('rent');
SELECT round(e ->> 'r2', 2) AS r2, round(e ->> 'mae') AS mean_error FROM (SELECT tree_evaluate('rent', 'SELECT * FROM flats WHERE id > 500') AS e);
SELECT feature, round(importance, 2) AS importance FROM tree_importance('rent');
SELECT round(tree_predict('rent', '{"area": 85, "district": "centre"}')) AS rent;

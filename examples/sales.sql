-- Made-up sales of three stores over three years, which grow, are higher on Saturdays and in December, and double under a promotion.
CREATE TABLE sales AS
WITH RECURSIVE days (n, day) AS (SELECT 0, '2022-01-01' UNION ALL SELECT n + 1, date(day, '+1 day') FROM days WHERE day < '2024-12-31'),
stores (store, size) AS (VALUES ('harbour', 40), ('station', 150), ('mall', 900)),
luck AS (SELECT *, (n * n * 7919 + size * n * 104729) % 1009 / 1009.0 AS r, (n * n + size) % 53 = 1 AS promoted FROM days, stores)
SELECT day, store, promoted,
    CAST(size * (1 + n / 3000.0) * iif(strftime('%w', day) = '6', 1.4, 1) * iif(day LIKE '%-12-%', 1.3, 1) * (1 + promoted) * (0.9 + r / 5) AS INTEGER) AS units
FROM luck;

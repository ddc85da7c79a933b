-- Tables for every script. The first is Quinlan's.
CREATE TABLE weather (outlook, humidity, windy, play);
INSERT INTO weather VALUES
    ('sunny', 85, 'false', 'no'), ('sunny', 90, 'true', 'no'), ('overcast', 86, 'false', 'yes'), ('rainy', 96, 'false', 'yes'),
    ('rainy', 80, 'false', 'yes'), ('rainy', 70, 'true', 'no'), ('overcast', 65, 'true', 'yes'), ('sunny', 95, 'false', 'no'),
    ('sunny', 70, 'false', 'yes'), ('rainy', 80, 'false', 'yes'), ('sunny', 70, 'true', 'yes'), ('overcast', 90, 'true', 'yes'),
    ('overcast', 75, 'false', 'yes'), ('rainy', 91, 'true', 'no');

-- i counts from 1 to 1000, and r is a pseudo-random number.
CREATE TABLE n AS WITH RECURSIVE n(i, r) AS (SELECT 1, 48271 UNION ALL SELECT i + 1, r * 48271 % 2147483647 FROM n WHERE i < 1000) SELECT * FROM n;

CREATE TABLE t (x, y);

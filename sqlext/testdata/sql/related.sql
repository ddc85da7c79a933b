-- Related tables. The right answers are worked out by hand from a few rows.

-- case: a row sees only what came strictly before it
CREATE TABLE customers (id INTEGER PRIMARY KEY, plan TEXT, joined TEXT, last_login TEXT, cancelled TEXT);
CREATE TABLE orders (customer_id REFERENCES customers, day TEXT, amount REAL);
CREATE TABLE cases (customer_id REFERENCES customers, as_of TEXT, y);
INSERT INTO customers SELECT i, char(97 + i % 2), date('2023-01-01', i || ' days'), date('2024-01-01', (i * 3) || ' days'), iif(i % 9, NULL, date('2024-01-01', (i * 3) || ' days')) FROM n WHERE i <= 60;
INSERT INTO orders SELECT 2 + r % 59, date('2024-01-01', (r / 64 % 200) || ' days'), r / 4096 % 50 FROM n;
INSERT INTO orders VALUES (1, '2024-03-01', 10), (1, '2024-03-09', 30), (1, '2024-03-10', 1000), (1, NULL, 1000);
INSERT INTO cases SELECT 1 + r % 60, date('2024-02-01', (i % 4 * 30) || ' days'), r / 7.0 FROM n WHERE i <= 200;
SELECT s -> 'related', s ->> 'warnings' LIKE '%customers.last_login% is left out%', s ->> 'features' NOT LIKE '%customer_id%'
FROM (SELECT tree_train('m', 'cases', 'y', '{"related": true, "time": "as_of", "algorithm": "cart", "prune": "none"}') AS s);
--> [{"table":"customers","as":"parent","key":"id","from":"customer_id","time":["joined"]},{"table":"orders","as":"child","key":"customer_id","from":"customer_id","time":["day"]}]|1|1
SELECT feature, value FROM tree_contributions('m', 'SELECT 1 AS customer_id, ''2024-03-10 18:00'' AS as_of')
WHERE feature IN ('count(orders)', 'mean(orders.amount)', 'days since last orders', 'days since first orders', 'days since customers.joined') ORDER BY 1;
--> count(orders)|2
--> days since customers.joined|433.0
--> days since first orders|9.0
--> days since last orders|1.0
--> mean(orders.amount)|20.0
SELECT min(key = prediction) FROM tree_score('m', 'SELECT *, ' || tree_sql('m') || ' AS exported FROM (' || tree_features('m', 'cases') || ')', 'exported');
--> 1
SELECT tree_predict('m', '{"customer_id": 1}');
--! tree_features
SELECT * FROM tree_score('m', 'SELECT 1 AS customer_id');
--! no column "as_of"
SELECT * FROM tree_score('m', 'SELECT 1 AS customer_id, NULL AS as_of');
--! has no past
SELECT tree_report('m', 'cases') LIKE '%cross-validated%', (SELECT count(*) > 3 FROM tree_drift('m', 'cases')), (SELECT count(*) > 3 FROM feature_gains('cases', 'y', '{"related": true, "time": "as_of"}'));
--> 1|1|1
SELECT tree_train('m', 'SELECT customer_id, y FROM cases', 'y', '{"related": true}');
--! "orders" have times
SELECT tree_train('m', 'cases', 'y', '{"related": ["order"], "time": "as_of"}');
--! did you mean "orders"
SELECT tree_fit(y, tree_row('customer_id', customer_id), '{"related": true}') FROM cases;
--! use tree_train
DROP TABLE orders;
SELECT * FROM tree_score('m', 'cases');
--! the related table "orders"

-- case: times that cannot be compared are never taken for none
CREATE TABLE people (id INTEGER PRIMARY KEY, size);
CREATE TABLE cases AS SELECT 1 + i % 50 AS person_id, date('2024-01-01', (i % 3) || ' months') AS as_of, r % 2 AS y FROM n WHERE i <= 150;
CREATE TABLE us AS SELECT 1 + i % 50 AS person_id, strftime('%m/%d/%Y', '2024-01-01', (i % 90) || ' days') AS bought FROM n;
CREATE TABLE yearly AS SELECT 1 + i % 50 AS person_id, 2020 + i % 6 AS year, r AS spent FROM n;
INSERT INTO people SELECT i, r % 9 FROM n WHERE i <= 50;
SELECT s -> 'features', s ->> 'warnings' LIKE '%us% is left out%yearly% is left out%' FROM (SELECT tree_train('m', 'cases', 'y', '{"related": true, "time": "as_of"}') AS s);
--> ["people.size"]|1
SELECT tree_train('m', 'SELECT person_id, 2022 + rowid % 3 AS year, y FROM cases', 'y', '{"related": ["yearly"], "time": "year"}') -> '$.related[0].time';
--> ["year"]

-- case: a composite key, a key that the user names, and the parent as the source
CREATE TABLE shelves (store, place, y, PRIMARY KEY (store, place));
CREATE TABLE goods (store, place, weight, FOREIGN KEY (store, place) REFERENCES shelves);
CREATE TABLE notes (about, stars);
INSERT INTO goods SELECT r % 10, r / 16 % 10, r / 256 % 100 FROM n;
INSERT INTO shelves SELECT store, place, avg(weight) > 50 FROM goods GROUP BY 1, 2;
SELECT s ->> 'training_score', s -> 'features' FROM (SELECT tree_train('m', 'shelves', 'y', '{"related": true}') AS s);
--> 1.0|["count(goods)","mean(goods.weight)"]
INSERT INTO notes SELECT r % 100, r % 100 % 2 * 5 FROM n;
SELECT tree_train('m', 'SELECT i - 1 AS item_id, i % 2 AS y FROM n WHERE i <= 100', 'y', '{"related": {"notes": {"key": "about"}}}') ->> 'training_score';
--> 1.0

-- case: traces of the label after its time are not learnt, however the tables keep them
CREATE TABLE outcomes AS SELECT i AS customer_id, '2024-06-01' AS as_of, r / 64 % 2 AS left FROM n WHERE i <= 300;
CREATE TABLE cases AS SELECT customer_id, as_of, left AS y FROM outcomes;
CREATE TABLE cancellations AS SELECT customer_id, date(as_of, (customer_id % 50) || ' days') AS cancelled_on, iif(y, 'angry', 'moved') AS reason FROM cases;
CREATE TABLE orders AS SELECT customer_id, date('2024-01-01', (customer_id % 90) || ' days') AS created_at, iif(y, '2024-08-01', '2024-05-01') AS updated_at FROM cases, json_each('[1, 2]');
CREATE TABLE bills AS SELECT customer_id, '2024-03-01' AS day, iif(y AND value = 1, '2024-07-01', NULL) AS disputed_on, 9 * (y AND value = 1) AS refund FROM cases, json_each('[1, 2]');
CREATE TABLE visits AS SELECT customer_id, unixepoch(as_of, iif(y AND value = 1, 9, -9) || ' days') + customer_id AS placed FROM cases, json_each('[1, 2]') WHERE y OR value = 2;
SELECT tree_cv('cases', 'y', '{"related": true, "time": "as_of"}') ->> 'mean' < 0.6;
--> 1

-- case: keys match as they do in a join
CREATE TABLE parts (part_id TEXT PRIMARY KEY COLLATE NOCASE, kind);
CREATE TABLE sales AS SELECT format('%05d', 1 + i % 100) AS shop_id, i % 2 AS amount FROM n;
INSERT INTO parts SELECT 'p1.' || i, i % 2 FROM n WHERE i <= 100;
SELECT tree_train('m', 'SELECT ''P1.'' || i AS part_id, i % 2 AS y FROM n WHERE i <= 100', 'y', '{"related": true}') ->> 'training_score';
--> 1.0
CREATE TABLE shops (shop_id INTEGER, y);
INSERT INTO shops SELECT i, i % 2 FROM n WHERE i <= 100;
SELECT tree_train('m', 'shops', 'y', '{"related": true}') ->> 'training_score';
--> 1.0

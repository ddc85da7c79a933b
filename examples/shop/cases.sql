-- For each customer at a few past dates: was there no order in the 90 days that followed?
CREATE TABLE cases AS
SELECT customers.id AS customer_id, value AS as_of,
  NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = customers.id AND day >= value AND day < date(value, '+90 days')) AS gone
FROM customers, json_each('["2023-10-01", "2024-01-01", "2024-04-01", "2024-07-01", "2024-10-01"]') WHERE joined < value;

-- Looking at a model.
SELECT tree_train('m', 'weather', 'play');

-- case: nodes
SELECT * FROM tree_nodes('m') WHERE node IN (0, 5, 6);
--> 0|0|NULL|0|NULL|outlook|NULL|0|yes|14.0|0.642857|0.940286|0.246750|{"no":5.0,"yes":9.0}
--> 0|5|0|1|outlook = 'sunny'|humidity|77.5|0|no|5.0|0.6|0.970951|0.970951|{"no":3.0,"yes":2.0}
--> 0|6|5|2|humidity <= 77.5|NULL|NULL|1|yes|2.0|1.0|0.0|NULL|{"yes":2.0}
SELECT tree_json('m') ->> '$.nodes[0][5].threshold', tree_json('m') -> '$.columns[2].categories', tree_json('m') ->> 'leaves';
--> 77.5|["false","true"]|5

-- case: importance is gain times support
SELECT * FROM tree_importance('m') ORDER BY feature;
--> humidity|0.368790
--> outlook|0.262420
--> windy|0.368790

-- case: steps
SELECT node, condition, support, feature, conditional_entropy, gain, chosen FROM tree_steps('m', 'weather') WHERE node <> 2;
--> 0|NULL|14.0|outlook|0.693536|0.246750|1
--> 0|NULL|14.0|humidity|0.788450|0.151836|0
--> 0|NULL|14.0|windy|0.892159|0.048127|0
--> 5|outlook = 'sunny'|5.0|humidity|0.0|0.970951|1
--> 5|outlook = 'sunny'|5.0|windy|0.950978|0.019973|0
SELECT branches -> 0 FROM tree_steps('m', 'weather') LIMIT 1;
--> {"condition":"outlook = 'overcast'","support":4.0,"entropy":0.0,"counts":{"yes":4.0}}

-- case: rules fold a feature's tests, and quote only where needed
CREATE TABLE odd AS SELECT column1 AS "order", 'it''s' || char(10) AS "a b", column2 AS y FROM (VALUES (1, 'a'), (3, 'b'), (5, 'b'), (7, 'c'), (9, 'c'), (11, 'c'));
SELECT tree_train('o', 'odd', 'y');
SELECT rule FROM tree_rules('o');
--> "order" <= 2
--> "order" > 2 AND "order" <= 6
--> "order" > 6
INSERT INTO odd VALUES (0, NULL, 'z');
SELECT tree_train('o', 'odd', 'y', '{"features": ["a b"]}');
SELECT rule FROM tree_rules('o');
--> "a b" = 'it''s' || char(10)
--> "a b" IS NULL

-- case: folding
SELECT tree_text('m', '{"max_depth": 0}');
--> play → yes (14 rows; no: 5, yes: 9) … 5 leaves
SELECT instr(tree_svg('m', '{"max_depth": 1}'), '2 leaves folded') > 0, instr(tree_dot('m', '{"max_depth": 1}'), 'humidity');
--> 1|0
SELECT tree_svg('m', '{"depth": 1}');
--! tree_svg; "depth"

-- case: regions say what is held fixed
SELECT instr(tree_regions('m', 'humidity', 'outlook', 'weather'), 'Held fixed: windy = false') > 0;
--> 1
CREATE VIEW picture AS SELECT tree_regions('m', 'humidity', 'outlook') AS svg;
SELECT instr(svg, '<circle') FROM picture;
--> 0
SELECT tree_regions('m', 'humidty', 'outlook');
--! tree_regions; did you mean "humidity"?

-- case: SQL and DNF hold whatever a column's affinity and collation
INSERT INTO t VALUES ('007', 'bond'), ('7', 'seven'), ('a', 'small'), ('A', 'capital'), ('zz', 'bond'), ('zz', 'bond');
SELECT tree_train('c', 't', 'y', '{"features": ["x"]}');
CREATE TABLE typed (x INTEGER COLLATE NOCASE);
INSERT INTO typed VALUES (7), ('a'), ('A'), ('new'), (NULL);
SELECT group_concat(key), min(key = prediction) FROM tree_score('c', 'SELECT x, ' || tree_sql('c') || ' AS k FROM typed', 'k');
--> seven,small,capital,bond,bond|1
SELECT group_concat(key IS 1) FROM tree_score('c', 'SELECT x, ' || tree_dnf('c', 'bond') || ' AS k FROM typed', 'k');
--> 0,0,0,1,1
SELECT tree_sql('c', '{"output": "probability"}');
--! tree_sql; "class"
SELECT tree_sql('c', '{"dialect": "postgresql"}');
--! did you mean "postgres"?

-- case: SQL and DNF of a deep tree and of a wide one
INSERT INTO t SELECT a.i + 1000 * b.i, a.i % 2 FROM n AS a, n AS b WHERE b.i <= 3;
SELECT tree_train('d', 't', 'y', '{"algorithm": "id3"}') ->> 'depth';
--> 2999
SELECT count(*), min(key = prediction) FROM tree_score('d', 'SELECT x, ' || tree_sql('d') || ' AS k FROM t WHERE x % 97 = 0', 'k');
--> 31|1
SELECT min(key IS prediction) FROM tree_score('d', 'SELECT x, ' || tree_dnf('d', 1) || ' AS k FROM t WHERE x % 97 = 0', 'k');
--> 1
SELECT length(tree_text('d')) < 2e6, length(tree_svg('d')) < 1e5, json_valid(tree_json('d')), max(length(rule)) < 30 FROM tree_rules('d');
--> 1|1|1|1

-- case: steps where a category is NULL in every row of a node
CREATE TABLE u AS SELECT column1 AS a, column2 AS c, column3 AS y FROM (VALUES (1, NULL, 0), (2, NULL, 1), (3, NULL, 0), (4, 'k', 2));
SELECT tree_train('u', 'u', 'y');
SELECT count(*), sum(chosen) FROM tree_steps('u', 'u');
--> 4|3

-- case: DuckDB and Spark get doubles, as a bare fraction would be a rounded DECIMAL there
SELECT tree_train('m', 'weather', 'play');
SELECT instr(tree_sql('m', json_object('dialect', column1)), '77.5e0') > 0 FROM (VALUES ('duckdb'), ('spark'));
--> 1
--> 1

-- Boosted models with each link, and what they answer. This wrote
-- released/format-1-boost.db, from the tables that released.sql makes.
DELETE FROM models;
SELECT tree_train(column1, 'SELECT *, ' || column2 || ' AS z FROM training', 'z',
    json_patch('{"algorithm": "boost", "trees": 5, "missing": ["NA"], "exclude": ["y"]}', column3))
FROM (VALUES ('classes', 'y', '{"class_weight": {"3": 9}}'), ('two classes', 'y > 1', '{"weight": "weight"}'),
    ('squared', 'y', '{"loss": "squared"}'), ('poisson', 'y', '{"loss": "poisson"}'), ('quantile', 'y', '{"loss": "quantile", "quantile": 0.8}'));
DROP TABLE answers;
CREATE TABLE answers AS SELECT name, s.* FROM models, tree_score(model, 'sample') AS s;
VACUUM;

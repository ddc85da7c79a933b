-- Smoothed models, and what they answer. This wrote released/format-1-smooth.db,
-- from the tables that released.sql makes.
DELETE FROM models;
SELECT tree_train(column1, 'training', 'y', json_patch('{"missing": ["NA"]}', column2))
FROM (VALUES ('default', '{}'), ('weighted', '{"algorithm": "c45", "smooth": 2.5, "nulls": "share", "class_weight": {"3": 9}}'),
    ('forest', '{"algorithm": "forest", "trees": 3, "smooth": 10}'), ('number', '{"task": "regression", "smooth": 10}'),
    ('optimal', '{"algorithm": "optimal", "max_depth": 2, "smooth": 10}'));
DROP TABLE answers;
CREATE TABLE answers AS SELECT name, s.* FROM models, tree_score(model, 'sample') AS s;
VACUUM;

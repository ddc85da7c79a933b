-- Models with each part of the format that version 1.2.0 added, and what they answer and say
-- of themselves. This wrote released/1.2.0.db, after tables.sql.
CREATE TABLE sample AS SELECT i AS id, iif(i % 31 = 0, NULL, datetime(1600000000 + r % 99999999, 'unixepoch')) AS at,
    nullif('p' || (r % 24), 'p5') AS postcode, 'k' || (i % 280) AS kind, r / 24 % 60 / 4.0 AS x, r / 7 % 5 AS c,
    json_extract('["A Fridge", "an oven", "新冰箱", "Éclair"]', '$[' || (r / 1440 % 4) || ']') || ' no. ' || i AS title, r
FROM n WHERE i <= 300;
CREATE VIEW training AS SELECT at, postcode, kind, x, title,
    3 * (time(at) > '15') + r % 24 % 3 * 2 + x / 3 + r / 1440 % 4 * 2 + sample.id % 280 % 2 * 4 AS y FROM sample, json_each('[1, 2]') WHERE sample.id <= 290;
SELECT tree_train(column1, 'SELECT *, ' || column2 || ' AS z FROM training', 'z', column3) FROM (VALUES
    ('dates and words', 'y > 10', '{"features": ["at", "x", "title"], "text": ["title"]}'),
    ('statistics and scores', 'y', '{"algorithm": "forest", "trees": 3, "max_depth": 5, "features": ["postcode", "title"], "text": ["title"]}'),
    ('compact', 'round(y / 8)', '{"algorithm": "boost", "trees": 5, "features": ["at", "postcode", "x"]}'),
    ('tweedie', 'max(0, y - 8)', '{"algorithm": "boost", "trees": 5, "loss": "tweedie", "features": ["postcode", "x"]}'),
    ('too many categories to be compact', 'y', '{"algorithm": "boost", "trees": 3, "learning_rate": 0.5, "min_leaf": 1, "bins": 300, "features": ["kind", "x"]}'));
SELECT tree_save('imported', tree_import(replace('tree;num_tree_per_iteration=1;max_feature_idx=1;objective=binary sigmoid:1;feature_names=x c;'
    || 'feature_infos=[0:9] -1:0:1:2;Tree=0;num_leaves=3;split_feature=0 1;split_gain=9 4;threshold=5 0;decision_type=2 1;left_child=-1 -2;'
    || 'right_child=1 -3;leaf_value=-1 0 2;leaf_count=4 3 3;cat_boundaries=0 1;cat_threshold=5;end of trees;pandas_categorical:null', ';', char(10))));
CREATE TABLE answers AS SELECT name, s.* FROM models, tree_score(model, 'sample') AS s;
CREATE TABLE drifts AS SELECT name, feature, round(drift, 9) AS drift, nulls_then, unseen FROM (SELECT * FROM models WHERE name <> 'imported'), tree_drift(model, 'sample');
DROP TABLE n;
VACUUM;

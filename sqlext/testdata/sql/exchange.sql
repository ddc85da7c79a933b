-- Models in and out. The files are written here by hand; testdata/peers has the real libraries.
CREATE TABLE files AS SELECT replace('tree;num_tree_per_iteration=1;max_feature_idx=1;objective=binary sigmoid:1;feature_names=x c;feature_infos=[0:9] -1:0:1:2;Tree=0;num_leaves=3;split_feature=0 1;split_gain=9 4;threshold=5 0;decision_type=2 1;left_child=-1 -2;right_child=1 -3;leaf_value=-1 0 2;leaf_count=4 3 3;cat_boundaries=0 1;cat_threshold=5;end of trees;pandas_categorical:null', ';', char(10)) AS lightgbm,
    '{"learner": {"feature_names": ["x"], "learner_model_param": {"base_score": "[1E1]", "num_feature": "1"}, "objective": {"name": "reg:squarederror"}, "gradient_booster": {"name": "gbtree", "model": {"tree_info": [0], "trees": [{"left_children": [1, -1, -1], "right_children": [2, -1, -1], "split_indices": [0, 0, 0], "split_conditions": [0.1, -1, 3], "loss_changes": [4, NaN, 0], "sum_hessian": [4, 3, 1], "default_left": [0, 0, 0]}]}}}}' AS xgboost;
CREATE TABLE u (x, c, y);
INSERT INTO u VALUES (5, 1, 'no'), (6, 2, 'no'), (6, 1, 'yes'), (NULL, 1, 'no'), (6, NULL, 'yes'), (6, 9, 'yes');

-- case: LightGBM's rules
SELECT tree_save('m', tree_import(lightgbm, '{"label": "y", "classes": ["no", "yes"]}')) ->> 'algorithm' FROM files;
--> lightgbm
SELECT group_concat(round(ln(probability / (1 - probability))), ' ') FROM tree_score('m', 'u');
--> -1.0 0.0 2.0 -1.0 2.0 2.0
SELECT tree_evaluate('m', 'u') ->> 'accuracy', tree_info('m') -> 'training_score', tree_report('m', 'u') LIKE '%trained by another library%';
--> 1.0|null|1
SELECT * FROM tree_drift('m', 'u');
--! imported
SELECT tree_report('m', 'u', '{"folds": 2}');
--! imported; folds

-- case: XGBoost compares 4-byte floats, to which 0.099999999 is 0.1
SELECT group_concat(tree_predict(tree_import(xgboost), tree_row('x', value)), ' ') FROM files, json_each('[0.09999999, 0.099999999, 0.1, null]');
--> 9.0 13.0 13.0 13.0

-- case: a file is the same as a BLOB, from Windows, or with a byte order mark
SELECT count(DISTINCT tree_import(value)), count(DISTINCT tree_import(CAST(value AS BLOB)))
FROM files, json_each(json_array(lightgbm, replace(lightgbm, char(10), char(13, 10)), char(65279) || lightgbm || char(10)));
--> 1|1

-- case: names are given
SELECT tree_predict(tree_import(lightgbm, '{"features": ["size", "shop"], "categories": {"shop": ["z", "a", "m"]}}'), '{"size": 9, "shop": "a"}') FROM files;
--> 1
SELECT tree_import(lightgbm, '{"features": ["size"]}') FROM files;
--! features; 2 columns
SELECT tree_import(lightgbm, '{"categories": {"c": ["z"]}}') FROM files;
--! categories; number 2
SELECT tree_import(lightgbm, '{"classes": "yes"}') FROM files;
--! classes; list
SELECT tree_import(xgboost, '{"classes": [0, 1]}') FROM files;
--! classes; number

-- case: mistakes
SELECT tree_import('model.txt');
--! tree_import; readfile
SELECT tree_import(substr(lightgbm, 1, 200)) FROM files;
--! damaged
SELECT tree_import(replace(lightgbm, 'right_child=1 -3', 'right_child=1 0')) FROM files;
--! not form a tree
SELECT tree_import(NULL), tree_onnx(NULL);
--> NULL|NULL

-- case: ONNX is a BLOB with an input for each tested column
SELECT typeof(tree_onnx(tree_import(lightgbm))), instr(tree_onnx(tree_import(lightgbm, '{"features": ["size", "shop"]}')), CAST('shop' AS BLOB)) > 0 FROM files;
--> blob|1
SELECT tree_onnx(tree_import(lightgbm, '{"features": ["prediction", "c"]}')) FROM files;
--! prediction; rename

-- case: an expression that is too large for an engine says so
SELECT tree_train('m', 'SELECT i, r FROM n', 'r', '{"algorithm": "boost", "trees": 50, "min_leaf": 1, "max_leaves": 31}');
SELECT group_concat(tree_sql('m', value) LIKE '-- %"from"%') FROM json_each('[{"dialect": "spark"}, {"dialect": "spark", "from": "t"}, {"dialect": "duckdb"}, {}]');
--> 1,0,0,0

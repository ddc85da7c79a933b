package functions

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/picture"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/store"
)

// Catalogue is every SQL function.
var Catalogue = []Family{{"Measure", []Entry{{
	Name: "entropy", Args: []string{"label"}, Optional: []string{"weight"},
	Description: "How unpredictable the label is, in bits.",
	Example:     "SELECT entropy(label) FROM grades",
	Safety:      host.Pure, window: ofLabels((*info.Frequencies).Entropy),
}, {
	Name: "conditional_entropy", Args: []string{"label", "feature"}, Optional: []string{"weight"},
	Description: "The label's entropy that is left once the feature is known.",
	Example:     "SELECT conditional_entropy(label, exam) FROM grades",
	Safety:      host.Pure, window: ofPairs((*info.Contingency).ConditionalEntropy),
}, {
	Name: "info_gain", Args: []string{"label", "feature"}, Optional: []string{"weight"},
	Description: "How many bits the feature tells about the label; each distinct value is a branch.",
	Example:     "SELECT info_gain(label, attendance) FROM grades",
	Safety:      host.Pure, window: ofPairs((*info.Contingency).InfoGain),
}, {
	Name: "mutual_information", Args: []string{"label", "feature"}, Optional: []string{"weight"},
	Description: "Another name for info_gain.",
	Example:     "SELECT mutual_information(exam, homework) FROM grades",
	Safety:      host.Pure, window: ofPairs((*info.Contingency).InfoGain),
}, {
	Name: "gain_ratio", Args: []string{"label", "feature"}, Optional: []string{"weight"},
	Description: "The gain divided by the feature's own entropy; 0 for a constant feature.",
	Example:     "SELECT gain_ratio(label, exam) FROM grades",
	Safety:      host.Pure, window: ofPairs((*info.Contingency).GainRatio),
}, {
	Name: "gini", Args: []string{"label"}, Optional: []string{"weight"},
	Description: "The chance that two rows drawn at random differ in their label.",
	Example:     "SELECT gini(label) FROM grades",
	Safety:      host.Pure, window: ofLabels((*info.Frequencies).Gini),
}, {
	Name: "best_threshold", Args: []string{"label", "number"}, Optional: []string{"weight"},
	Description: "The t for which number <= t tells most about the label; NULL if there is no cut.",
	Example:     "SELECT best_threshold(column1, column2) FROM (VALUES ('fail', 40), ('fail', 55), ('pass', 65))",
	Safety:      host.Pure, window: bestThreshold,
}, {
	Name: "self_information", Args: []string{"p"}, Optional: []string{"base"},
	Description: "The surprise of an event with probability p: −log p, in base 2 unless given.",
	Example:     "SELECT self_information(0.25)",
	Safety:      host.Pure, scalar: plain(selfInformation),
}, {
	Name: "binary_entropy", Args: []string{"p"},
	Description: "The entropy of a coin that shows heads with probability p.",
	Example:     "SELECT binary_entropy(0.3)",
	Safety:      host.Pure, scalar: plain(binaryEntropy),
}, {
	Name: "feature_gains", Args: []string{"source", "label"}, Optional: []string{"options"},
	Description: "Every feature ranked by its gain; a number is judged at its best threshold.",
	Example:     "SELECT feature, kind, gain FROM feature_gains('grades', 'label')",
	Columns:     []string{"feature", "kind", "gain", "gain_ratio", "threshold", "distinct_values", "nulls"},
	Safety:      host.Direct, table: featureGains,
}}}, {"Train", []Entry{{
	Name: "tree_train", Args: []string{"name", "source", "label"}, Optional: []string{"options"},
	Description: "Trains on the source's other columns, stores the model as name, and returns its summary.",
	Example:     `SELECT tree_train('by_work', 'grades', 'label', '{"exclude": ["attendance"]}') ->> 'leaves' AS leaves`,
	Safety:      host.Direct, scalar: plain(treeTrain),
}, {
	Name: "tree_fit", Args: []string{"label", "row"}, Optional: []string{"options"},
	Description: "Trains on a group's rows and returns the model as a BLOB, storing nothing.",
	Example:     "SELECT tree_text(tree_fit(label, tree_row('exam', exam))) FROM grades",
	Safety:      host.Direct, aggregate: treeFit,
}, {
	Name: "tree_save", Args: []string{"name", "model"},
	Description: "Checks a model, stores it as name, and returns its summary.",
	Example:     "SELECT tree_save('passing_may', 'passing') ->> 'version' AS version",
	Safety:      host.Direct, scalar: plain(treeSave),
}, {
	Name: "tree_import", Args: []string{"text"}, Optional: []string{"options"},
	Description: "A model that LightGBM saved as text or XGBoost as JSON, as a BLOB for tree_save.",
	Example:     `SELECT tree_text(tree_import(replace('tree;num_tree_per_iteration=1;max_feature_idx=0;objective=regression;feature_names=hours;feature_infos=[0:9];Tree=0;num_leaves=2;split_feature=0;split_gain=9;threshold=5;decision_type=2;left_child=-1;right_child=-2;leaf_value=40 70;leaf_count=3 3;end of trees', ';', char(10)), '{"label": "score"}'))`,
	Safety:      host.Pure, scalar: plain(treeImport),
}, {
	Name:        "tree_init",
	Description: "Creates or upgrades the table of models now, and returns its name.",
	Example:     "SELECT tree_init()",
	Safety:      host.Direct, scalar: plain(treeInit),
}, {
	Name: "tree_row", Repeated: []string{"name", "value"},
	Description: "A row without the cost of JSON, keeping exact floats and BLOBs. It is not for storing.",
	Example:     "SELECT tree_predict('passing', tree_row('attendance', 'high')) AS prediction",
	Safety:      host.Pure, scalar: treeRow,
}, {
	Name:        "tree_version",
	Description: "The version of sqlite-dtree.",
	Example:     "SELECT tree_version()",
	Safety:      host.Harmless, scalar: plain(treeVersion),
}}}, {"Predict", []Entry{{
	Name: "tree_predict", Args: []string{"model", "row"},
	Description: "The row's class, in the label's own type, or its number.",
	Example:     `SELECT tree_predict('passing', '{"attendance": "low"}') AS prediction`,
	Safety:      host.Harmless, scalar: ofRow(store.Compact, treePredict),
}, {
	Name: "tree_proba", Args: []string{"model", "row"}, Optional: []string{"class"},
	Description: "Each class's probability for the row, as JSON, or one class's probability.",
	Example:     `SELECT tree_proba('passing', '{"attendance": "medium"}')`,
	Safety:      host.Harmless, scalar: ofRow(store.Compact, treeProba),
}, {
	Name: "tree_quantile", Args: []string{"model", "row", "q"},
	Description: "The value that the row's label stays at or below with the chance q, for a model of a number.",
	Example: "WITH RECURSIVE n (x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < 200) " +
		`SELECT round(tree_quantile(tree_fit(x / 100 * 20 + x % 7 * 1.5, tree_row('x', x)), '{"x": 150}', 0.9)) FROM n`,
	Safety: host.Harmless, scalar: ofRowWithRanges(treeQuantile),
}, {
	Name: "tree_explain", Args: []string{"model", "row"},
	Description: "Why the row gets its answer, as JSON: the rule and each test on its path, the lines of a scorecard that it meets, or for an ensemble each feature's contribution.",
	Example:     `SELECT tree_explain('passing', '{"attendance": "low"}')`,
	Safety:      host.Harmless, scalar: ofRow(store.Compact|store.Full, treeExplain),
}, {
	Name: "tree_score", Args: []string{"model", "source"}, Optional: []string{"key", "class"},
	Description: "A prediction for every row of the source, whose columns are matched by name.",
	Example:     "SELECT key, prediction, probability FROM tree_score('passing', 'grades') WHERE key BETWEEN 6 AND 8",
	Columns:     []string{"key", "prediction", "confidence", "probability", "node", "stopped_at"},
	Safety:      host.Direct, table: rowsOfModel(compact, treeScore), key: "key",
	Hidden: []string{"low", "high"}, withHidden: rowsOfModel(compact, treeScoreWithRanges),
}, {
	Name: "tree_forecast", Args: []string{"model", "steps"}, Optional: []string{"coverage"},
	Description: "The next steps of each time series that is still running, with a range that holds 80% unless coverage is given.",
	Example: "SELECT time, round(prediction) FROM tree_forecast((SELECT tree_fit(value, tree_row('year', 2010 + key), " +
		`'{"time": "year", "series": []}') FROM json_each('[20, 23, 24, 28, 29, 33, 34, 37, 40, 41, 45, 46]')), 2)`,
	Columns: []string{"series", "time", "step", "prediction", "low", "high"},
	Safety:  host.Harmless, table: rowsOfModel(compact, treeForecast),
}}}, {"See", []Entry{{
	Name: "tree_info", Args: []string{"model"},
	Description: "The model's summary, as JSON.",
	Example:     "SELECT tree_info('passing')",
	Safety:      host.Harmless, scalar: ofModel(full, treeInfo),
}, {
	Name: "tree_text", Args: []string{"model"}, Optional: []string{"options"},
	Description: "The tree as indented text, with counts, or the scorecard.",
	Example:     "SELECT tree_text('passing')",
	Safety:      host.Harmless, scalar: ofModel(full, treeText),
}, {
	Name: "tree_svg", Args: []string{"model"}, Optional: []string{"options"},
	Description: "The tree or the scorecard as a finished picture.",
	Example:     `SELECT substr(tree_svg('passing', '{"max_depth": 3}'), 1, 4) AS start`,
	Safety:      host.Harmless, scalar: ofPicture(picture.SVG),
}, {
	Name: "tree_dot", Args: []string{"model"}, Optional: []string{"options"},
	Description: "The same picture as Graphviz source.",
	Example:     "SELECT substr(tree_dot('passing'), 1, 7) AS start",
	Safety:      host.Harmless, scalar: ofPicture(picture.DOT),
}, {
	Name: "tree_regions", Args: []string{"model", "x", "y"}, Optional: []string{"source"},
	Description: "An SVG of the regions that the tree cuts two features into, with the source's points.",
	Example:     "SELECT substr(tree_regions('passing', 'attendance', 'exam', 'grades'), 1, 4) AS start",
	Safety:      host.Direct, scalar: ofModel(full, treeRegions), harmlessWith: 3,
}, {
	Name: "tree_nodes", Args: []string{"model"},
	Description: "A row for every node, in preorder.",
	Example:     "SELECT node, condition, feature, prediction, counts FROM tree_nodes('passing')",
	Columns:     []string{"tree", "node", "parent", "depth", "condition", "feature", "threshold", "is_leaf", "prediction", "support", "confidence", "impurity", "gain", "counts"},
	Safety:      host.Harmless, table: rowsOfModel(full, treeNodes), key: "node",
	Hidden: []string{"probability"},
}, {
	Name: "tree_rules", Args: []string{"model"},
	Description: "A SQL condition for every leaf, or for every line of a scorecard, with its points.",
	Example:     "SELECT * FROM tree_rules('passing')",
	Columns:     []string{"node", "rule", "prediction", "support", "confidence"},
	Safety:      host.Harmless, table: rowsOfModel(full, treeRules), key: "node",
	Hidden: []string{"probability"},
}, {
	Name: "tree_dnf", Args: []string{"model", "class"},
	Description: "One SQL condition, an OR of ANDs, that is true for exactly the rows predicted as class.",
	Example:     "SELECT tree_dnf('passing', 'fail') AS failing",
	Safety:      host.Harmless, scalar: ofModel(full, treeDNF),
}, {
	Name: "tree_steps", Args: []string{"model", "source"},
	Description: "The worked calculation: every candidate feature at every inner node.",
	Example:     "SELECT node, feature, entropy, gain, chosen FROM tree_steps('passing', 'grades')",
	Columns:     []string{"node", "condition", "support", "entropy", "feature", "conditional_entropy", "gain", "chosen", "branches"},
	Safety:      host.Direct, table: rowsOfModel(full, treeSteps),
}, {
	Name: "tree_splits", Args: []string{"model", "source"},
	Description: "Why each split won: the rows of tree_steps, with the measures of C4.5 and CART.",
	Example:     "SELECT node, feature, gain_ratio, gini, chosen FROM tree_splits('passing', 'grades')",
	Columns:     []string{"node", "feature", "threshold", "gain", "split_info", "gain_ratio", "gini", "score", "chosen", "note"},
	Safety:      host.Direct, table: rowsOfModel(full, treeSplits),
}, {
	Name: "tree_importance", Args: []string{"model"},
	Description: "Each feature's share of the total gain, best first.",
	Example:     "SELECT * FROM tree_importance('passing')",
	Columns:     []string{"feature", "importance"},
	Safety:      host.Harmless, table: rowsOfModel(full, treeImportance),
}, {
	Name: "tree_contributions", Args: []string{"model", "source"}, Optional: []string{"key", "class"},
	Description: "How far each feature moves each row's answer from the baseline: its Shapley value.",
	Example:     "SELECT * FROM tree_contributions('passing', 'grades') WHERE key = 1",
	Columns:     []string{"key", "feature", "value", "contribution", "baseline"},
	Safety:      host.Direct, table: rowsOfModel(bothForms, treeContributions), key: "key",
}, {
	Name: "tree_dependence", Args: []string{"model", "source", "feature"}, Optional: []string{"class"},
	Description: "The mean probability or number when every row is given each value of the feature.",
	Example:     "SELECT * FROM tree_dependence('passing', 'grades', 'attendance')",
	Columns:     []string{"value", "support", "prediction"},
	Safety:      host.Direct, table: rowsOfModel(compact, treeDependence),
}, {
	Name: "tree_sql", Args: []string{"model"}, Optional: []string{"options"},
	Description: "The model as plain SQL for SQLite, PostgreSQL, DuckDB or Spark.",
	Example:     `SELECT tree_sql('passing', '{"dialect": "postgres"}')`,
	Safety:      host.Harmless, scalar: ofModel(full, treeSQL),
}, {
	Name: "tree_features", Args: []string{"model", "source"},
	Description: "A SELECT of the source's rows, with the features that the model takes from related tables.",
	Example:     `SELECT tree_features('passing', 'grades')`,
	Safety:      host.Direct, scalar: ofModel(compact, treeFeatures),
}, {
	Name: "tree_onnx", Args: []string{"model"},
	Description: "The model in the ONNX format, as a BLOB, to score in Java, C#, C++ or a browser.",
	Example:     "SELECT typeof(tree_onnx('passing')) AS type",
	Safety:      host.Harmless, scalar: ofModel(full, treeONNX),
}, {
	Name: "tree_json", Args: []string{"model"},
	Description: "The whole model as readable JSON.",
	Example:     "SELECT tree_json('passing') -> '$.nodes[0][1]'",
	Safety:      host.Harmless, scalar: ofModel(full, treeJSON),
}}}, {"Judge", []Entry{{
	Name: "tree_evaluate", Args: []string{"model", "source"},
	Description: "How well the model predicts the source's labels, as JSON.",
	Example:     "SELECT tree_evaluate('passing', 'grades') ->> 'accuracy' AS accuracy",
	Safety:      host.Direct, scalar: ofModel(compact, treeEvaluate),
}, {
	Name: "tree_confusion", Args: []string{"model", "source"},
	Description: "How many rows of each class are predicted as each class.",
	Example:     "SELECT * FROM tree_confusion('passing', 'grades')",
	Columns:     []string{"actual", "predicted", "count"},
	Safety:      host.Direct, table: rowsOfModel(compact, treeConfusion),
}, {
	Name: "tree_permutation", Args: []string{"model", "source"}, Optional: []string{"options"},
	Description: "How much worse the score, or another metric, gets when each feature's column is shuffled.",
	Example:     "SELECT feature, round(importance, 2) AS importance FROM tree_permutation('passing', 'grades')",
	Columns:     []string{"feature", "importance", "stddev"},
	Safety:      host.Direct, table: rowsOfModel(compact, treePermutation),
}, {
	Name: "tree_drift", Args: []string{"model", "source"},
	Description: "How far each column that the model tests has moved from its training rows, the most changed first.",
	Example:     "SELECT feature, round(drift, 2) AS drift, unseen FROM tree_drift('passing', 'SELECT upper(attendance) AS attendance FROM grades')",
	Columns:     []string{"feature", "drift", "nulls_then", "nulls_now", "unseen", "note"},
	Safety:      host.Direct, table: rowsOfModel(compact, treeDrift),
}, {
	Name: "tree_cv", Args: []string{"source", "label"}, Optional: []string{"options"},
	Description: "The score on rows that training did not see, over folds, as JSON.",
	Example:     `SELECT tree_cv('grades', 'label', '{"folds": 3}') ->> 'mean' AS mean`,
	Safety:      host.Direct, scalar: plain(treeCV),
}, {
	Name: "tree_cv_predict", Args: []string{"source", "label"}, Optional: []string{"options"},
	Description: "Each row's answer from the model that did not see it, over the folds of tree_cv.",
	Example:     `SELECT * FROM tree_cv_predict('grades', 'label', '{"folds": 3}') LIMIT 3`,
	Columns:     []string{"key", "fold", "actual", "prediction", "probability"},
	Safety:      host.Direct, table: treeCVPredict, key: "key",
}, {
	Name: "tree_thresholds", Args: []string{"model", "source"}, Optional: []string{"class"},
	Description: "What is caught and missed when rows are flagged at or above each probability.",
	Example:     "SELECT threshold, tp, fp, fn, tn, recall FROM tree_thresholds('passing', 'grades')",
	Columns:     []string{"threshold", "tp", "fp", "fn", "tn", "precision", "recall", "fpr", "lift"},
	Safety:      host.Direct, table: rowsOfModel(compact, treeThresholds),
}, {
	Name: "tree_report", Args: []string{"model", "source"}, Optional: []string{"options"},
	Description: "One HTML page to hand over: how good the model is, how it decides, and where to cut off.",
	Example:     "SELECT substr(tree_report('passing', 'grades'), 1, 15) AS start",
	Safety:      host.Direct, scalar: plain(treeReport),
}, {
	Name: "roc_auc", Args: []string{"actual", "score"}, Optional: []string{"weight"},
	Description: "The chance that a true row has a higher score than a false one; a tie counts half.",
	Example:     "SELECT roc_auc(label = 'pass', homework = 'good') AS auc FROM grades",
	Safety:      host.Pure, window: ofScores(newAUCCounter),
}, {
	Name: "average_precision", Args: []string{"actual", "score"}, Optional: []string{"weight"},
	Description: "The mean, over the true rows, of the share of true rows among those that score as high or higher.",
	Example:     "SELECT average_precision(label = 'pass', homework = 'good') AS precision FROM grades",
	Safety:      host.Pure, window: ofScores(newPrecisionCounter),
}, {
	Name: "log_loss", Args: []string{"actual", "probability"}, Optional: []string{"weight"},
	Description: "The mean surprise at the truth, in nats; lower is better.",
	Example:     "SELECT log_loss(label = 'pass', 0.7) AS guessing FROM grades",
	Safety:      host.Pure, window: ofScores(newLossCounter),
}}}}

package functions

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/render"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/internal/host"
)

// Catalogue is every SQL function.
var Catalogue = []Family{{"Measure", []Entry{{
	Signature:   "entropy(label [, weight])",
	Description: "How unpredictable the label is, in bits.",
	Example:     "SELECT entropy(label) FROM grades",
	Safety:      host.Pure, window: ofLabels((*info.Tally).Entropy),
}, {
	Signature:   "conditional_entropy(label, feature [, weight])",
	Description: "The label's entropy that is left once the feature is known.",
	Example:     "SELECT conditional_entropy(label, exam) FROM grades",
	Safety:      host.Pure, window: ofPairs((*info.Contingency).ConditionalEntropy),
}, {
	Signature:   "info_gain(label, feature [, weight])",
	Description: "How many bits the feature tells about the label; each distinct value is a branch.",
	Example:     "SELECT info_gain(label, attendance) FROM grades",
	Safety:      host.Pure, window: ofPairs((*info.Contingency).InfoGain),
}, {
	Signature:   "mutual_information(label, feature [, weight])",
	Description: "Another name for info_gain.",
	Example:     "SELECT mutual_information(exam, homework) FROM grades",
	Safety:      host.Pure, window: ofPairs((*info.Contingency).InfoGain),
}, {
	Signature:   "gain_ratio(label, feature [, weight])",
	Description: "The gain divided by the feature's own entropy; 0 for a constant feature.",
	Example:     "SELECT gain_ratio(label, exam) FROM grades",
	Safety:      host.Pure, window: ofPairs((*info.Contingency).GainRatio),
}, {
	Signature:   "gini(label [, weight])",
	Description: "The chance that two rows drawn at random differ in their label.",
	Example:     "SELECT gini(label) FROM grades",
	Safety:      host.Pure, window: ofLabels((*info.Tally).Gini),
}, {
	Signature:   "best_threshold(label, number [, weight])",
	Description: "The t for which number <= t tells most about the label; NULL if there is no cut.",
	Example:     "SELECT best_threshold(column1, column2) FROM (VALUES ('fail', 40), ('fail', 55), ('pass', 65))",
	Safety:      host.Pure, window: bestThreshold,
}, {
	Signature:   "self_information(p [, base])",
	Description: "The surprise of an event with probability p: −log p, in base 2 unless given.",
	Example:     "SELECT self_information(0.25)",
	Safety:      host.Pure, scalar: plain(selfInformation),
}, {
	Signature:   "binary_entropy(p)",
	Description: "The entropy of a coin that shows heads with probability p.",
	Example:     "SELECT binary_entropy(0.3)",
	Safety:      host.Pure, scalar: plain(binaryEntropy),
}, {
	Signature:   "feature_gains(source, label [, options])",
	Description: "Every feature ranked by its gain; a number is judged at its best threshold.",
	Example:     "SELECT feature, kind, gain FROM feature_gains('grades', 'label')",
	Columns:     "feature, kind, gain, gain_ratio, threshold, distinct_values, nulls",
	Safety:      host.Direct, table: featureGains,
}}}, {"Train", []Entry{{
	Signature:   "tree_train(name, source, label [, options])",
	Description: "Trains on the source's other columns, stores the model as name, and returns its summary.",
	Example:     `SELECT tree_train('by_work', 'grades', 'label', '{"exclude": ["attendance"]}') ->> 'leaves' AS leaves`,
	Safety:      host.Direct, scalar: plain(treeTrain),
}, {
	Signature:   "tree_fit(label, row [, options])",
	Description: "Trains on a group's rows and returns the model as a BLOB, storing nothing.",
	Example:     "SELECT tree_text(tree_fit(label, tree_row('exam', exam))) FROM grades",
	Safety:      host.Direct, aggregate: treeFit,
}, {
	Signature:   "tree_save(name, model)",
	Description: "Checks a model, stores it as name, and returns its summary.",
	Example:     "SELECT tree_save('passing_may', 'passing') ->> 'version' AS version",
	Safety:      host.Direct, scalar: plain(treeSave),
}, {
	Signature:   "tree_init()",
	Description: "Creates or upgrades the table of models now, and returns its name.",
	Example:     "SELECT tree_init()",
	Safety:      host.Direct, scalar: plain(treeInit),
}, {
	Signature:   "tree_row(name, value, …)",
	Description: "A row without the cost of JSON, keeping exact floats and BLOBs. It is not for storing.",
	Example:     "SELECT tree_predict('passing', tree_row('attendance', 'high')) AS prediction",
	Safety:      host.Pure, scalar: treeRow,
}, {
	Signature:   "tree_version()",
	Description: "The version of sqlite-dtree.",
	Example:     "SELECT tree_version()",
	Safety:      host.Harmless, scalar: plain(treeVersion),
}}}, {"Predict", []Entry{{
	Signature:   "tree_predict(model, row)",
	Description: "The row's class, in the label's own type, or its number.",
	Example:     `SELECT tree_predict('passing', '{"attendance": "low"}') AS prediction`,
	Safety:      host.Harmless, scalar: ofRow(treePredict),
}, {
	Signature:   "tree_proba(model, row [, class])",
	Description: "Each class's share at the node that the row reaches, as JSON, or one class's share.",
	Example:     `SELECT tree_proba('passing', '{"attendance": "medium"}')`,
	Safety:      host.Harmless, scalar: ofRow(treeProba),
}, {
	Signature:   "tree_explain(model, row)",
	Description: "Why the row gets its answer, as JSON: the rule, and each test on its path.",
	Example:     `SELECT tree_explain('passing', '{"attendance": "low"}')`,
	Safety:      host.Harmless, scalar: ofRow(treeExplain),
}, {
	Signature:   "tree_score(model, source [, key [, class]])",
	Description: "A prediction for every row of the source, whose columns are matched by name.",
	Example:     "SELECT key, prediction, probability FROM tree_score('passing', 'grades') WHERE key BETWEEN 6 AND 8",
	Columns:     "key, prediction, confidence, probability, node, stopped_at",
	Safety:      host.Direct, table: rowsOfModel(treeScore), key: "key",
}}}, {"See", []Entry{{
	Signature:   "tree_info(model)",
	Description: "The model's summary, as JSON.",
	Example:     "SELECT tree_info('passing')",
	Safety:      host.Harmless, scalar: ofModel(treeInfo),
}, {
	Signature:   "tree_text(model [, options])",
	Description: "The tree as indented text, with counts.",
	Example:     "SELECT tree_text('passing')",
	Safety:      host.Harmless, scalar: drawing(render.Text),
}, {
	Signature:   "tree_svg(model [, options])",
	Description: "The tree as a finished picture.",
	Example:     `SELECT substr(tree_svg('passing', '{"max_depth": 3}'), 1, 4) AS start`,
	Safety:      host.Harmless, scalar: drawing(render.SVG),
}, {
	Signature:   "tree_dot(model [, options])",
	Description: "The same picture as Graphviz source.",
	Example:     "SELECT substr(tree_dot('passing'), 1, 7) AS start",
	Safety:      host.Harmless, scalar: drawing(render.DOT),
}, {
	Signature:   "tree_regions(model, x, y [, source])",
	Description: "An SVG of the regions that the tree cuts two features into, with the source's points.",
	Example:     "SELECT substr(tree_regions('passing', 'attendance', 'exam', 'grades'), 1, 4) AS start",
	Safety:      host.Direct, scalar: ofModel(treeRegions), harmlessWith: 3,
}, {
	Signature:   "tree_nodes(model)",
	Description: "A row for every node, in preorder.",
	Example:     "SELECT node, condition, feature, prediction, counts FROM tree_nodes('passing')",
	Columns:     "tree, node, parent, depth, condition, feature, threshold, is_leaf, prediction, support, confidence, impurity, gain, counts",
	Safety:      host.Harmless, table: rowsOfModel(treeNodes), key: "node",
}, {
	Signature:   "tree_rules(model)",
	Description: "A SQL condition for every leaf.",
	Example:     "SELECT * FROM tree_rules('passing')",
	Columns:     "node, rule, prediction, support, confidence",
	Safety:      host.Harmless, table: rowsOfModel(treeRules), key: "node",
}, {
	Signature:   "tree_dnf(model, class)",
	Description: "One SQL condition, an OR of ANDs, that is true for exactly the rows predicted as class.",
	Example:     "SELECT tree_dnf('passing', 'fail') AS failing",
	Safety:      host.Harmless, scalar: ofModel(treeDNF),
}, {
	Signature:   "tree_steps(model, source)",
	Description: "The worked calculation: every candidate feature at every inner node.",
	Example:     "SELECT node, feature, entropy, gain, chosen FROM tree_steps('passing', 'grades')",
	Columns:     "node, condition, support, entropy, feature, conditional_entropy, gain, chosen, branches",
	Safety:      host.Direct, table: rowsOfModel(treeSteps),
}, {
	Signature:   "tree_importance(model)",
	Description: "Each feature's share of the total gain, best first.",
	Example:     "SELECT * FROM tree_importance('passing')",
	Columns:     "feature, importance",
	Safety:      host.Harmless, table: rowsOfModel(treeImportance),
}, {
	Signature:   "tree_sql(model [, options])",
	Description: "The tree as one CASE expression for SQLite, PostgreSQL, DuckDB or Spark.",
	Example:     `SELECT tree_sql('passing', '{"dialect": "postgres"}')`,
	Safety:      host.Harmless, scalar: ofModel(treeSQL),
}, {
	Signature:   "tree_json(model)",
	Description: "The whole model as readable JSON.",
	Example:     "SELECT tree_json('passing') -> '$.nodes[0][1]'",
	Safety:      host.Harmless, scalar: ofModel(treeJSON),
}}}, {"Judge", []Entry{{
	Signature:   "tree_evaluate(model, source)",
	Description: "How well the model predicts the source's labels, as JSON.",
	Example:     "SELECT tree_evaluate('passing', 'grades') ->> 'accuracy' AS accuracy",
	Safety:      host.Direct, scalar: ofModel(treeEvaluate),
}, {
	Signature:   "tree_confusion(model, source)",
	Description: "How many rows of each class are predicted as each class.",
	Example:     "SELECT * FROM tree_confusion('passing', 'grades')",
	Columns:     "actual, predicted, count",
	Safety:      host.Direct, table: rowsOfModel(treeConfusion),
}, {
	Signature:   "tree_permutation(model, source)",
	Description: "The score that is lost when each feature's column is shuffled.",
	Example:     "SELECT feature, round(importance, 2) AS importance FROM tree_permutation('passing', 'grades')",
	Columns:     "feature, importance, stddev",
	Safety:      host.Direct, table: rowsOfModel(treePermutation),
}, {
	Signature:   "tree_cv(source, label [, options])",
	Description: "The score on rows that training did not see, over stratified folds, as JSON.",
	Example:     `SELECT tree_cv('grades', 'label', '{"folds": 3}') ->> 'mean' AS mean`,
	Safety:      host.Direct, scalar: plain(treeCV),
}}}}

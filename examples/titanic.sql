-- A whole analysis of Kaggle's Titanic training file, which you download yourself.
-- Run: go run ./cmd/sqlrun --import train.csv:titanic --file examples/titanic.sql

-- What predicts survival? Cabin looks good only because it has 147 values.
SELECT feature, round(gain, 3) AS gain, distinct_values, nulls FROM feature_gains('titanic', 'Survived');

-- How well does a tree do on passengers that it has not seen?
SELECT round(tree_cv('titanic', 'Survived') ->> 'mean', 3) AS default_tree,
       round(tree_cv('titanic', 'Survived', '{"algorithm": "id3"}') ->> 'mean', 3) AS plain_id3;

-- Train, and read the tree.
SELECT tree_train('survival', 'titanic', 'Survived') ->> 'leaves' AS leaves;
SELECT tree_text('survival');
SELECT rule, prediction, support, round(confidence, 2) AS confidence FROM tree_rules('survival');
SELECT * FROM tree_confusion('survival', 'titanic');

-- Why this answer?
SELECT tree_explain('survival', '{"Sex": "male", "Age": 8, "SibSp": 1, "Parch": 1, "Pclass": 2, "Fare": 26}');

-- Who survived against the longest odds?
SELECT Name, round(probability, 2) AS probability
FROM tree_score('survival', 'titanic', 'PassengerId') JOIN titanic ON PassengerId = key
WHERE Survived ORDER BY probability, Name LIMIT 3;

-- Who passes the course? Measure, train, look, predict.
-- Run: go run ./cmd/sqlrun --file examples/grades.sql

CREATE TABLE grades (exam TEXT, homework TEXT, attendance TEXT, label TEXT);
INSERT INTO grades VALUES
    ('excellent', 'excellent', 'high', 'pass'),
    ('excellent', 'good',      'high', 'pass'),
    ('good',      'excellent', 'high', 'pass'),
    ('good',      'good',      'high', 'pass'),
    ('fair',      'good',      'high', 'pass'),
    ('fair',      'fair',      'high', 'pass'),
    ('fair',      'poor',      'low',  'fail'),
    ('fair',      'poor',      'high', 'pass'),
    ('poor',      'fair',      'low',  'fail'),
    ('poor',      'poor',      'low',  'fail');

-- How many bits does each column tell about the label?
SELECT feature, round(gain, 3) AS gain FROM feature_gains('grades', 'label');

-- Train a tree, store it as 'passing', and draw it.
SELECT tree_train('passing', 'grades', 'label') ->> 'leaves' AS leaves;
SELECT tree_text('passing');

-- A new student.
SELECT tree_predict('passing', '{"exam": "good", "attendance": "low"}') AS prediction;

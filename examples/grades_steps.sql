-- The grades tree worked by hand, as a textbook does it.
-- Run: go run ./cmd/sqlrun --file examples/grades.sql --file examples/grades_steps.sql

-- 1. Seven pass and three fail: H = −0.7·log₂0.7 − 0.3·log₂0.3.
SELECT round(entropy(label), 3) AS entropy, round(binary_entropy(0.7), 3) AS by_formula FROM grades;

-- 2. What is left within each value of one feature.
SELECT exam, count(*) AS students, round(entropy(label), 3) AS entropy FROM grades GROUP BY exam;

-- 3. Their weighted mean is the conditional entropy, and the rest is the gain.
SELECT round(conditional_entropy(label, exam), 3) AS conditional, round(info_gain(label, exam), 3) AS gain FROM grades;

-- 4. The same for every feature at every node. The highest gain is chosen.
SELECT node, feature, round(entropy, 3) AS entropy, round(conditional_entropy, 3) AS conditional, round(gain, 3) AS gain, chosen
FROM tree_steps('passing', 'grades');

-- 5. Without attendance, the tree needs a second question.
SELECT tree_train('by_work', 'grades', 'label', '{"exclude": ["attendance"]}') ->> 'leaves' AS leaves;
SELECT node, condition, support, feature, round(gain, 3) AS gain, chosen FROM tree_steps('by_work', 'grades');
SELECT tree_text('by_work');

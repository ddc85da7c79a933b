-- Will we wait for a table? The examples are those of Russell and Norvig,
-- Artificial Intelligence: A Modern Approach, with each estimated wait given
-- as a number of minutes inside the book's interval.
-- Run: go run ./cmd/sqlrun --file examples/restaurant.sql

CREATE TABLE restaurant (Alt, Bar, Fri, Hun, Pat, Price, Rain, Res, Type, Wait, WillWait);
INSERT INTO restaurant VALUES
    ('Yes', 'No',  'No',  'Yes', 'Some', '$$$', 'No',  'Yes', 'French',   5, 'Yes'),
    ('Yes', 'No',  'No',  'Yes', 'Full', '$',   'No',  'No',  'Thai',    45, 'No'),
    ('No',  'Yes', 'No',  'No',  'Some', '$',   'No',  'No',  'Burger',   5, 'Yes'),
    ('Yes', 'No',  'Yes', 'Yes', 'Full', '$',   'No',  'No',  'Thai',    20, 'Yes'),
    ('Yes', 'No',  'Yes', 'No',  'Full', '$$$', 'No',  'Yes', 'French',  75, 'No'),
    ('No',  'Yes', 'No',  'Yes', 'Some', '$$',  'Yes', 'Yes', 'Italian',  5, 'Yes'),
    ('No',  'Yes', 'No',  'No',  'None', '$',   'Yes', 'No',  'Burger',   5, 'No'),
    ('No',  'No',  'No',  'Yes', 'Some', '$$',  'Yes', 'Yes', 'Thai',     5, 'Yes'),
    ('No',  'Yes', 'Yes', 'No',  'Full', '$',   'Yes', 'No',  'Burger',  75, 'No'),
    ('Yes', 'Yes', 'Yes', 'Yes', 'Full', '$$$', 'No',  'Yes', 'Italian', 20, 'No'),
    ('No',  'No',  'No',  'No',  'None', '$',   'No',  'No',  'Thai',     5, 'No'),
    ('Yes', 'Yes', 'Yes', 'Yes', 'Full', '$',   'No',  'No',  'Burger',  45, 'Yes');

-- "cuts" tests the wait as the book's four intervals.
SELECT tree_train('wait', 'restaurant', 'WillWait', '{"cuts": {"Wait": [10, 30, 60]}}') ->> 'leaves' AS leaves;
SELECT tree_text('wait');

-- The wait was a candidate at the root, and lost to Pat.
SELECT branch.value ->> 'condition' AS interval, branch.value ->> 'support' AS examples, round(branch.value ->> 'entropy', 3) AS entropy
FROM tree_steps('wait', 'restaurant') AS step, json_each(step.branches) AS branch
WHERE step.node = 0 AND step.feature = 'Wait';

-- The rules for Yes.
SELECT rule, support FROM tree_rules('wait') WHERE prediction = 'Yes';

-- No hungry guest was seen at a full French restaurant, so this row stops early.
SELECT tree_explain('wait', '{"Pat": "Full", "Hun": "Yes", "Type": "French", "Fri": "No"}');

-- ID3 is greedy. The search finds a tree that fits with fewer leaves, and proves that none has fewer still.
SELECT tree_train('smallest', 'restaurant', 'WillWait', '{"algorithm": "optimal", "cuts": {"Wait": [10, 30, 60]}}') ->> 'proven' AS proven;
SELECT name, leaves, training_score FROM models;
SELECT tree_text('smallest');

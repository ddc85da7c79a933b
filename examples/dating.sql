-- The order of the questions decides the size of the tree.
-- Fair (白), rich (富), pretty (美): go (去), hesitate (犹豫) or stay home (不去)?
-- Run: go run ./cmd/sqlrun --file examples/dating.sql

CREATE TABLE dating (白, 富, 美, 行动);
INSERT INTO dating VALUES
    ('是', '是', '是', '去'),   ('是', '是', '否', '去'),
    ('是', '否', '是', '犹豫'), ('是', '否', '否', '犹豫'),
    ('否', '是', '是', '去'),   ('否', '是', '否', '去'),
    ('否', '否', '是', '犹豫'), ('否', '否', '否', '不去');

-- Asking 白 first takes five leaves, and asking 富 first takes four.
SELECT tree_train('fair_first', 'dating', '行动', '{"order": ["白", "富", "美"]}') ->> 'leaves' AS fair_first,
       tree_train('rich_first', 'dating', '行动', '{"order": ["富", "白", "美"]}') ->> 'leaves' AS rich_first;
SELECT tree_text('fair_first');
SELECT tree_text('rich_first');

-- ID3 finds the better order by itself, because 富 gains most.
SELECT feature, round(gain, 3) AS gain FROM feature_gains('dating', '行动');

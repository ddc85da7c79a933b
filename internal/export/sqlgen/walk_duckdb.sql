{{- /* Each join takes every tree one step further. Very deep trees need more joins than DuckDB can plan, and take a slower recursion. */ -}}
{{- define "next"}}CASE WHEN n < 0 THEN n WHEN word = 0 THEN if(x[slot] > threshold, above, below)
    ELSE if((words[word + CAST(x[slot] AS INTEGER) // 63] >> (CAST(x[slot] AS INTEGER) % 63)) & 1 = 1, above, below) END{{end -}}
WITH RECURSIVE tree_steps AS MATERIALIZED (SELECT generate_subscripts(slots, 1) AS step, unnest(slots) AS slot, unnest(thresholds) AS threshold,
  unnest(sets) AS word, unnest(firsts) AS below, unnest(seconds) AS above FROM (SELECT
  CAST(string_split('{{.SlotOf}}', ',') AS INTEGER[]) AS slots,
  CAST(string_split('{{.Thresholds}}', ',') AS DOUBLE[]) AS thresholds,
  CAST(string_split('{{.Sets}}', ',') AS INTEGER[]) AS sets,
  CAST(string_split('{{.Firsts}}', ',') AS INTEGER[]) AS firsts,
  CAST(string_split('{{.Seconds}}', ',') AS INTEGER[]) AS seconds)),
tree_words AS MATERIALIZED (SELECT CAST(string_split('{{.Words}}', ',') AS BIGINT[]) AS words),
tree_answers AS (SELECT generate_subscripts(answers, 1) AS place, CAST(unnest(answers) AS DOUBLE) AS answer FROM (SELECT string_split('{{.Answers}}', ',') AS answers)),
tree_roots AS (SELECT
  CAST(unnest(string_split('{{.SumOf}}', ',')) AS INTEGER) AS part,
  CAST(unnest(string_split('{{.Roots}}', ',')) AS INTEGER) AS n,
  CAST(unnest(string_split('{{.Offsets}}', ',')) AS INTEGER) AS start),
tree_rows AS MATERIALIZED (SELECT row_number() OVER () AS tree_row, * FROM {{.Table}}),
tree_slots AS MATERIALIZED (SELECT tree_row, [{{join .Slots ",\n  "}}] AS x
FROM (SELECT tree_row, [{{join .Values ",\n  "}}] AS tree_values FROM tree_rows)),
{{- if gt .Depth 40}}
tree_walk AS (SELECT tree_row, part, start, n FROM tree_slots, tree_roots
  UNION ALL SELECT tree_row, part, start, {{template "next"}} FROM tree_walk JOIN tree_steps ON step = n JOIN tree_slots USING (tree_row), tree_words),
tree_parts AS (SELECT tree_row, part, sum(answer) AS total FROM (SELECT * FROM tree_walk WHERE n < 0)
{{- else}}
tree_parts AS (SELECT tree_row, part, sum(answer) AS total FROM
  {{- range .Depth}}
  (SELECT tree_row, x, part, start, {{template "next"}} AS n, words FROM
  {{- end}}
  (SELECT * FROM tree_slots, tree_roots, tree_words)
  {{- range .Depth}} LEFT JOIN tree_steps ON step = n){{end}}
{{- end}}
  JOIN tree_answers ON place = start - n GROUP BY tree_row, part)
SELECT tree_rows.* EXCLUDE (tree_row), {{.Result}} AS {{.Column}}
FROM tree_rows JOIN (SELECT tree_row, list(total ORDER BY part) AS tree_sums FROM tree_parts GROUP BY tree_row) USING (tree_row)
ORDER BY tree_row

{{- /* Each subquery takes every tree one step further. OFFSET 0 keeps the planner from merging them. */ -}}
WITH tree_model AS MATERIALIZED (SELECT
  CAST('{ {{- .SlotOf -}} }' AS INTEGER[]) AS slots,
  CAST('{ {{- .Thresholds -}} }' AS DOUBLE PRECISION[]) AS thresholds,
  CAST('{ {{- .Sets -}} }' AS INTEGER[]) AS sets,
  CAST('{ {{- .Words -}} }' AS BIGINT[]) AS words,
  CAST('{ {{- .Firsts -}} }' AS INTEGER[]) AS firsts,
  CAST('{ {{- .Seconds -}} }' AS INTEGER[]) AS seconds,
  CAST('{ {{- .SumOf -}} }' AS INTEGER[]) AS sums,
  CAST('{ {{- .Roots -}} }' AS INTEGER[]) AS roots,
  CAST('{ {{- .Offsets -}} }' AS INTEGER[]) AS offsets,
  CAST('{ {{- .Answers -}} }' AS DOUBLE PRECISION[]) AS answers)
SELECT *, (SELECT {{.Result}}
FROM (SELECT ARRAY(
  SELECT sum(answers[offsets[tree] - n]) FROM
  {{- range .Depth}}
  (SELECT tree, CASE WHEN n < 0 THEN n
    WHEN CASE WHEN sets[n] = 0 THEN x[slots[n]] > thresholds[n]
      ELSE (words[sets[n] + CAST(x[slots[n]] AS INTEGER) / 63] >> (CAST(x[slots[n]] AS INTEGER) % 63)) & 1 = 1 END
    THEN seconds[n] ELSE firsts[n] END AS n FROM
  {{- end}}
  (SELECT generate_subscripts(roots, 1) AS tree, unnest(roots) AS n) AS tree_walk
  {{- range .Depth}} OFFSET 0) AS tree_walk{{end}}
  GROUP BY sums[tree] ORDER BY sums[tree]) AS tree_sums
FROM tree_model, (SELECT ARRAY[{{join .Slots ",\n  "}}] AS x
FROM (SELECT ARRAY[{{join .Values ",\n  "}}] AS tree_values OFFSET 0) AS tree_row OFFSET 0) AS tree_row OFFSET 0) AS tree_row) AS {{.Column}}
FROM {{.Table}}

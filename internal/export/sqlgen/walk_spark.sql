{{- /* Spark interprets what is inside a lambda, and so has nothing to compile. transform(array(x), name -> …)[0] gives x a name.
       Joins, as for DuckDB, are no faster here, and would shuffle the table. */ -}}
{{- define "wholes"}}CAST(split('{{.}}', ',') AS ARRAY<INT>){{end -}}
{{- define "doubles"}}CAST(split('{{.}}', ',') AS ARRAY<DOUBLE>){{end -}}
{{- define "x"}}element_at(tree_x, element_at({{template "wholes" .SlotOf}}, tree_n)){{end -}}
{{- define "set"}}element_at({{template "wholes" .Sets}}, tree_n){{end -}}
SELECT *, transform(array(transform(array(transform(array(array({{join .Values ",\n  "}})), tree_values -> array({{join .Slots ",\n  "}}))[0]), tree_x ->
transform(array({{range $i, $sum := .Sums}}{{if $i}}, {{end}}sequence({{.First}}, {{.Last}}){{end}}), tree_trees ->
aggregate(tree_trees, 0e0, (tree_total, tree_tree) -> tree_total + element_at({{template "doubles" .Answers}},
  element_at({{template "wholes" .Offsets}}, tree_tree) -
  aggregate(element_at(array({{range $depth := .Depth}}array_repeat(0, {{$depth}} + 1), {{end}}array(0)), element_at({{template "wholes" .Depths}}, tree_tree)),
    element_at({{template "wholes" .Roots}}, tree_tree),
    (tree_n, tree_unused) -> if(tree_n < 0, tree_n, element_at(if(
      if({{template "set" .}} = 0,
        {{template "x" .}} > element_at({{template "doubles" .Thresholds}}, tree_n),
        bit_get(element_at(CAST(split('{{.Words}}', ',') AS ARRAY<BIGINT>), {{template "set" .}} + CAST({{template "x" .}} / 63 AS INT)), CAST({{template "x" .}} AS INT) % 63) = 1),
      {{template "wholes" .Seconds}},
      {{template "wholes" .Firsts}}), tree_n)))))))[0]),
tree_sums -> {{.Result}})[0] AS {{.Column}}
FROM {{.Table}}

package sqlext_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// An engine runs a script, and prints each row of each query as a line of cells.
type engine struct {
	quote, text, double, float, textType string // text is a format for UTF-8 in hexadecimal
	start                                func(t *testing.T) []string
}

var engines = map[string]engine{
	"postgres": {`"`, "convert_from(decode('%x', 'hex'), 'UTF8')", "DOUBLE PRECISION", "REAL", "TEXT", func(t *testing.T) []string {
		return testenv.StartPostgres(t, nil).Psql
	}},
	"duckdb": {`"`, "decode(unhex('%x'))", "DOUBLE", "FLOAT", "TEXT", func(t *testing.T) []string {
		return []string{testenv.Tool(t, "duckdb"), "-init", os.DevNull, "-bail", "-list", "-noheader"}
	}},
	"spark": {"`", "CAST(X'%x' AS STRING)", "DOUBLE", "FLOAT", "STRING", func(t *testing.T) []string {
		return []string{testenv.SparkPython(t), "testdata/spark.py"}
	}},
}

// A typed column's values; the last two are left out of training.
type typedColumn struct {
	name, kind string
	values     []any
}

var typedColumns = []typedColumn{
	{"Size", "double", []any{0.1, 0.2, 1e-7, -3.5, 1e300, nil, 7.0, 0.15000000000000002, 3.6}},
	{"select", "BIGINT", []any{1, 2, 5, -999, int64(1) << 40, nil, 3}},
	{"a \"b\" `c`", "text", []any{"it's", `back\slash`, "a", "A", "", "红", "line\nbreak", "${x}", "%_", nil, "NA", "new", "a "}},
	{"is new?", "BOOLEAN", []any{true, false, true, nil}},
	{"said", "word", []any{"true", "false", "true", nil}},
	{"日", "DATE", []any{"2024-01-01", "2024-01-02", "2024-03-01", nil, "2024-01-31", "2024-02-01"}},
	{"at", "TIMESTAMP", []any{"2024-01-01 10:00:00", "2024-01-01 10:00:02", "2024-06-01 00:00:00.5", "2024-01-01 10:00:01.0004", nil}},
	{"instant", "zoned", []any{"2024-11-03 05:30:00Z", "2024-11-03 06:30:00Z", "2024-11-03 08:00:00Z", nil, "2024-11-03 05:59:00Z", "2024-11-03 06:10:00Z"}},
	{"day as text", "text", []any{"2024-01-01", "2024-01-03", "2024-03-01", "", "NA", nil, "2024-01-02", "2024-02-20"}},
	{"time as text", "text", []any{"2024-01-01 10:00", "2024-01-01T12:00:00Z", "2024-01-01 12:00:00-02:00", "2024-01-02", "", "2024-01-01 11:30:00", "2024-01-01T12:00:00+03:00"}},
	{"short", "FLOAT4", []any{2.4, 2.5, -99.9, 0.1, 0.3, 2.45, 0.2}},
	{"code", "FLOAT4", []any{0.1, 0.7, -99.9, 0.2, nil}},
	{"flag", "double", []any{0, 1, 0.5, int64(3_000_000_000)}},
	{"spelled", "text", []any{"1", "2", "10", "", "NA", " 4.5", "-999", nil, "3", "20"}},
	{"title", "text", []any{"a Cat", "CATS, dogs", "it's a DOG", "Éa b", "éa b", "黑猫", "100% _", "NA", "", nil, "conCATenate", "ÉA 😀"}},
	{"码", "text", codes(30, func(i int) any { return fmt.Sprint("it's", i) })},
	{"number", "BIGINT", codes(60, func(i int) any { return 3 * i })},
	{"created_at", "BIGINT", []any{1_700_000_000, 1_700_050_000, 1_711_843_199, 1_711_843_200, nil, -999, 1_700_025_000, 1_720_000_000}},
	{"ms time", "double", []any{1.7e12, 1_700_000_000_500.0, 1_711_843_199_999.0, nil, 1_700_000_000_250.0, 1.72e12}},
	{"excel date", "double", []any{45000.0, 45000.3333333, 45001.75, 45351.0, nil, 45000.3333333333, 45100.5}},
	{"date", "BIGINT", []any{20231231, 20240101, 20240229, 20240301, nil, 20240130, 20250704}},
	{"month", "text", []any{"2023-12", "2024-01", "2024-03", "", "n/a", nil, "2024-02", "2025-01"}},
	{"clock", "text", []any{"9:05", "09:05:30", "16:22", "23:59:59", "", nil, "09:05:15", "12:43:30.5"}},
	{"local", "text", []any{"2024-06-07T23:30:00-05:00", "2024-06-08 00:30+02:00", "2024-06-08T12:00:00Z", "2024-06-09", "", nil, "2024-06-07T23:30:00+09:00", "2024-06-10T00:00:00+01:00"}},
	{"far", "text", []any{"1600-01-01", "1600-01-02", "1600-01-03", "2300-01-01", "2300-01-02", "2300-01-03", "9999-12-31", nil}},
	{"member", "text", []any{"TRUE", "FALSE", nil, "1", "false"}},
	{"zip", "text", []any{"02134", "02139", "60601", "2134", "2139"}},
	{"store", "BIGINT", codes(12, func(i int) any { return i + 1 })},
	{"deep", "BIGINT", nil},
}

// codes is a NULL, and enough values for statistics.
func codes(count int, code func(int) any) []any {
	values := []any{nil}
	for i := range count {
		values = append(values, code(i))
	}
	return values
}

func (e engine) literal(kind string, v any) string {
	if isSpark := e.quote == "`"; kind == "zoned" || kind == "TIMESTAMP" && isSpark {
		kind = map[string]string{"zoned false": "TIMESTAMPTZ", "zoned true": "TIMESTAMP", "TIMESTAMP true": "TIMESTAMP_NTZ"}[fmt.Sprint(kind, " ", isSpark)]
	}
	kind = strings.NewReplacer("double", e.double, "sum", e.double, "text", e.textType, "word", "BOOLEAN", "FLOAT4", e.float).Replace(kind)
	if v == nil {
		return "CAST(NULL AS " + kind + ")"
	} else if kind == e.textType {
		return fmt.Sprintf(e.text, v)
	}
	return fmt.Sprintf("CAST('%v' AS %s)", v, kind)
}

func TestEnginesAnswerAsTreeScoreDoes(t *testing.T) {
	testenv.Full(t)
	testenv.Slow(t)
	const trainingRows, allRows = 300, 400
	db, random := open(t, ":memory:"), rand.New(rand.NewPCG(0, 0))
	names, rows := []string{"id"}, make([][]any, allRows)
	for _, c := range typedColumns {
		names = append(names, sqltext.Quoted(c.name))
	}
	run(t, db, "CREATE TABLE t ("+strings.Join(names, ", ")+", y); CREATE VIEW training AS SELECT * FROM t WHERE id < 300")
	for id := range rows {
		for _, c := range typedColumns[:len(typedColumns)-1] {
			rows[id] = append(rows[id], c.values[random.IntN(len(c.values)-2*(1-id/trainingRows))])
		}
		rows[id] = append(rows[id], id)
		run(t, db, "INSERT INTO t VALUES (?"+strings.Repeat(", ?", len(names))+")", slices.Concat([]any{id}, rows[id], []any{[]string{"it's", `b\`, "丙"}[random.IntN(3)]})...)
	}
	run(t, db, `SELECT tree_train('multiway', 'training', 'y', '{"algorithm": "id3", "exclude": ["deep"], "missing": ["NA", "-999"]}'),
		tree_train('spelled', 'training', 'y', '{"algorithm": "id3", "features": ["spelled"], "merge": false, "missing": ["NA", "-999"]}'),
		tree_train('floats', 'training', 'y', '{"order": ["flag", "code", "short"], "merge": false, "categorical": ["code"], "missing": [-99.9]}'),
		tree_train('short', 'training', 'y', '{"algorithm": "id3", "features": ["short", "at"], "merge": false}'),
		tree_train('times', 'training', 'y', '{"algorithm": "id3", "features": ["instant", "day as text", "time as text"], "max_leaves": 30, "missing": ["NA"]}'),
		tree_train('binary', 'training', 'y', '{"algorithm": "id3", "split": "binary", "max_leaves": 50, "exclude": ["deep"]}'),
		tree_train('deep', 'SELECT deep, deep % 2 AS y FROM training', 'y', '{"algorithm": "id3"}'),
		tree_train('number', 'SELECT *, id / 7.0 AS z FROM training', 'z', '{"algorithm": "id3", "max_depth": 4, "exclude": ["deep", "y"]}'),
		tree_train('leaf', 'training', 'y', '{"max_depth": 0}'),
		tree_train('forest', 'training', 'y', '{"algorithm": "forest", "trees": 4, "max_depth": 3, "exclude": ["deep"]}'),
		tree_train('boost', 'training', 'y', '{"algorithm": "boost", "trees": 3, "min_leaf": 2, "class_weight": {"丙": 1.2}, "exclude": ["deep"], "missing": ["NA", "-999"]}'),
		tree_train('two', 'SELECT *, y = ' || quote('丙') || ' AS z FROM training', 'z', '{"algorithm": "boost", "trees": 60, "max_leaves": 3, "exclude": ["deep", "y"]}'),
		tree_train('parts', 'training', 'y', '{"algorithm": "id3", "derive": true, "features": ["日", "at", "instant", "day as text", "time as text"], "max_leaves": 25, "missing": ["NA"]}'),
		tree_train('hours', 'SELECT strftime(''%Y-%m-%d %H:%M'', id * 25000, ''unixepoch'') AS "time as text", id * 25000 % 86400 / 21600 AS z FROM training', 'z',
			'{"algorithm": "id3", "derive": true, "time": "time as text"}'),
		tree_train('days', 'SELECT 日, y FROM training WHERE 日 NOT NULL', 'y', '{"algorithm": "forest", "trees": 8, "max_depth": 2, "max_features": 1, "time": "日"}'),
		tree_train('words', 'SELECT title || iif(title IN (''NA'', ''''), '''', '' '' || id) AS title, title AS z FROM training', 'z', '{"algorithm": "id3", "text": ["title"], "missing": ["NA"]}'),
		tree_train('codes', 'SELECT 码, number, char(19992 + ifnull(number / 3 * 37 % 11 > 4, 0) + ifnull(substr(码, 5) % 2, 1)) AS z FROM training, json_each(''[1, 2, 3]'')', 'z',
			'{"algorithm": "boost", "trees": 3, "derive": true, "numeric": ["number"]}'),
		tree_train('numbers', 'SELECT deep % 290 * 3 AS number, deep % 290 * 37 % 11 > 4 AS z FROM training, json_each(''[1, 2, 3, 4, 5]'')', 'z', '{"algorithm": "boost", "trees": 3}'),
		tree_train('large', 'training', 'y', '{"algorithm": "boost", "trees": 40, "min_leaf": 2, "derive": true, "exclude": ["deep"], "missing": ["NA", "-999"]}'),
		tree_train('grove', 'training', 'y', '{"algorithm": "forest", "trees": 12, "split": "multiway", "derive": true, "exclude": ["deep"], "missing": ["NA", "-999"]}'),
		tree_train('tall', 'SELECT *, ''c'' || (id * id * id % 293) AS z FROM training', 'z', '{"algorithm": "cart", "prune": "none", "exclude": ["y"]}'),
		tree_train('deeper', 'SELECT deep, 0 a, 0 b, 0 c, 0 d, 0 e, 0 f, 0 g, deep % 2 + 0.5 AS y FROM training', 'y', '{"algorithm": "id3"}'),
		tree_train('notations', 'training', 'y', '{"algorithm": "id3", "features": ["created_at", "ms time", "excel date", "date", "month", "clock", "local"], "max_leaves": 16, "missing": ["NA", -999]}'),
		tree_train('calendar', 'training', 'y', '{"algorithm": "forest", "trees": 5, "max_depth": 2, "max_features": 1, "features": ["created_at", "excel date", "date", "month", "local"], "missing": ["NA", -999]}'),
		tree_train('wall', 'SELECT local, unixepoch(substr(local, 1, 10)) / 86400 % 7 AS z FROM training WHERE length(local) > 2', 'z', '{"algorithm": "id3", "derive": true}'),
		tree_train('far', 'SELECT far, abs(unixepoch(far) / 86400 % 2) AS z FROM training', 'z', '{"algorithm": "forest", "trees": 80, "derive": false}'),
		tree_train('loose', 'training', 'y', '{"algorithm": "id3", "features": ["member", "zip"], "merge": false}'),
		tree_train('stores', 'SELECT store, iif(id % 2, 码, ''rare'' || id) AS 码, store % 2 + id % 2 * 2 AS z FROM training', 'z'),
		tree_train('daily', 'SELECT date(''2023-11-01'', (id / 3) || '' days'') AS 日, id % 3 + 1 AS store, (id % 3 + 1) * (90.5 + id / 9 + id / 3 % 7 * 5) AS z FROM training', 'z', '{"time": "日", "series": ["store"]}'),
		tree_train('monthly', 'SELECT strftime(''%Y-%m'', ''2012-01-01'', (id / 2) || '' months'') AS month, ''it'' || char(39) || ''s'' || (id % 2) AS 码, flag, id / 9 + id / 2 % 12 * 5 - 90.5 + 40 * (flag > 0) AS z FROM training', 'z',
			'{"time": "month", "series": ["码"], "missing": ["n/a"], "trees": 300}'),
		tree_train('card', 'SELECT *, y = ' || quote('丙') || ' AS z FROM training', 'z', '{"algorithm": "scorecard", "exclude": ["deep", "y"], "missing": ["NA", "-999"]}'),
		tree_train('count', 'SELECT *, id % 7 AS z FROM training', 'z', '{"algorithm": "boost", "trees": 3, "loss": "poisson", "exclude": ["deep", "y"]}')`)
	for model, derived := range map[string]string{"hours": "time(", "days": "month(", "words": "contains", "codes": "share(码", "numbers": "share(number", "wall": "weekday("} {
		if !get[bool](t, db, "SELECT ifnull(tree_info(?1) ->> 'derived' LIKE ?2 AND tree_info(?1) ->> 'leaves' > 2, 0)", model, "%"+derived+"%") {
			t.Fatalf("the model %s has no feature like %s", model, derived)
		}
	}
	checks := []struct{ model, options, column, kind string }{
		{"multiway", "", "prediction", "text"}, {"multiway", `, "output": "node"`, "node", "BIGINT"},
		{"spelled", `, "output": "node"`, "node", "BIGINT"}, {"times", `, "output": "node"`, "node", "BIGINT"},
		{"floats", `, "output": "node"`, "node", "BIGINT"}, {"short", `, "output": "node"`, "node", "BIGINT"},
		{"binary", `, "output": "node"`, "node", "BIGINT"}, {"deep", "", "prediction", "BIGINT"}, {"leaf", "", "prediction", "text"},
		{"binary", `, "output": "probability", "class": "丙"`, "probability", "double"}, {"number", "", "prediction", "double"},
		{"forest", `, "from": "t"`, "prediction", "text"}, {"forest", `, "output": "probability", "class": "丙"`, "probability", "sum"},
		{"boost", `, "from": "t"`, "prediction", "text"}, {"boost", `, "output": "probability", "class": "丙"`, "probability", "sum"},
		{"two", "", "prediction", "BIGINT"}, {"count", "", "prediction", "sum"},
		{"parts", `, "output": "node"`, "node", "BIGINT"}, {"hours", `, "output": "node"`, "node", "BIGINT"},
		{"days", `, "output": "probability", "class": "丙"`, "probability", "sum"}, {"words", `, "output": "node"`, "node", "BIGINT"},
		{"codes", `, "output": "probability", "class": "丙"`, "probability", "sum"}, {"codes", `, "from": "t"`, "prediction", "text"},
		{"numbers", "", "prediction", "BIGINT"},
		{"notations", `, "output": "node"`, "node", "BIGINT"}, {"calendar", `, "output": "probability", "class": "丙"`, "probability", "sum"},
		{"wall", `, "output": "node"`, "node", "BIGINT"}, {"loose", `, "output": "node"`, "node", "BIGINT"}, {"stores", `, "output": "node"`, "node", "BIGINT"},
		{"far", `, "from": "t", "output": "probability"`, "probability", "sum"},
		{"card", "", "prediction", "BIGINT"}, {"card", `, "from": "t", "output": "probability"`, "probability", "sum"},
		{"daily", "", "prediction", "sum"}, {"monthly", `, "from": "t"`, "prediction", "sum"},
		// These are so large that their trees are written as tables.
		{"large", `, "from": "t"`, "prediction", "text"}, {"large", `, "from": "t", "output": "probability", "class": "丙"`, "probability", "sum"},
		{"grove", `, "from": "t", "output": "probability", "class": "丙"`, "probability", "sum"},
		{"tall", `, "from": "t"`, "prediction", "text"}, {"tall", `, "from": "t", "output": "node"`, "node", "BIGINT"}, {"deeper", `, "from": "t"`, "prediction", "double"},
	}

	for dialect, e := range engines {
		t.Run(dialect, func(t *testing.T) {
			program := e.start(t)
			header, table := []string{"id"}, make([]string, allRows)
			for id := range table {
				table[id] = fmt.Sprint("(", id)
				for i, c := range typedColumns {
					table[id] += ", " + e.literal(c.kind, rows[id][i])
				}
			}
			for _, c := range typedColumns {
				header = append(header, e.quote+strings.ReplaceAll(c.name, e.quote, e.quote+e.quote)+e.quote)
			}
			var queries []string
			for i, c := range checks {
				var want []any
				check(t, db.Select(&want, "SELECT "+c.column+" FROM tree_score(?, 't', NULL, ?)", c.model, map[bool]any{true: "丙"}[strings.Contains(c.options, "丙")]))
				for id := range table {
					table[id] += ", " + e.literal(c.kind, want[id])
				}
				expression := get[string](t, db, "SELECT tree_sql(?, ?)", c.model, `{"dialect": "`+dialect+`"`+c.options+"}")
				query, isNear := "SELECT count(*) FROM t WHERE (%s) = want%d", "abs(coalesce(answer, -12345) - coalesce(wanted, -12345)) < 1e-9"
				switch hasFrom := strings.Contains(c.options, "from"); {
				case hasFrom && c.kind == "sum":
					query = "SELECT count(*) FROM (SELECT " + c.column + " AS answer, want%[2]d AS wanted FROM (%[1]s) AS scored) AS pairs WHERE " + isNear
				case hasFrom:
					query = "SELECT count(*) FROM (%s) AS scored WHERE " + c.column + " = want%d"
				case c.kind == "sum":
					query = "SELECT count(*) FROM (SELECT %s AS answer, want%d AS wanted FROM t) AS pairs WHERE " + isNear
				}
				if isLarge := slices.Contains([]string{"far", "large", "grove", "tall", "deeper"}, c.model); isLarge && !strings.Contains(expression, "tree_sums") {
					t.Errorf("the model %s is not written as tables", c.model)
				}
				header, queries = append(header, fmt.Sprint("want", i)), append(queries, fmt.Sprintf(query, expression, i))
			}
			create := "SET TIME ZONE 'America/New_York';\nCREATE TEMPORARY VIEW t AS SELECT * FROM (VALUES " + strings.Join(table, "),\n") + ")) AS v (" + strings.Join(header, ", ") + ")"
			got := strings.Fields(testenv.Run(t, create+";\n"+strings.Join(queries, ";\n")+";\n", program...))
			if want := slices.Repeat([]string{fmt.Sprint(allRows)}, len(checks)); !slices.Equal(got, want) {
				t.Errorf("the rows that agree are %v; want %v", got, want)
			}
		})
	}
}

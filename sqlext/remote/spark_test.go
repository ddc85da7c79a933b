package remote_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/remote/spark"
)

// In the table NULL is NaN where it can be, and the colours ignore case.
var sparkQuery = strings.ReplaceAll(`SELECT id AS user_id, name, coalesce(a, double('NaN')) AS ~a "b"~, CAST(s AS SMALLINT) AS ~select~, c COLLATE UTF8_LCASE AS ~颜色~,
    CAST(d AS DATE) AS day, CAST(t || 'Z' AS TIMESTAMP) AS at, f = 1 AS flag, CAST(o AS DECIMAL(1)) AS other, CAST(h AS FLOAT) AS short, CAST(p AS DECIMAL(5, 2)) AS price,
    w, y, m AS amount, x AS parity FROM json.~%s~`, "~", "`")

func TestSpark(t *testing.T) {
	testenv.Full(t)
	url, kill := testenv.StartSpark(t, "spark.sql.session.timeZone=Asia/Tokyo", "spark.driver.maxResultSize=3m")
	c, folder := newClient(t), t.TempDir()
	rows := filepath.Join(folder, "rows.json")
	check(t, os.WriteFile(rows, []byte(c.rows()), 0o666))
	check(t, spark.Register("spark", url))
	c.testEngine("spark", fmt.Sprintf(sparkQuery, rows))

	c.run("a result past the driver's limit comes in slices", func(c client) {
		const query = "spark:SELECT id AS x, repeat('word ', CAST(id % 9 AS INT)) AS text, id % 9 > 3 AS y FROM range(300000)"
		c.tree(query, "y", `"fetch": "all"`, "")
		if got := c.get("SELECT count(DISTINCT key) || ' ' || count(*) FROM tree_score('m', ?, 'x')", query); got != "300000 300000" {
			c.Errorf("got these distinct rows, and rows: %s", got)
		}
	})
	c.run("and so do rows that are all alike", func(c client) {
		if got := c.get("SELECT tree_train('m', 'spark:SELECT 1 AS x, id % 2 AS y FROM range(900000)', 'y') ->> 'rows'"); got != "900000" {
			c.Errorf("trained on %s rows", got)
		}
	})
	c.testZone("spark", "SELECT at, hour(at) AS hour, CAST(at AS TIMESTAMP_NTZ) AS wall, CAST(CAST(at AS DATE) AS STRING) AS day FROM (SELECT timestamp_seconds(1704067200 + id * 3600) AS at FROM range(96))")
	c.run("cuts at quantiles, and alpha", func(c client) {
		const source = "spark:SELECT exp(hash(id) / 2e8) AS x, IF(hash(id) > 0, 10, 0) + hash(id, 1) / 2e9 AS y FROM range(5000)"
		c.tree(source, "y", `"fetch": "none", "algorithm": "cart", "max_depth": 2`, "")
		if got := c.get("SELECT abs(tree_evaluate('m', ?) ->> 'r2' - training_score) < 1e-9 AND training_score > 0.9 FROM models", source); got != "1" {
			c.Error("the model scores otherwise than its counts say")
		}
	})
	c.run("counts that drift", func(c client) {
		c.wantError(c.train(c.Context(), "spark:SELECT id % 9 AS x, id % 2 AS y FROM range(100000) WHERE rand() < 0.5", "y", `{"fetch": "none"}`), "changed while")
	})

	// Each task of this source marks its start with a file, and then sleeps on its executor's only core.
	slow := func() (source string, hasStarted func() bool) {
		marks := t.TempDir()
		source = fmt.Sprintf(`spark:SELECT id AS x, id AS y FROM range(0, 2, 1, 2) WHERE concat(
			reflect('org.apache.spark.util.Utils', 'createTempDir', '%s', string(id)), reflect('java.lang.Thread', 'sleep', 600000L + id)) <> ''`, marks)
		return source, func() bool { found, _ := os.ReadDir(marks); return len(found) == 2 }
	}
	c.run("an interruption ends the job", func(c client) {
		source, hasStarted := slow()
		c.wantError(c.testEnding(source, `{"fetch": "none"}`, hasStarted, func(cancel func()) { cancel() }), "")
		ctx, cancel := context.WithTimeout(c.Context(), time.Minute)
		defer cancel()
		check(c, c.train(ctx, "spark:SELECT id % 3 AS x, id % 2 AS y FROM range(10)", "y", "{}"))
	})
	c.run("a server that is killed", func(c client) {
		source, hasStarted := slow()
		c.wantError(c.testEnding(source, `{"fetch": "all"}`, hasStarted, func(func()) { kill() }), "connection to Spark")
	})
}

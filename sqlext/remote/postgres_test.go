package remote_test

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/remote/postgres"
)

// certificate is for 127.0.0.1, and is followed by its key.
func certificate(t *testing.T) []byte {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	check(t, err)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
}

// In the table NULL is NaN where it can be, and the colours ignore case.
const setUp = `
CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE SCHEMA shop;
CREATE TABLE shop."My Table" AS SELECT id AS user_id, name, coalesce(a, 'NaN') AS "a ""b""", s AS "select", c COLLATE anycase AS "颜色", d AS day, t AT TIME ZONE 'UTC' AS at,
    f = 1 AS flag, o AS other, h AS short, p AS price, w, y, m AS amount, x AS parity
FROM unnest(string_to_array($rows$%s$rows$, E'\n')) AS line, json_to_record(line::json) AS r
    (id int8, name text, a float8, s int2, c text, d date, t timestamp, f int, o numeric(1), h float4, p numeric(5, 2), w float8, y varchar, m float8, x int);
CREATE TABLE large AS SELECT i AS n, (hashint4(i) %% 1000) / 7.0 AS x, abs(hashint4(-i)) %% 40 AS k, md5(i::text) AS word,
    hashint4(i) %% 1000 + 20 * (abs(hashint4(-i)) %% 40) + i %% 300 > 500 AS y FROM generate_series(1, 200000) AS i;
CREATE ROLE reader LOGIN PASSWORD 'p@ss word';
ALTER ROLE reader SET TimeZone = 'Asia/Tokyo';
ALTER ROLE reader SET DateStyle = 'German';
GRANT USAGE ON SCHEMA shop TO reader;
GRANT SELECT ON shop."My Table", large TO reader;
CREATE SEQUENCE counter;
GRANT ALL ON counter TO reader;`

func TestPostgres(t *testing.T) {
	testenv.Full(t)
	c, tls := newClient(t), certificate(t)
	server := testenv.StartPostgres(t, tls)
	psql := func(sql string) string { return strings.TrimSpace(testenv.Run(t, sql, server.Psql...)) }
	psql(fmt.Sprintf(setUp, c.rows()))
	authority := filepath.Join(t.TempDir(), "root.pem")
	check(t, os.WriteFile(authority, tls, 0o600))
	check(t, postgres.Register("postgres", "postgres://reader:p%40ss%20word@"+server.Address+"/postgres?sslmode=verify-full&sslrootcert="+authority))
	c.testEngine("postgres", `SELECT * FROM shop."My Table"`)

	c.run("a table's name, and a local table of the same", func(c client) {
		for _, name := range []string{"shop.My Table", `SHOP."My Table"`} {
			if got := c.get("SELECT count(*) FROM feature_gains(?, 'y')", "postgres:"+name); got != "12" {
				c.Errorf("%s has %s features", name, got)
			}
		}
		c.db.MustExec(`CREATE TABLE "postgres:large" AS SELECT 1 AS x, 2 AS y`)
		defer c.db.MustExec(`DROP TABLE "postgres:large"`)
		if got := c.get("SELECT tree_train('m', 'postgres:large', 'y') ->> 'rows'"); got != "1" {
			c.Errorf("trained on %s rows", got)
		}
	})
	c.run("passwords", func(c client) {
		check(c, postgres.Register("wrong", "postgres://reader:hunter2@"+server.Address+"/postgres"))
		failures := []error{c.train(c.Context(), "wrong:large", "y", "{}"), c.train(c.Context(), "postgres://reader:hunter2@"+server.Address, "y", "{}"),
			postgres.Register("broken", "postgres://reader:hunter2@"+server.Address+"x/y")}
		c.wantError(failures[0], "password authentication failed")
		for _, err := range failures {
			if err == nil || strings.Contains(err.Error(), "hunter2") {
				c.Errorf("got the error %v", err)
			}
		}
		passwords := filepath.Join(c.TempDir(), "pgpass")
		check(c, os.WriteFile(passwords, []byte("*:*:*:reader:p@ss word\n"), 0o600))
		c.Setenv("PGPASSFILE", passwords)
		c.Setenv("PGUSER", "reader")
		check(c, postgres.Register("plain", "postgres://"+server.Address+"/postgres"))
		check(c, c.train(c.Context(), "plain:shop.My Table", "y", "{}"))
	})
	c.run("nothing is written", func(c client) {
		c.wantError(c.train(c.Context(), "postgres:SELECT nextval('counter') AS x, y FROM large", "y", "{}"), "read-only")
		c.wantError(c.train(c.Context(), "postgres:SELECT 1) AS a; COMMIT; SELECT nextval('counter') FROM (SELECT 1", "y", "{}"), "multiple commands")
		c.wantError(c.train(c.Context(), "postgres:DELETE FROM large", "y", "{}"), "one SELECT")
	})
	c.testZone("postgres", "SELECT at, extract(hour FROM at) AS hour, at::timestamp AS wall, to_char(at, 'YYYY-MM-DD')::varchar AS day FROM (SELECT to_timestamp(1704067200 + i * 3600) AS at FROM generate_series(0, 95) AS i) AS r")
	c.run("past memory, the rows go to a file", func(c client) {
		c.tree("postgres:large", "y", `"max_memory_mb": 10, "max_depth": 5`, "")
		c.wantError(errors.New(c.get("SELECT tree_info('m') -> 'warnings'")), "The exact tree does not fit")
	})
	c.run("tiny labels and weights", func(c client) {
		for _, query := range []string{
			"SELECT k, (k + 1) * 1e-250::float8 AS y, 1.5 AS w", "SELECT k, CASE WHEN k < 20 THEN (n % 3) * 1e-250::float8 ELSE k * 1e80 END AS y, 1.5 AS w",
			"SELECT k, k + n % 3 * 1e-9::float8 AS y, 1e-300::float8 * (1 + n % 2) AS w", "SELECT k, k + 0.5 AS y, CASE WHEN n % 2 = 0 THEN 1e-320::float8 ELSE 1e9 END AS w",
		} {
			thresholds := func(fetch string) string {
				c.tree("postgres:"+query+" FROM large WHERE n <= 2000", "y", `"algorithm": "id3", "max_depth": 2, "weight": "w"`, `, "fetch": "`+fetch+`"`)
				return c.get("SELECT group_concat(threshold) FROM tree_nodes('m') WHERE gain > 0 OR node = 0")
			}
			if want, got := thresholds("all"), thresholds("none"); got != want {
				c.Errorf("%s is cut at %s; want %s", query, got, want)
			}
		}
	})
	c.run("cuts at quantiles", func(c client) {
		c.tree("postgres:large", "y", `"fetch": "none", "max_depth": 5`, "")
		c.wantError(errors.New(c.get("SELECT tree_info('m') -> 'warnings'")), `only naming rows: \"word\"`)
		// Cuts at quantiles must send each row where the engine counted it.
		if got := c.get("SELECT tree_evaluate('m', 'postgres:large') ->> 'accuracy' = tree_info('m') ->> 'training_score'"); got != "1" {
			c.Error("the model scores otherwise than its counts say")
		}
	})
	c.run("columns that the engine cannot count", func(c client) {
		c.wantError(c.train(c.Context(), "postgres:large", "y", `{"fetch": "none", "features": ["word"]}`), `"word" has 200000 categories`)
		const asText = "postgres:SELECT n::text AS x, y FROM large"
		c.wantError(c.train(c.Context(), asText, "y", `{"fetch": "none"}`), "as text", "cast")
		check(c, c.train(c.Context(), asText, "y", `{"max_memory_mb": 8, "max_depth": 2}`))
	})
	c.run("alpha is chosen there", func(c client) {
		c.tree("postgres:SELECT k, x, (k > 20)::int * 10 + (x > 0)::int * 5 + hashint4(n * 7) / 2e9 AS z FROM large WHERE n <= 4000", "z", `"fetch": "none", "max_depth": 4, "bins": 2000`, "")
		if got := c.get("SELECT leaves FROM models"); got != "4" {
			c.Errorf("%s leaves", got)
		}
	})
	c.run("categories that SQLite has no type for", func(c client) {
		const query = "SELECT timestamptz '2024-01-01 00:00+00' + n % 4 * interval '1 day' AS t, n % 4 / 7.0 AS x, n % 2 AS y FROM large WHERE n <= 400"
		for _, feature := range []string{"t", "x"} {
			c.tree("postgres:"+query, "y", fmt.Sprintf(`"features": [%q], "categorical": [%[1]q]`, feature), "")
			if got := psql("SET TimeZone = 'UTC'; SELECT count(*) FROM (" + query + ") AS r WHERE y = " + c.get(`SELECT tree_sql('m', '{"dialect": "postgres"}')`)); got != "400" {
				c.Errorf("by %s, %s rows are right", feature, got)
			}
		}
	})
	c.run("850 columns", func(c client) {
		columns := ""
		for i := range 850 {
			columns += fmt.Sprintf("abs(hashint4(n * 850 + %d)) %% 5 AS x%[1]d, ", i)
		}
		source := "postgres:SELECT *, x7 + x849 > 4 AS y FROM (SELECT " + columns + "n % 2 AS last FROM large WHERE n <= 500 OFFSET 0) AS r"
		if diff := cmp.Diff(c.tree(source, "y", `"max_depth": 2`, ""), c.tree(source, "y", `"max_depth": 2`, `, "fetch": "none"`)); diff != "" {
			c.Errorf("(-all +none):\n%s", diff)
		}
	})

	isRunning := func() bool {
		return psql("SELECT count(*) FROM pg_stat_activity WHERE usename = 'reader' AND wait_event = 'PgSleep'") != "0"
	}
	c.run("rows that are inserted meanwhile are not seen", func(c client) {
		done := make(chan error)
		go func() {
			done <- c.train(c.Context(), "postgres:SELECT k, y FROM large WHERE n < 1000 AND (SELECT pg_sleep(0.3)) IS NOT NULL", "y", `{"fetch": "none", "max_depth": 2}`)
		}()
		c.await("the query to start", isRunning)
		psql("INSERT INTO large SELECT * FROM large WHERE n < 1000")
		check(c, <-done)
		if got := c.get("SELECT training_rows FROM models"); got != "999" {
			c.Errorf("trained on %s rows", got)
		}
	})
	c.run("the connection is closed before the rows are trained on", func(c client) {
		ctx, cancel := context.WithCancel(c.Context())
		done := make(chan error, 1)
		go func() {
			done <- c.train(ctx, "postgres:SELECT x, k, n % 2 AS y FROM large WHERE (SELECT pg_sleep(0.3)) IS NOT NULL", "y", `{"algorithm": "optimal", "max_seconds": 600}`)
		}()
		c.await("the query to start", isRunning)
		c.await("the connection to close", func() bool { return psql("SELECT count(*) FROM pg_stat_activity WHERE usename = 'reader'") == "0" })
		if len(done) > 0 {
			c.Error("the training ended first:", <-done)
		} else {
			cancel()
			<-done
		}
		cancel()
	})
	const slow = "postgres:SELECT k, y FROM large WHERE (SELECT pg_sleep(600)) IS NOT NULL"
	for _, fetch := range []string{"all", "none"} {
		c.run("an interruption ends the query: "+fetch, func(c client) {
			c.wantError(c.testEnding(slow, `{"fetch": "`+fetch+`"}`, isRunning, func(cancel func()) { cancel() }), "")
			c.await("the query to end", func() bool { return !isRunning() })
		})
	}
	c.run("SIGTERM ends the query", func(c client) {
		cmd := exec.Command(testenv.Sqlrun(c), "--remote", "postgres=postgres://reader:p%40ss%20word@"+server.Address+"/postgres", "SELECT tree_train('m', '"+slow+"', 'y')")
		check(c, cmd.Start())
		c.await("the query to start", isRunning)
		check(c, cmd.Process.Signal(syscall.SIGTERM))
		if cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGTERM) {
			c.Errorf("sqlrun ended with %v", cmd.ProcessState)
		}
		c.await("the query to end", func() bool { return !isRunning() })
	})
	c.run("a server that is killed", func(c client) {
		c.wantError(c.testEnding(slow, `{"fetch": "none"}`, isRunning, func(func()) { server.Kill() }), "connection to PostgreSQL was lost")
		c.wantError(c.train(c.Context(), "postgres:large", "y", "{}"), "cannot connect")
	})
}

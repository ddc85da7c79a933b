package remote_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jmoiron/sqlx"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

// A client is a database with the table local, whose rows an engine has too.
type client struct {
	*testing.T
	db *sqlx.DB
}

var check = testenv.Check

// The table has NULLs, weights, dates, awkward names and few distinct values.
const local = `
CREATE TABLE local AS WITH RECURSIVE n(i, r) AS (SELECT 1, 48271 UNION ALL SELECT i + 1, r * 48271 % 2147483647 FROM n WHERE i < 3000)
SELECT i AS user_id, 'name ' || r AS name, nullif(r % 41, 7) / 4.0 AS "a ""b""", iif(r % 23 = 0, -999, r % 9) AS "select",
    json_extract('["it''s", "a", "A", "a\\b", "", "红", "${x}", "NA", null]', '$[' || (r % 101 % 9) || ']') AS 颜色,
    iif(r % 31 = 0, NULL, date('2024-01-01', '+' || (r % 59) || ' days')) AS day,
    iif(r % 37 = 0, NULL, datetime('2024-01-01', '+' || (r % 17 * 7) || ' minutes')) AS at,
    r % 103 % 2 AS flag, r % 107 % 2 AS other, (r % 19 + 1) / 10.0 AS short, r % 13 / 4.0 AS price, r % 5 * 0.75 AS w,
    iif(i % 100 = 0, NULL, iif(r % 41 + 4 * (r % 101 % 9) + r % 59 / 2 + r % 17 + r % 19 + i % 20 > 80, 'yes', 'no')) AS y,
    (r % 41) * 1.5 + r % 17 + i % 3 AS amount, r % 103 % 2 <> r % 107 % 2 AS parity
FROM n`

func newClient(t *testing.T) client {
	db, err := sqlext.Open(filepath.Join(t.TempDir(), "t.db"))
	check(t, err)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec(local)
	check(t, err)
	return client{t, db}
}

// rows is the table as lines of JSON, under names that need no quoting.
func (c client) rows() string {
	return c.get(`SELECT group_concat(json_object('id', user_id, 'name', name, 'a', "a ""b""", 's', "select", 'c', 颜色, 'd', day, 't', at,
		'f', flag, 'o', other, 'h', short, 'p', price, 'w', w, 'y', y, 'm', amount, 'x', parity), char(10)) FROM local`)
}

func (c client) get(sql string, args ...any) (result string) {
	c.Helper()
	check(c, c.db.Get(&result, sql, args...))
	return result
}

func (c client) run(name string, test func(client)) {
	c.Run(name, func(t *testing.T) { test(client{t, c.db}) })
}

func (c client) wantError(err error, words ...string) {
	c.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			c.Errorf("got the error %v; want one with %q", err, word)
		}
	}
}

func (c client) train(ctx context.Context, source, label, options string) error {
	_, err := c.db.ExecContext(ctx, "SELECT tree_train('m', ?, ?, ?)", source, label, options)
	return err
}

// tree trains, and gives the features and the nodes, to the digits that the order of a sum leaves alone.
func (c client) tree(source, label, options, more string) string {
	c.Helper()
	check(c, c.train(c.Context(), source, label, "{"+options+more+"}"))
	return c.get(`SELECT tree_info('m') -> 'features' || group_concat(format('%s → %s %.6f %.6f', condition,
		iif(typeof(prediction) = 'real', round(prediction, 6), prediction), support, impurity), char(10)) FROM tree_nodes('m')`)
}

var sameTrees = []struct{ label, options string }{
	{"y", `"derive": false, "max_depth": 4, "missing": ["NA", -999], "exclude": ["w", "amount"]`},
	{"y", `"algorithm": "id3", "max_depth": 3, "weight": "w", "class_weight": "balanced", "cuts": {"price": [1, 2.5, 99]}, "categorical": ["short"], "exclude": ["amount"]`},
	{"amount", `"algorithm": "cart", "alpha": 0.01, "max_depth": 3, "weight": "w", "monotone": {"at": 1}, "exclude": ["y"]`},
	{"parity", `"derive": false, "features": ["flag", "other", "day", "short"]`},
	{"y", `"algorithm": "cart", "prune": "none", "max_leaves": 5, "exclude": ["amount"]`},
}

// testEngine is what both engines must do. query selects the table's rows there, with the engine's own types.
func (c client) testEngine(name, query string) {
	source := name + ":" + query
	c.run("fetched rows give the same bytes", func(c client) {
		c.tree("local", "y", `"algorithm": "boost", "trees": 3, "weight": "w"`, "")
		want := c.get("SELECT hex(model) FROM models")
		if c.tree(source, "y", `"algorithm": "boost", "trees": 3, "weight": "w"`, ""); c.get("SELECT hex(model) FROM models") != want {
			c.Error("the bytes differ")
		}
	})
	for i, same := range sameTrees {
		c.run(fmt.Sprint("the engine counts the same tree ", i), func(c client) {
			want := c.tree("local", same.label, same.options, "")
			if strings.Count(want, "\n") < 6 {
				c.Fatal("the tree is too small to tell:", want)
			}
			if diff := cmp.Diff(want, c.tree(source, same.label, same.options, `, "fetch": "none"`)); diff != "" {
				c.Errorf("(-local +engine):\n%s", diff)
			}
		})
	}
	c.run("the engine derives nothing, and says so", func(c client) {
		for fetch, want := range map[string]string{"all": "1 0", "none": "0 1"} {
			c.tree(source, "y", `"features": ["day", "short"], "fetch": "`+fetch+`"`, "")
			if got := c.get(`SELECT (ifnull(i ->> 'derived', '') LIKE '%weekday(day)%') || ' ' || (i ->> 'warnings' LIKE '%no parts of dates%') FROM (SELECT tree_info('m') AS i)`); got != want {
				c.Errorf("with %s, having parts and warning are %s; want %s", fetch, got, want)
			}
		}
	})
	c.run("the exported model agrees there", func(c client) {
		c.tree(source, "y", `"algorithm": "id3", "split": "binary", "max_leaves": 50, "exclude": ["amount", "w"]`, "")
		scored := fmt.Sprintf("%s:SELECT *, %s AS there FROM (%s) AS r", name, c.get(`SELECT tree_sql('m', json_object('dialect', ?, 'output', 'node'))`, name), query)
		if got := c.get("SELECT count(*) || ' ' || sum(key = node) FROM tree_score('m', ?, 'there')", scored); got != "3000 3000" {
			c.Errorf("of the rows, these agree: %s", got)
		}
	})
	c.run("mistakes", func(c client) {
		c.wantError(c.train(c.Context(), name+":absent", "y", "{}"), "tree_train", `remote "`+name+`"`, "absent")
		c.wantError(c.train(c.Context(), source, "yy", `{"fetch": "none"}`), `"yy"`, `"y"`)
		for _, fetch := range []string{"all", "none"} {
			c.wantError(c.train(c.Context(), name+":SELECT * FROM ("+query+") AS r WHERE 1 = 0", "y", `{"fetch": "`+fetch+`"}`), "the source is empty")
		}
		c.wantError(c.train(c.Context(), source, "y", `{"fetch": "none", "algorithm": "forest"}`), "single greedy tree")
		c.wantError(c.train(c.Context(), source, "y", `{"fetch": "none", "weight": "select"}`), "not negative")
		_, err := c.db.Exec(`SELECT tree_cv(?, 'y', '{"fetch": "none"}')`, source)
		c.wantError(err, "tree_cv", "reads the rows")
	})
}

// testZone is for a session in Tokyo. query gives 96 hours from the start of 2024 in UTC, each
// as an instant, and by the session's zone as an hour, a time without a zone, and a day as text.
func (c client) testZone(name, query string) {
	c.run("the session's zone is left alone", func(c client) {
		for _, fetch := range []string{"all", "none"} {
			for feature, threshold := range map[string]string{"hour": "8.5", "at": "2024-01-01 14:30:00", "wall": "2024-01-01 23:30:00", "day": "2024-01-01"} {
				label := map[bool]string{true: "hour > 8", false: "day > '2024-01-01'"}[feature == "hour"]
				rows := fmt.Sprintf("SELECT *, %s AS y FROM (%s) AS r", label, query)
				c.tree(name+":"+rows, "y", fmt.Sprintf(`"derive": false, "features": [%q], "fetch": %q, "bins": 200`, feature, fetch), "")
				if got := c.get("SELECT threshold FROM tree_nodes('m') WHERE node = 0"); got != threshold {
					c.Errorf("with %s, %s is cut at %s; want %s", fetch, feature, got, threshold)
				}
				scored := fmt.Sprintf("%s:SELECT *, %s AS there FROM (%s) AS r", name, c.get(`SELECT tree_sql('m', json_object('dialect', ?))`, name), rows)
				if got := c.get("SELECT sum(key = prediction) || ' ' || sum(key) FROM tree_score('m', ?, 'there')", scored); got != "96 81" && (feature != "hour" || got != "96 60") {
					c.Errorf("with %s, by %s, these rows agree and are 1: %s", fetch, feature, got)
				}
			}
		}
		c.tree(name+":SELECT at, hour < 9 AS y FROM ("+query+") AS r LIMIT 16", "y", `"algorithm": "id3"`, "")
		if got := c.get("SELECT tree_predict('m', tree_row('at', '2024-01-01 00:00:00'))"); got != "0" {
			c.Error("midnight in UTC is not nine o'clock in the view")
		}
	})
}

// testEnding trains on a source that takes minutes, and ends that once it has started.
func (c client) testEnding(source, options string, hasStarted func() bool, end func(cancel func())) error {
	c.tree("local", "y", "", "")
	before := c.get("SELECT hex(model) FROM models")
	ctx, cancel := context.WithCancel(c.Context())
	defer cancel()
	failed := make(chan error)
	go func() { failed <- c.train(ctx, source, "y", options) }()
	c.await("the query to start", hasStarted)
	end(cancel)
	err := <-failed
	if c.get("SELECT hex(model) FROM models") != before {
		c.Error("the old model is gone")
	}
	return err
}

func (c client) await(what string, isDone func() bool) {
	c.Helper()
	for deadline := time.Now().Add(time.Minute); !isDone(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatal("waited in vain for", what)
		}
	}
}

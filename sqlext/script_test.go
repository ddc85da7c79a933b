package sqlext_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/modernc"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

// SQL behaviour is tested by the scripts in testdata/sql, on both hosts.
//
//	-- case: TITLE      starts a case in a new database; what precedes the first runs before each
//	--> a|b             a row that the statement above prints; decimals match to 1e-6
//	--/                 it prints no rows
//	--! word; word      the statement fails, with these words in its message
//
// A statement ends on a line that ends with a semicolon. One with no such lines must only succeed.

// An outcome is a statement's rows as text, or its error.
type outcome struct {
	rows []string
	err  string
}

// A host runs statements on one connection, going on after errors.
type host func(t *testing.T, database string, statements ...string) []outcome

func inGo(t *testing.T, database string, statements ...string) (outcomes []outcome) {
	direct, err := modernc.Open(database)
	check(t, err)
	defer direct.Close()
	for _, text := range statements {
		var o outcome
		stmt, err := direct.Statement(text)
		if err == nil {
			all := make([]int, len(stmt.Columns()))
			for i := range all {
				all[i] = i
			}
			err = stream.Each(stmt, all, func(row []value.Value) error {
				var cells []string
				for _, v := range row {
					cells = append(cells, strings.Replace(v.String(), "9e999", "Inf", 1))
				}
				o.rows = append(o.rows, strings.Split(strings.Join(cells, "|"), "\n")...)
				return nil
			})
			stmt.Close()
		}
		if err != nil {
			o = outcome{err: err.Error()}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

var shellError = regexp.MustCompile(`(?s)(?:Parse|Runtime) error near line \d+: (.*)`)

// inShell is the stock sqlite3 shell with dtree.so loaded.
func inShell(t *testing.T) host {
	shell, extension := testenv.Tool(t, "sqlite3"), testenv.Extension(t)
	return func(t *testing.T, database string, statements ...string) (outcomes []outcome) {
		const end = "<<end>>\n"
		cmd := exec.CommandContext(t.Context(), shell, "-init", os.DevNull, "-nullvalue", "NULL", "-cmd", ".load "+extension, database)
		cmd.Stdin = strings.NewReader(strings.Join(statements, "\n.print "+end) + "\n.print " + end)
		printed, _ := cmd.CombinedOutput() // it exits 1 after any error
		parts := strings.Split(string(printed), end)
		if len(parts) != len(statements)+1 {
			t.Fatalf("the shell stopped at %s:\n%s", statements[min(len(parts), len(statements))-1], parts[len(parts)-1])
		}
		for _, part := range parts[:len(statements)] {
			var o outcome
			if match := shellError.FindStringSubmatch(part); match != nil {
				o.err = match[1]
			} else if part != "" {
				o.rows = strings.Split(strings.TrimSuffix(part, "\n"), "\n")
			}
			outcomes = append(outcomes, o)
		}
		return outcomes
	}
}

func onBothHosts(t *testing.T, test func(*testing.T, host)) {
	t.Run("modernc", func(t *testing.T) { test(t, inGo) })
	t.Run("loadable", func(t *testing.T) { test(t, inShell(t)) })
}

type step struct {
	sql  string
	want outcome
}

func parseSteps(text string) (steps []step) {
	pending := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if row, ok := strings.CutPrefix(line, "--> "); ok {
			steps[len(steps)-1].want.rows = append(steps[len(steps)-1].want.rows, row)
		} else if line == "--/" {
			steps[len(steps)-1].want.rows = []string{}
		} else if words, ok := strings.CutPrefix(line, "--! "); ok {
			steps[len(steps)-1].want.err = words
		} else if line != "" && !strings.HasPrefix(line, "--") {
			if pending += line + "\n"; strings.HasSuffix(line, ";") {
				steps, pending = append(steps, step{sql: pending}), ""
			}
		}
	}
	return steps
}

func sameCell(got, want string) bool {
	x, gotErr := strconv.ParseFloat(got, 64)
	y, wantErr := strconv.ParseFloat(want, 64)
	return got == want || gotErr == nil && wantErr == nil && strings.Contains(want, ".") && math.Abs(x-y) <= 1e-6*max(1, math.Abs(y))
}

func (want outcome) matches(got outcome) bool {
	if want.err != "" {
		return !slices.ContainsFunc(strings.Split(want.err, "; "), func(word string) bool { return !strings.Contains(got.err, word) })
	}
	return got.err == "" && (want.rows == nil || slices.EqualFunc(got.rows, want.rows, func(g, w string) bool {
		return slices.EqualFunc(strings.Split(g, "|"), strings.Split(w, "|"), sameCell)
	}))
}

func runSteps(t *testing.T, run host, database string, steps []step) {
	t.Helper()
	var statements []string
	for _, s := range steps {
		statements = append(statements, s.sql)
	}
	for i, got := range run(t, database, statements...) {
		if !steps[i].want.matches(got) {
			t.Errorf("%s  got  %q\n  want %q", steps[i].sql, got, steps[i].want)
		}
	}
}

func scripts(t *testing.T) map[string]string {
	paths, err := filepath.Glob("testdata/sql/*.sql")
	check(t, err)
	texts := map[string]string{}
	for _, path := range paths {
		texts[filepath.Base(path)] = readFile(t, path)
	}
	return texts
}

// eachCase runs a subtest for each case of the scripts.
func eachCase(t *testing.T, test func(*testing.T, []step)) {
	tables := readFile(t, "testdata/tables.sql")
	for name, text := range scripts(t) {
		cases := strings.Split(text, "\n-- case: ")
		for _, c := range cases[1:] {
			title, body, _ := strings.Cut(c, "\n")
			t.Run(fmt.Sprint(name, "/", title), func(t *testing.T) { test(t, parseSteps(tables+cases[0]+"\n"+body)) })
		}
	}
}

func TestScripts(t *testing.T) {
	onBothHosts(t, func(t *testing.T, run host) {
		eachCase(t, func(t *testing.T, steps []step) {
			if strings.Contains(t.Name(), "/loadable/") && !testenv.InSample(t.Name(), 6) {
				testenv.Full(t)
			}
			testenv.MostlySlow(t, 3)
			t.Parallel()
			runSteps(t, run, ":memory:", steps)
		})
	})
}

func TestEveryFunctionHasAScript(t *testing.T) {
	all := fmt.Sprint(scripts(t))
	for _, f := range sqlext.Functions() {
		if !regexp.MustCompile(`\b` + f.Name + `\(`).MatchString(all) {
			t.Errorf("no script in testdata/sql calls %s", f.Name)
		}
	}
}

// SQLite before 3.50 must be told that these functions are deterministic, and then hoists them.
func TestEachRowSeesTheModelsStoredBeforeIt(t *testing.T) {
	runSteps(t, inGo, ":memory:", parseSteps(readFile(t, "testdata/tables.sql")+`
SELECT tree_train('m', 'weather', 'play', json_object('max_depth', column1)) ->> 'leaves', round(14 * (tree_evaluate('m', 'weather') ->> 'accuracy')),
    (SELECT support FROM tree_nodes('m') WHERE node = 1 + 0 * column1) FROM (VALUES (0), (0), (1), (2), (0));
--> 1|9.0|NULL
--> 1|9.0|NULL
--> 3|10.0|4.0
--> 5|14.0|4.0
--> 1|9.0|NULL
SELECT 1 FROM weather WHERE humidity > 1000 AND tree_train('never', 'weather', 'play') IS NOT NULL;
--/
SELECT name FROM models;
--> m
`))
}

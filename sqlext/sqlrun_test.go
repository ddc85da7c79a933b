package sqlext_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// inSqlrun is a host. sqlrun stops at an error, so it is then started again without that
// statement. Only a database in memory, which starts again too, may therefore meet errors,
// and this host cannot show what a failed statement leaves behind.
func inSqlrun(t *testing.T, database string, statements ...string) []outcome {
	const marker = "<<end>>"
	cmd := exec.CommandContext(t.Context(), testenv.Sqlrun(t), "--list", database)
	cmd.Stdin = strings.NewReader(strings.Join(append(statements, ""), "SELECT '"+marker+"';\n"))
	var said strings.Builder
	cmd.Stderr = &said
	printed, err := cmd.Output()
	parts := strings.Split(string(printed), marker+"\n")
	if done := len(parts) - 1; done < len(statements) || err != nil {
		_, message, isError := strings.Cut(said.String(), "error: stdin:")
		if !isError || database != ":memory:" {
			t.Fatalf("sqlrun ended with %v, and said %s", err, said.String())
		}
		others := inSqlrun(t, database, slices.Concat(statements[:done], statements[done+1:])...)
		return slices.Insert(others, done, outcome{err: message})
	}
	outcomes := make([]outcome, len(statements))
	for i := range outcomes {
		for line := range strings.Lines(parts[i]) {
			outcomes[i].rows = append(outcomes[i].rows, withBlankNulls(strings.TrimSuffix(line, "\n")))
		}
	}
	return outcomes
}

// withBlankNulls writes a row as --list does.
func withBlankNulls(row string) string {
	cells := strings.Split(row, "|")
	for i, cell := range cells {
		if cell == "NULL" {
			cells[i] = ""
		}
	}
	return strings.Join(cells, "|")
}

// The sqlrun may be for another system. scripts/check-release runs this test.
func TestAReleasedSqlrun(t *testing.T) {
	if os.Getenv(testenv.ReleasedSqlrun) == "" {
		t.Skip("this test needs " + testenv.ReleasedSqlrun)
	}
	t.Run("scripts", func(t *testing.T) {
		eachCase(t, func(t *testing.T, steps []step) {
			if !testenv.InSample(t.Name(), 6) {
				testenv.Full(t)
			}
			t.Parallel()
			for _, s := range steps {
				for i, row := range s.want.rows {
					s.want.rows[i] = withBlankNulls(row)
				}
			}
			runSteps(t, inSqlrun, ":memory:", steps)
		})
	})
	t.Run("released databases", func(t *testing.T) { checkReleasedDatabases(t, inSqlrun) })
	t.Run("its models open here", func(t *testing.T) {
		path := newFile(t)
		runSteps(t, inSqlrun, path, parseSteps(readFile(t, "testdata/tables.sql")+readFile(t, "testdata/released-derived.sql")))
		runSteps(t, inGo, path, parseSteps(samePredictions))
	})
}

package main

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// TestMain puts this program on the PATH as sqlrun.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sqlrun": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// exits CODE ARG… runs sqlrun, which must end with that code.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			code := 0
			if failure, ok := ts.Exec("sqlrun", args[1:]...).(*exec.ExitError); ok {
				code = failure.ExitCode()
			}
			if strconv.Itoa(code) != args[0] {
				ts.Fatalf("the exit code is %d", code)
			}
		},
	}})
}

func TestAClosedPipeEndsItQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	testenv.Check(t, err)
	reader.Close()
	cmd := exec.CommandContext(t.Context(), "sqlrun", "--csv", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT * FROM n")
	var said strings.Builder
	cmd.Stdout, cmd.Stderr = writer, &said
	if err := cmd.Run(); err != nil || said.Len() > 0 {
		t.Errorf("it ended with %v and said %q", err, said.String())
	}
}

func TestAScriptThatIsNotUTF8GetsAWarning(t *testing.T) {
	for script, isWarned := range map[string]bool{"SELECT 'caf\xe9';\nSELECT '\xbc\xb0';": true, "SELECT 'café';": false} {
		cmd := exec.CommandContext(t.Context(), "sqlrun")
		cmd.Stdin = strings.NewReader(script)
		said, err := cmd.CombinedOutput()
		if warnings := strings.Count(string(said), "save it as UTF-8"); err != nil || warnings > 1 || (warnings == 1) != isWarned {
			t.Errorf("for %q it ended with %v and said %q", script, err, said)
		}
	}
}

//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// started is sqlrun reading a script, once it has printed a line.
func started(t *testing.T, script string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sqlrun", args...)
	in, _ := cmd.StdinPipe()
	said, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	io.WriteString(in, script+"\n.timer on\nSELECT 1;\n")
	if line, _ := bufio.NewReader(said).ReadString('\n'); !strings.HasPrefix(line, "time: ") {
		t.Fatalf("sqlrun said %q", line)
	}
	return cmd
}

func TestASignalLeavesNoDraft(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT} {
		if signal == syscall.SIGHUP && ossignal.Ignored(signal) {
			continue
		}
		folder := t.TempDir()
		cmd := started(t, "", "-o", filepath.Join(folder, "out.csv"))
		cmd.Process.Signal(signal)
		cmd.Wait()
		if left, _ := os.ReadDir(folder); len(left) > 0 || cmd.ProcessState.ExitCode() != 128+int(signal) {
			t.Errorf("%v left %v, and the exit code %d", signal, left, cmd.ProcessState.ExitCode())
		}
	}
}

func TestReadOnlyExplainsAHotJournal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	cmd := started(t, "CREATE TABLE t (x); PRAGMA cache_size = 1; BEGIN; INSERT INTO t VALUES (zeroblob(900000)), (zeroblob(900000));", path)
	cmd.Process.Kill()
	cmd.Wait()
	if said, _ := exec.Command("sqlrun", "--readonly", path, "SELECT 1").CombinedOutput(); !strings.Contains(string(said), "once without --readonly") {
		t.Errorf("sqlrun said %q", said)
	}
	testenv.Run(t, "", "sqlrun", path, "SELECT 1")
	testenv.Run(t, "", "sqlrun", "--readonly", path, "SELECT 1")
}

func TestTrainingPastAUlimit(t *testing.T) {
	testenv.Full(t)
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("this needs Linux, and no race detector")
	}
	const train = `SELECT tree_train('m', 'WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 5e6) SELECT i + .5 AS a, i + .5 AS b, i % 2 AS y FROM n', 'y', '$')`
	for _, c := range []struct{ limits, options, says string }{
		{"ulimit -d 400000", `{"algorithm": "optimal"}`, "this machine can spare"},
		{"ulimit -d 400000", `{}`, `"rows": 5000000`},
		{"export MALLOC_ARENA_MAX=1; ulimit -v 1800000", `{"algorithm": "optimal"}`, "this machine can spare"}, // or glibc may take all of it at the start
		{"ulimit -f 2000", `{"max_memory_mb": 10}`, "the temporary file in"},                                   // which fails as a full disk does
	} {
		folder := t.TempDir()
		cmd := exec.Command("sh", "-c", c.limits+` && exec sqlrun "$0"`, strings.Replace(train, "$", c.options, 1))
		cmd.Env = append(os.Environ(), "TMPDIR="+folder)
		said, _ := cmd.CombinedOutput()
		if left, _ := os.ReadDir(folder); !strings.Contains(string(said), c.says) || len(left) > 0 {
			t.Errorf("after %s, sqlrun left %v and said %.300q", c.limits, left, said)
		}
	}
}

func TestSameBytesWithoutFusedMultiplyAdd(t *testing.T) {
	testenv.Full(t)
	const script = `CREATE TABLE t AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 600) SELECT i * i % 101 AS a, i * 7 % 53 AS b, (i * i % 101 + i % 40) / 30 AS y FROM n;
		SELECT hex(tree_fit(iif(column2, y > 2, y), tree_row('a', a, 'b', b), column1)) FROM t, (VALUES ('{"algorithm": "boost"}', 0), ('{"algorithm": "boost", "seed": 1}', 1),
			('{"algorithm": "boost", "loss": "poisson"}', 0), ('{"algorithm": "boost", "loss": "poisson", "trees": 9}', 0), ('{"algorithm": "c45"}', 0)) GROUP BY column1;`
	want := testenv.Run(t, script, "sqlrun", "--list")
	t.Setenv("GODEBUG", "cpu.fma=off")
	if runtime.GOARCH == "amd64" && testenv.Run(t, script, "sqlrun", "--list") != want {
		t.Error("the bytes differ")
	}
}

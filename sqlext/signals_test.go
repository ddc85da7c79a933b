//go:build linux

package sqlext_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

const longTraining = `SELECT tree_cv('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
	SELECT i * 7 % 101 AS a, i * i % 103 AS b, i * 13 % 7 AS y FROM n', 'y', json_object('algorithm', 'forest', 'trees', 20)) IS NOT NULL AS done`

// Each host loads the extension, and only then installs a handler without SA_ONSTACK, as Python did before 3.10.
var signalledHosts = map[string]string{
	"python": `
import ctypes, signal, sqlite3, sys
db = sqlite3.connect(":memory:")
db.enable_load_extension(True)
db.load_extension(sys.argv[1])
libc = ctypes.CDLL(None)
libc.signal(signal.SIGINT, ctypes.cast(libc.getpid, ctypes.c_void_p))
print("ready", flush=True)
print(db.execute(sys.argv[2]).fetchone()[0], flush=True)
sys.stdin.read()`,
	"node": `
const db = new (require("node:sqlite").DatabaseSync)(":memory:", { allowExtension: true });
db.loadExtension(process.argv[1]);
process.on("SIGINT", () => {});
require("fs").writeSync(1, "ready\n");
require("fs").writeSync(1, db.prepare(process.argv[2]).get().done + "\n");
process.stdin.resume();`,
}

func TestSignalsDuringTrainingCrashNoHost(t *testing.T) {
	testenv.Full(t)
	extension := testenv.Extension(t)
	t.Run("python", func(t *testing.T) {
		signalWhileTraining(t, testenv.Python(t), "-c", signalledHosts["python"], extension)
	})
	t.Run("node", func(t *testing.T) {
		node := os.Getenv("NEW_NODE")
		if node == "" {
			testenv.Missing(t, "NEW_NODE, a Node.js that has node:sqlite")
		}
		signalWhileTraining(t, node, "--no-warnings", "-e", signalledHosts["node"], extension)
	})
}

func signalWhileTraining(t *testing.T, program string, args ...string) {
	host := exec.CommandContext(t.Context(), program, append(args, longTraining)...)
	_, err := host.StdinPipe() // which keeps the host alive until the test ends
	check(t, err)
	output, err := host.StdoutPipe()
	check(t, err)
	check(t, host.Start())
	defer host.Wait()
	defer host.Process.Kill()
	lines, answer := bufio.NewScanner(output), make(chan string)
	lines.Scan()
	go func() {
		lines.Scan()
		answer <- lines.Text()
	}()
	for {
		select {
		case said := <-answer:
			if said != "1" {
				t.Errorf("the host said %q, and not the answer", said)
			}
			return
		case <-time.After(50 * time.Microsecond):
			// The kernel may pick any thread, so each gets one.
			threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", host.Process.Pid)) // which are gone after a crash
			for _, thread := range threads {
				id, _ := strconv.Atoi(thread.Name())
				syscall.Tgkill(host.Process.Pid, id, syscall.SIGINT)
			}
		}
	}
}

package scratch_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/scratch"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

const holdAFile = "DTREE_TEST_HOLD_A_FILE"

// TestMain lets the test program be the process that gets killed.
func TestMain(m *testing.M) {
	if os.Getenv(holdAFile) == "" {
		os.Exit(m.Run())
	}
	file, err := scratch.Create("held-")
	if err == nil {
		_, err = file.WriteString("rows")
	}
	fmt.Println(err)
	io.Copy(file, os.Stdin)
}

func TestAKilledProcessLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env = append(os.Environ(), holdAFile+"=1", scratch.FolderVariable+"="+folder)
	child.StdinPipe() // for it to wait on
	out, _ := child.StdoutPipe()
	testenv.Check(t, child.Start())
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the child said %q", line)
	}
	child.Process.Kill()
	child.Wait()
	// Windows may close a dead process's files a little later.
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if left, _ := os.ReadDir(folder); len(left) == 0 {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("it left %v", left)
		}
	}
}

func TestTheVariableNamesTheFolder(t *testing.T) {
	testenv.WithoutTemporaryFolder(t)
	if file, err := scratch.Create("lost-"); err == nil {
		file.Close()
		t.Error("the file was made somewhere else")
	}
}

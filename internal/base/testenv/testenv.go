// Package testenv finds what some tests need beyond Go, and skips them without it.
package testenv

import (
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/scratch"
)

var update = flag.Bool("update", false, "rewrite the golden files and the generated docs")

// ownFolder is that of the package under test, found before any test changes the working folder.
var ownFolder, _ = os.Getwd()

var checkout = func() string {
	folder := ownFolder
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}()

// Root is the path of a file in the checkout.
func Root(parts ...string) string { return filepath.Join(checkout, filepath.Join(parts...)) }

// Slow skips a test under -short, which is how the race detector is run. It is for long
// tests that could show no race that the quicker ones do not.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
}

// OnlyOnAmd64 is for a test that compares trained models with recorded ones.
func OnlyOnAmd64(t testing.TB) {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("the models were recorded on amd64, and other processors round differently")
	}
}

// WithoutTemporaryFolder makes every temporary file fail, until the test ends.
func WithoutTemporaryFolder(t testing.TB) {
	t.Setenv(scratch.FolderVariable, filepath.Join(t.TempDir(), "absent"))
}

// Missing skips a test, or fails it where DTREE_REQUIRE_TOOLS says that all is installed.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("DTREE_REQUIRE_TOOLS") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}

// Tool is the path of a program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Data is the path of a public data set, which is not part of the checkout.
func Data(t testing.TB, name string) string {
	t.Helper()
	path := Root("..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("this test needs %s in ../shared/data", name)
	}
	return path
}

// Run runs a program on some input, and returns what it prints. It must succeed.
func Run(t testing.TB, input string, program ...string) string {
	t.Helper()
	var errors strings.Builder
	cmd := exec.CommandContext(t.Context(), program[0], program[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &errors
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s\n%s", program[0], err, out[max(0, len(out)-2000):], errors.String()[max(0, errors.Len()-3000):])
	}
	return string(out)
}

// Extension builds dtree.so, and returns its path.
func Extension(t testing.TB) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("on this system the extension is tested from a release's wheel")
	}
	Slow(t)
	probe := exec.Command(Tool(t, "gcc"), "-E", "-")
	probe.Stdin = strings.NewReader("#include <sqlite3ext.h>")
	if probe.Run() != nil || strings.TrimSpace(Run(t, "", "go", "env", "CGO_ENABLED")) != "1" {
		Missing(t, "cgo and sqlite3ext.h, from libsqlite3-dev")
	}
	return build(t, "dtree.so", "-tags", "loadable", "-buildmode=c-shared", "./sqlext/loadable")
}

var built struct {
	sync.Mutex
	paths []string
}

// build makes a program once for a package's tests. It stays in the user's cache, so that the
// next run need not link it again. Each package has its own, as their tests run side by side.
func build(t testing.TB, name string, arguments ...string) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	Check(t, err)
	path := filepath.Join(cache, "sqlite-dtree", "tests", fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(ownFolder))), name)
	built.Lock()
	defer built.Unlock()
	if !slices.Contains(built.paths, path) {
		Run(t, "", append([]string{"go", "build", "-C", Root(), "-o", path}, arguments...)...)
		built.paths = append(built.paths, path)
	}
	return path
}

// Python is a Python that can load SQLite extensions, as not all can.
func Python(t testing.TB) string {
	t.Helper()
	for _, python := range []string{"/usr/bin/python3", "python3"} {
		if exec.Command(python, "-c", "import sqlite3; sqlite3.Connection.load_extension").Run() == nil {
			return python
		}
	}
	Missing(t, "a python3 that can load SQLite extensions")
	return ""
}

// PeersPython is a Python that has scikit-learn, pandas, LightGBM, XGBoost and ONNX Runtime.
func PeersPython(t testing.TB) string {
	t.Helper()
	return pythonWith(t, "DTREE_PEERS_PYTHON", "scikit-learn, pandas, lightgbm, xgboost, onnx and onnxruntime")
}

// pythonWith is the Python that an environment variable names, which must have the packages.
func pythonWith(t testing.TB, variable, packages string) string {
	t.Helper()
	Slow(t)
	python := os.Getenv(variable)
	if python == "" {
		Missing(t, variable+" set to a python that has "+packages)
	}
	return python
}

// Golden checks that a file holds got. With -update it makes that so.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-file +now); if that is meant, run this test with -update:\n%s", path, diff)
	}
}

// ReleasedSqlrun names the environment variable with a sqlrun to test in place of
// the checkout's: one from a release, or a script that runs one for another system.
const ReleasedSqlrun = "DTREE_SQLRUN"

// Sqlrun builds the command, and returns its path.
func Sqlrun(t testing.TB) string {
	t.Helper()
	if path := os.Getenv(ReleasedSqlrun); path != "" {
		return path
	}
	Slow(t)
	return build(t, "sqlrun.exe", "./cmd/sqlrun")
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

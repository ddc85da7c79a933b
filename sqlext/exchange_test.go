package sqlext_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
)

// Each script checks the extension against the real libraries, on made-up tables and on the public sets if they are there.
func TestAgainstTheOtherLibraries(t *testing.T) {
	testenv.Full(t)
	python := testenv.PeersPython(t)
	usePackage(t, testenv.Extension(t))
	var keys []string
	for _, option := range options.Table() {
		keys = append(keys, option.Key)
	}
	t.Setenv("OPTIONS", strings.Join(keys, " "))
	t.Setenv("SUITE", testenv.Root("..", "shared", "data", "suite"))
	t.Setenv("OMP_NUM_THREADS", "1")
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	if _, err := os.Stat(os.Getenv("SUITE")); err != nil {
		t.Log("leaving out the public sets, which need ../shared/data/suite")
	}
	for _, script := range []string{"import_test.py", "onnx_test.py", "estimators_test.py"} {
		t.Run(script, func(t *testing.T) { testenv.Run(t, "", python, filepath.Join("testdata", "peers", script)) })
	}
}

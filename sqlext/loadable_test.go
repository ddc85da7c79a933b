package sqlext_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

func TestHostsGiveTheSameBytesAndOpenEachOthersFiles(t *testing.T) {
	shell, script := inShell(t), readFile(t, "testdata/tables.sql")+readFile(t, "testdata/released.sql")
	fromGo, fromShell := newFile(t), newFile(t)
	runSteps(t, inGo, fromGo, parseSteps(script))
	runSteps(t, shell, fromShell, parseSteps(script))
	comparison := func(other string) []step {
		return parseSteps("ATTACH '" + other + "' AS other;\n" +
			"SELECT count(*), sum(a.model = b.model) FROM models AS a JOIN other.models AS b USING (name);\n--> 5|5\n" + samePredictions)
	}
	runSteps(t, inGo, fromShell, comparison(fromGo))
	runSteps(t, shell, fromGo, comparison(fromShell))
}

// usePackage lets Python import sqlite_dtree, as if the wheel were installed.
func usePackage(t *testing.T, extension string) {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(testenv.Root("packages", "python"))))
	check(t, os.Symlink(extension, filepath.Join(folder, "sqlite_dtree", "dtree.so")))
	t.Setenv("PYTHONPATH", folder)
}

func TestThePythonPackage(t *testing.T) {
	usePackage(t, testenv.Extension(t))
	said := testenv.Run(t, `
import sqlite3, sqlite_dtree
for allowed in (False, True):
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(allowed)
    sqlite_dtree.load(db)
    try:
        db.load_extension(sqlite_dtree.loadable_path())
    except sqlite3.OperationalError as error:
        print(allowed, error)
try:
    sqlite_dtree.load(object())  # as a connection is where Python cannot load extensions
except sqlite3.Error as error:
    print(error)
`, testenv.Python(t))
	if !strings.HasPrefix(said, "False not authorized\nsqlite_dtree.load: this Python") {
		t.Errorf("Python said %s", said)
	}
}

func TestFromPython(t *testing.T) {
	python, extension := testenv.Python(t), testenv.Extension(t)
	testenv.Run(t, "", python, "testdata/host_test.py", extension, newFile(t))
	usePackage(t, extension)
	const want = "leaves: 2\nlabel (6 rows; fail: 3, pass: 3)\n├─ hours ≤ 5 → fail (3 rows)\n└─ hours > 5 → pass (3 rows)\n6 hours: pass\n"
	if got := testenv.Run(t, "", python, testenv.Root("examples", "python", "grades.py")); got != want {
		t.Errorf("the example printed\n%s", got)
	}
}

// The loader is played by a C program that claims to be SQLite 3.31.
func TestAnOldSQLiteIsToldSoAtLoad(t *testing.T) {
	extension, loader := testenv.Extension(t), t.TempDir()+"/loader"
	testenv.Run(t, `
		#include <dlfcn.h>
		#include <stdarg.h>
		#include <stdio.h>
		#include <sqlite3ext.h>
		static int number(void) { return 3031001; }
		static const char *version(void) { return "3.31.1"; }
		static char *print(const char *format, ...) { va_list a; va_start(a, format); vprintf(format, a); return ""; }
		int main(int argc, char **argv) {
			sqlite3_api_routines api = {.libversion_number = number, .libversion = version, .mprintf = print};
			char *error;
			sqlite3_loadext_entry init = dlsym(dlopen(argv[1], RTLD_NOW), "sqlite3_extension_init");
			return init(NULL, &error, &api) != SQLITE_ERROR;
		}`, "gcc", "-x", "c", "-", "-o", loader, "-ldl")
	if got := testenv.Run(t, "", loader, extension); !strings.Contains(got, "needs SQLite 3.37 or newer, and this is 3.31.1") {
		t.Errorf("got %q", got)
	}
}

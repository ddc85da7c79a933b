package sqlext_test

import (
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/testenv"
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

func TestFromPython(t *testing.T) {
	python, extension := testenv.Python(t), testenv.Extension(t)
	testenv.Run(t, "", python, "testdata/host_test.py", extension, newFile(t))
	const want = "leaves: 2\nlabel (6 rows; fail: 3, pass: 3)\n├─ hours ≤ 5 → fail (3 rows)\n└─ hours > 5 → pass (3 rows)\n6 hours: pass\n"
	if got := testenv.Run(t, "", python, testenv.Root("examples", "python", "grades.py"), extension); got != want {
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

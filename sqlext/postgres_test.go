package sqlext_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/testenv"
)

// startPostgres starts a server on loopback for one test, and returns the command of its client.
func startPostgres(t *testing.T) []string {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl") // Debian keeps it off the PATH
	if len(found) == 0 {
		found = []string{testenv.Tool(t, "pg_ctl")}
	}
	control := []string{found[len(found)-1]}
	client := filepath.Join(filepath.Dir(control[0]), "psql")
	if os.Geteuid() == 0 { // the server refuses to run as root
		control = []string{testenv.Tool(t, "runuser"), "-u", "nobody", "--", control[0]}
	}
	folder, err := os.MkdirTemp("", "postgres")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	check(t, os.Chmod(folder, 0o777))
	pgCtl := func(args ...string) {
		cmd := exec.Command(control[0], slices.Concat(control[1:], []string{"-D", folder + "/data"}, args)...)
		cmd.Dir = folder
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("pg_ctl %s: %v\n%s", args[0], err, out)
		}
	}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	port := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	listener.Close()
	pgCtl("init", "-o", "--username=test --auth=trust --encoding=UTF8 --locale=C --no-sync")
	pgCtl("start", "--wait", "--log", folder+"/log", "-o", "-h 127.0.0.1 -k '' -p "+port)
	t.Cleanup(func() { pgCtl("stop", "--mode=immediate") })
	return []string{client, "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1",
		"host=127.0.0.1 user=test dbname=postgres client_encoding=UTF8 port=" + port}
}

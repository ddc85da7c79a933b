package testenv

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// A Postgres is a server on loopback, for one test. Its superuser test needs no password; other roles do.
type Postgres struct {
	Address string
	Psql    []string // the command of its client, which prints rows plainly
	control func(args ...string) ([]byte, error)
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// StartPostgres starts one, which also speaks TLS if it is given a certificate and its key.
func StartPostgres(t testing.TB, certificateAndKey []byte) *Postgres {
	if runtime.GOOS == "windows" {
		t.Skip("this test starts PostgreSQL with Unix's commands")
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl") // Debian keeps it off the PATH
	if len(found) == 0 {
		found = []string{Tool(t, "pg_ctl")}
	}
	control, asOwner := found[len(found)-1], []string{"env"}
	if os.Geteuid() == 0 { // the server refuses to run as root
		asOwner = []string{Tool(t, "runuser"), "-u", "nobody", "--"}
	}
	folder, err := os.MkdirTemp("", "postgres")
	Check(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	Check(t, os.Chmod(folder, 0o777))
	run := func(input []byte, command ...string) ([]byte, error) {
		cmd := exec.Command(asOwner[0], slices.Concat(asOwner[1:], command)...)
		cmd.Dir, cmd.Stdin = folder, bytes.NewReader(input)
		return cmd.CombinedOutput()
	}
	must := func(out []byte, err error) {
		if err != nil {
			t.Fatalf("starting PostgreSQL: %v\n%s", err, out)
		}
	}
	port := freePort(t)
	p := &Postgres{Address: "127.0.0.1:" + port, control: func(args ...string) ([]byte, error) {
		return run(nil, slices.Concat([]string{control, "-D", "data"}, args)...)
	}}
	p.Psql = []string{filepath.Join(filepath.Dir(control), "psql"), "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1",
		"host=127.0.0.1 user=test dbname=postgres client_encoding=UTF8 port=" + port}

	must(p.control("init", "-o", "--username=test --encoding=UTF8 --locale=C --no-sync"))
	must(run([]byte("host all test 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"), "tee", "data/pg_hba.conf"))
	options := "-h 127.0.0.1 -k '' -p " + port
	if certificateAndKey != nil {
		must(run(certificateAndKey, "sh", "-c", "umask 077; cat > data/tls.pem"))
		options += " -c ssl=on -c ssl_cert_file=tls.pem -c ssl_key_file=tls.pem"
	}
	must(p.control("start", "--wait", "--log", "log", "-o", options))
	t.Cleanup(p.Kill)
	return p
}

// Kill ends the server at once.
func (p *Postgres) Kill() { p.control("stop", "--mode=immediate") }

// SparkPython is a Python that has pyspark.
func SparkPython(t testing.TB) string {
	t.Helper()
	return pythonWith(t, "DTREE_SPARK_PYTHON", "pyspark")
}

// StartSpark starts a Connect server on loopback, with two executor processes, and gives its URL.
// Each setting is KEY=VALUE.
func StartSpark(t testing.TB, settings ...string) (url string, kill func()) {
	home := strings.TrimSpace(Run(t, "", SparkPython(t), "-c", "import os, pyspark; print(os.path.dirname(pyspark.__file__))"))
	port, folder := freePort(t), t.TempDir()
	cmd := exec.Command(filepath.Join(home, "bin", "spark-submit"), "--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false",
		"--conf", "spark.driver.host=127.0.0.1", "--conf", "spark.driver.bindAddress=127.0.0.1",
		"--conf", "spark.connect.grpc.binding.address=127.0.0.1", "--conf", "spark.connect.grpc.binding.port="+port)
	for _, setting := range settings {
		cmd.Args = append(cmd.Args, "--conf", setting)
	}
	cmd.Args = append(cmd.Args, "--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal")
	log, err := os.Create(filepath.Join(folder, "log"))
	Check(t, err)
	defer log.Close()
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, log, log
	cmd.Env = append(os.Environ(), "SPARK_HOME="+home, "SPARK_LOCAL_IP=127.0.0.1", "SPARK_SCALA_VERSION=2.13")
	Check(t, cmd.Start())
	kill = sync.OnceFunc(func() { // the executors end when they lose their driver
		cmd.Process.Kill()
		cmd.Wait()
	})
	t.Cleanup(kill)
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			conn.Close()
			return "sc://127.0.0.1:" + port, kill
		}
	}
	said, _ := os.ReadFile(log.Name())
	t.Fatalf("Spark did not start:\n%s", said)
	return "", nil
}

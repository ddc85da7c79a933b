//go:build unix

package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A result is one process from start to end.
type result struct {
	seconds, megabytes float64
	predicting         float64 // the seconds that a peer took to predict
	printed            string
}

func (r result) String() string {
	if r.seconds == 0 {
		return "not run"
	}
	return fmt.Sprintf("%.3g s, %.0f MB", r.seconds, r.megabytes)
}

func run(command ...string) (result, error) {
	var said strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr, cmd.Env = &said, append(os.Environ(), "GOMAXPROCS=2")
	start := time.Now()
	out, err := cmd.Output()
	if err != nil {
		return result{}, fmt.Errorf("%.300s: %w: %s", strings.Join(command, " "), err, said.String())
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes
		peak /= 1024
	}
	return result{seconds: time.Since(start).Seconds(), megabytes: peak, printed: strings.TrimSpace(string(out))}, nil
}

// must panics, so that the folder is still removed.
func must(command ...string) result {
	r, err := run(command...)
	if err != nil {
		log.Panic(err)
	}
	return r
}

// medians runs the jobs in turn, round after round, so that a machine whose
// speed drifts treats them alike.
func medians(jobs ...func() result) []result {
	all := make([][]result, len(jobs))
	for range *runs {
		for i, job := range jobs {
			all[i] = append(all[i], job())
		}
	}
	middle := make([]result, len(jobs))
	for i, results := range all {
		slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.seconds, b.seconds) })
		middle[i] = results[len(results)/2]
	}
	return middle
}

func hasShell() bool {
	_, err := exec.LookPath("sqlite3")
	return err == nil
}

func (b *bench) inGo(database, sql string) func() result {
	return func() result { return must(b.sqlrun, "--list", b.path(database), sql) }
}

func (b *bench) inShell(database, sql string) func() result {
	return func() result {
		if b.extension == "" {
			return result{}
		}
		return must("sqlite3", "-cmd", ".load "+b.extension, b.path(database), sql)
	}
}

func times(a, b float64) string {
	if a == 0 || b == 0 {
		return "–"
	}
	return fmt.Sprintf("%.3g×", a/b)
}

func header(titles ...string) {
	fmt.Println()
	row(titles...)
	row(slices.Repeat([]string{"---"}, len(titles))...)
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

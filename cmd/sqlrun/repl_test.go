//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// A terminal is sqlrun on a pseudo-terminal.
type terminal struct {
	*testing.T
	*os.File
	cmd    *exec.Cmd
	mutex  sync.Mutex
	unread []byte
}

// readyForKeys is what the editor prints once it has taken over the terminal.
const readyForKeys = "\x1b[?2004h"

func startTerminal(t *testing.T, home string) *terminal {
	term := &terminal{T: t, cmd: exec.CommandContext(t.Context(), "sqlrun", "--list")}
	term.cmd.Env = append(os.Environ(), "HOME="+home, "TERM=xterm", "INPUTRC="+os.DevNull)
	var err error
	if term.File, err = pty.StartWithSize(term.cmd, &pty.Winsize{Rows: 24, Cols: 80}); err != nil {
		t.Skip("this test needs a pseudo-terminal:", err)
	}
	t.Cleanup(func() { term.Close() })
	go func() {
		for buffer := make([]byte, 1<<16); ; {
			n, err := term.Read(buffer)
			if err != nil {
				return
			}
			term.mutex.Lock()
			term.unread = append(term.unread, buffer[:n]...)
			term.mutex.Unlock()
		}
	}()
	term.expect(readyForKeys)
	return term
}

func (term *terminal) expect(text string) {
	term.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		term.mutex.Lock()
		seen := string(term.unread)
		_, rest, found := strings.Cut(seen, text)
		if found {
			term.unread = []byte(rest)
		}
		if term.mutex.Unlock(); found {
			return
		} else if time.Now().After(deadline) {
			term.Fatalf("%q never came; the last was %q", text, seen[max(0, len(seen)-600):])
		}
	}
}

// enter types keys, and waits for a line of output, if any, and the next prompt.
func (term *terminal) enter(keys, line string) {
	term.Helper()
	if term.WriteString(keys); line != "" {
		term.expect(line + "\r\n")
	}
	term.expect(readyForKeys)
}

func (term *terminal) leave() {
	term.WriteString("\x04")
	if err := term.cmd.Wait(); err != nil {
		term.Error(err)
	}
}

func TestREPL(t *testing.T) {
	const left, up, home, ctrlC, ctrlR = "\x1b[D", "\x1b[A", "\x01", "\x03", "\x12"
	folder := t.TempDir()
	term := startTerminal(t, folder)

	// Editing, several lines, and pasting with a tab in it.
	term.enter("ELECT 6 * ;"+left+"7"+home+"S\x05\r", "42")
	term.enter("SELECT length('ab');"+strings.Repeat(left, 4)+"成绩"+"\x05\r", "4")
	term.enter("SELECT length('a;\rb') +\r100;\r", "104")
	term.enter("\x1b[200~SELECT 1;\rSELECT unicode('\t') + 200;\x1b[201~\r", "209")
	term.enter("SELECT char(27) || '[2J';\r", `\x1b[2J`)

	// Completion of keywords, functions, tables, columns and models.
	term.enter("BEGIN; CREATE TEMP TABLE 成绩表 AS SELECT 1 AS 出勤率, 5 AS y;\r", "")
	term.enter("SELE\t 出\t + binary_e\t0.5) + 300 FROM 成\t;\r", "302.0")
	term.enter("SELECT tree_train('我的模型', '成\t', 'y') ->> 'rows' + 400;\r", "401")
	term.enter(".tr\t 我\t\r", "y → 5 (1 row)")

	// Ctrl-C drops a line, or stops a training; the transaction and its data stay.
	term.enter("SELECT 'abandoned"+ctrlC, "")
	term.WriteString("SELECT tree_train('m', 'WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 300000) " +
		`SELECT i AS x, i % 2 AS y FROM n', 'y', '{"algorithm": "id3"}');` + "\r")
	term.expect("growing")
	term.enter(ctrlC, "error: interrupted")
	term.enter("COMMIT; SELECT y + 500 FROM 成绩表;\r", "505")
	term.enter(".remote wh postgres://me:hunter2@127.0.0.1/shop\r", "")
	term.enter("SELECT 600 + 6;\r", "606")
	term.leave()
	if history, _ := os.ReadFile(filepath.Join(folder, ".sqlrun_history")); !strings.Contains(string(history), ".remote wh") || strings.Contains(string(history), "hunter2") {
		t.Errorf("the history is %s", history)
	}

	// History outlives the run, and can be searched.
	term = startTerminal(t, folder)
	term.enter(up+"\r", "606")
	term.enter(ctrlR+"6 \\* 7\r", "42")
	term.leave()
}

func TestAPlainPromptRunsNoUnfinishedStatement(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	cmd := exec.CommandContext(t.Context(), "sqlrun", path)
	cmd.Env = append(os.Environ(), "TERM=dumb")
	keys, err := pty.Start(cmd)
	if err != nil {
		t.Skip("this test needs a pseudo-terminal:", err)
	}
	defer keys.Close()
	go io.Copy(io.Discard, keys)
	keys.WriteString("CREATE TABLE t AS SELECT 1;\nDELETE FROM t\n\x04")
	testenv.Check(t, cmd.Wait())
	if got := testenv.Run(t, "", "sqlrun", "--list", path, "SELECT count(*) FROM t"); got != "1\n" {
		t.Errorf("the table has %s rows", got)
	}
}

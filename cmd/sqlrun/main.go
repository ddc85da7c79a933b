// Sqlrun is a SQLite shell with decision trees built in. See docs/sqlrun.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/editor"
	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/shell"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
)

// Exit codes.
const (
	failed      = 1
	wrongCall   = 2
	interrupted = 130
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	signal.Ignore(syscall.SIGPIPE) // so that the database is closed first
	shell.HandleSignals()
	budget.OwnCollector()
	c, err := parseCall(args)
	if errors.Is(err, pflag.ErrHelp) {
		return 0
	} else if err != nil {
		fmt.Fprintf(os.Stderr, "sqlrun: %v\nTry 'sqlrun --help'.\n", remote.Redact(err.Error()))
		return wrongCall
	}
	sh, err := shell.Open(c.database, c.settings)
	if err == nil {
		err = sh.Close(c.run(sh))
	}
	if err == nil || isClosedPipe(err) {
		return 0
	}
	shell.Report(err)
	if errors.Is(err, shell.ErrInterrupted) {
		return interrupted
	}
	return failed
}

// run imports, and then runs the scripts and the SQL, or else standard input.
func (c *call) run(sh *shell.Shell) error {
	if c.version {
		return sh.Run("SELECT 'sqlrun ' || tree_version() || ' (SQLite ' || sqlite_version() || ')'")
	}
	for _, file := range c.imports {
		if err := sh.Import(file.path, file.table, c.importOptions); err != nil {
			return err
		}
	}
	for _, path := range c.files {
		if err := sh.RunFile(path); err != nil {
			return err
		}
	}
	for _, sql := range c.sql {
		if err := sh.Run(sql); err != nil {
			return err
		}
	}
	switch {
	case len(c.files)+len(c.sql) > 0:
		return nil
	case term.IsTerminal(int(os.Stdin.Fd())):
		return sh.Interact(editor.New(sh.Complete))
	}
	return sh.RunFile("-")
}

package shell

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/load"
	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/progress"
	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/script"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
)

// ErrInterrupted is the end of work that Ctrl-C stopped.
var ErrInterrupted = errors.New("interrupted")

var errQuit = errors.New("quit")

// Report prints an error.
func Report(err error) { output.Tell("error: " + remote.Redact(err.Error())) }

// RunFile runs a script up to its first error; "-" is standard input.
func (sh *Shell) RunFile(path string) error {
	const mostNested = 32
	if sh.nested == mostNested {
		return fmt.Errorf("scripts are nested more than %d deep; does %s read itself?", mostNested, path)
	}
	sh.nested++
	defer func() { sh.nested-- }()
	file, name := os.Stdin, "stdin"
	if path != "-" {
		err := sh.noteInput(path)
		if err == nil {
			file, err = os.Open(path)
		}
		if err != nil {
			return err
		}
		name = path
		defer file.Close()
	}
	return sh.run(name, transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
}

// Run runs SQL and dot commands up to the first error.
func (sh *Shell) Run(text string) error { return sh.run("", strings.NewReader(text)) }

// run puts the input's name, if it has one, and the line before an error.
func (sh *Shell) run(name string, input io.Reader) error {
	var splitter script.Splitter
	warnOfEncoding := sync.OnceFunc(func() {
		output.Tell("warning: " + cmp.Or(name, "the SQL") + " is not UTF-8, so its accents or Chinese will match nothing in a table; save it as UTF-8")
	})
	for lines, done := bufio.NewReader(input), false; !done; {
		line, err := lines.ReadString('\n')
		done = err == io.EOF
		if err != nil && !done {
			return err
		}
		if !utf8.ValidString(line) {
			warnOfEncoding()
		}
		pieces := splitter.Feed(line)
		if done {
			pieces = append(pieces, splitter.Flush()...)
		}
		for _, piece := range pieces {
			if err := sh.runPiece(piece); err == errQuit || err != nil && name == "" {
				return err
			} else if err != nil {
				return fmt.Errorf("%s:%d: %w", name, piece.Line, err)
			}
		}
	}
	return nil
}

func (sh *Shell) runPiece(piece script.Piece) error {
	if sh.Echo {
		if err := sh.say(remote.Redact(piece.Text)); err != nil {
			return err
		}
	}
	if piece.IsCommand() {
		return sh.command(piece.Text)
	}
	start := time.Now()
	err := sh.query(piece.Text)
	if sh.timer {
		fmt.Fprintf(os.Stderr, "time: %.3f s\n", time.Since(start).Seconds())
	}
	return err
}

// query runs a statement and prints its result.
func (sh *Shell) query(sql string) error {
	return sh.finishFile(fromOnce, sh.watched(func(ctx context.Context, meter *progress.Meter) error {
		defer sh.interruptOn(ctx)()
		stmt, err := sh.conn.Statement(sql)
		if err != nil {
			return sh.advise(sql, err)
		}
		defer stmt.Close()
		to, style := sh.out()
		beforeOutput := func() {}
		if output.Width(to) > 0 {
			beforeOutput = meter.Stop
		}
		return output.Print(to, style, stmt, beforeOutput)
	}))
}

// say prints a text of the shell's own where results go.
func (sh *Shell) say(text string) error {
	to, style := sh.out()
	if style.Format == output.XLSX {
		to = os.Stdout // a workbook holds only results
	}
	if output.Width(to) > 0 {
		text = output.Harmless(text)
	}
	_, err := fmt.Fprintln(to, text)
	return err
}

// Import loads a file into a table, which is named after the file unless given.
func (sh *Shell) Import(path, table string, options load.Options) error {
	if err := sh.noteInput(path); err != nil {
		return err
	}
	return sh.watched(func(ctx context.Context, meter *progress.Meter) error {
		report, err := load.File(ctx, sh.conn, path, table, options, meter)
		meter.Stop()
		if err == nil {
			output.Tell(report.Summary)
			for _, note := range report.Notes {
				meter.Warn(note)
			}
		}
		return err
	})
}

// watched runs work that shows its progress, and that Ctrl-C cancels.
func (sh *Shell) watched(work func(context.Context, *progress.Meter) error) error {
	ctx, stop := untilInterrupt()
	defer stop()
	meter := progress.Start()
	defer meter.Stop()
	sh.conn.Watch(meter)
	err := work(ctx, meter)
	if err != nil && ctx.Err() != nil {
		meter.Stop()
		if output.Width(os.Stderr) > 0 {
			fmt.Fprint(os.Stderr, "\r\x1b[K") // the ^C that the terminal echoed
		}
		return ErrInterrupted
	}
	return err
}

// interruptOn interrupts SQLite when ctx ends, until the result is called. It
// does so repeatedly, as a statement that is just starting forgets.
func (sh *Shell) interruptOn(ctx context.Context) (stop func()) {
	finished, stopped := make(chan struct{}), make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			sh.conn.Interrupt()
			select {
			case <-finished:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	})
	return func() {
		close(finished)
		if !cancel() {
			<-stopped
		}
	}
}

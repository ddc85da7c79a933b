package shell

import (
	"io"
	"runtime"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
)

// An Editor reads what a user types: whole statements, or a dot command.
type Editor interface {
	// Read returns "" for input that was abandoned, and io.EOF at the end.
	Read() (string, error)
}

// Interact runs what the user types until they leave. An error ends only its statement.
func (sh *Shell) Interact(editor Editor) error {
	where := "in memory and ends with sqlrun; .open FILE starts one on disk"
	if sh.path != "" {
		where = sh.path
	}
	output.Tell("sqlrun: SQLite with decision trees. Type .help for help, and .quit to leave.\nThe database is " + where + ".")
	for {
		text, err := read(editor)
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := sh.Run(text); err == errQuit {
			return nil
		} else if err != nil {
			Report(err)
		}
	}
}

// read waits for input. At Ctrl-C, Windows' console ends the read as if the input had ended,
// and sends the signal a moment later. That must only drop what was typed.
func read(editor Editor) (string, error) {
	if runtime.GOOS != "windows" {
		return editor.Read()
	}
	ctx, stop := untilInterrupt()
	defer stop()
	text, err := editor.Read()
	if err != nil {
		const moment = 200 * time.Millisecond
		select {
		case <-ctx.Done():
			output.Tell("")
			return "", nil
		case <-time.After(moment):
		}
	}
	return text, err
}

package shell

import (
	"io"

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
	output.Tell("sqlrun: SQLite with decision trees. Type .help for help, Ctrl-D to leave.\nThe database is " + where + ".")
	for {
		text, err := editor.Read()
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

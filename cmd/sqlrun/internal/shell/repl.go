package shell

import (
	"fmt"
	"io"
	"os"
)

// An Editor reads what a user types: whole statements, or a dot command.
type Editor interface {
	// Read returns "" for input that was abandoned, and io.EOF at the end.
	Read() (string, error)
}

// Interact runs what the user types until they leave. An error ends only its statement.
func (sh *Shell) Interact(editor Editor) error {
	where := "in memory, so nothing is kept (.open FILE keeps it)"
	if sh.path != "" {
		where = sh.path
	}
	fmt.Fprintf(os.Stderr, "sqlrun: SQLite with decision trees. Type .help for help, Ctrl-D to leave.\nThe database is %s.\n", where)
	for {
		text, err := editor.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := sh.Run("", text); err == errQuit {
			return nil
		} else if err != nil {
			Report(err)
		}
	}
}

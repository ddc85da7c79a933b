// Package shell runs statements and dot commands on one connection.
package shell

import (
	"cmp"
	"os"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
)

// Settings are how a shell starts.
type Settings struct {
	Style      output.Style
	OutputFile string
	ReadOnly   bool
	Echo       bool
}

// A Shell holds one connection for as long as it lives, so that transactions,
// TEMP tables and a database in memory last from one statement to the next.
type Shell struct {
	Settings
	*database
	files  [3]*output.File // from --output, .output and .once; the last that is set counts
	timer  bool
	nested int // scripts inside scripts
}

// The places in Shell.files.
const (
	fromFlag = iota
	fromOutput
	fromOnce
)

// Open starts a shell on a database file, or in memory if path is empty.
func Open(path string, settings Settings) (*Shell, error) {
	db, err := openDatabase(path, settings.ReadOnly)
	if err != nil {
		return nil, err
	}
	sh := &Shell{Settings: settings, database: db}
	if settings.OutputFile != "" {
		if sh.files[fromFlag], err = output.Create(settings.OutputFile, true); err != nil {
			db.close()
			return nil, err
		}
	}
	return sh, nil
}

// Close ends the shell, given how its work ended, and returns the first error.
func (sh *Shell) Close(err error) error {
	if err == errQuit {
		err = nil
	}
	for place := range sh.files {
		err = sh.finishFile(place, err)
	}
	return cmp.Or(err, sh.close())
}

func (sh *Shell) finishFile(place int, err error) error {
	if file := sh.files[place]; file != nil {
		sh.files[place] = nil
		return file.Finish(err)
	}
	return err
}

// out is where results go now, and in what style.
func (sh *Shell) out() (*os.File, output.Style) {
	to, style := os.Stdout, sh.Style
	for place, file := range sh.files {
		if file == nil {
			continue
		}
		to, style.Format, style.Workbook = file.File, cmp.Or(file.Format, sh.Style.Format), file.Workbook
		if place == fromFlag && file.Workbook == nil {
			style.Format = cmp.Or(sh.Style.Format, file.Format)
		}
	}
	return to, style
}

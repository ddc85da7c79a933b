// Package shell runs statements and dot commands on one connection.
package shell

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
)

// Settings are how a shell starts.
type Settings struct {
	Style      output.Style
	OutputFile string
	// EscapeFormulas, unless given, holds for files, which people open in spreadsheets.
	EscapeFormulas *bool
	ReadOnly       bool
	Echo           bool
}

// A Shell holds one connection for as long as it lives, so that transactions,
// TEMP tables and a database in memory last from one statement to the next.
type Shell struct {
	Settings
	*database
	files  [3]*output.File // from --output, .output and .once; the last that is set counts
	timer  bool
	inputs []string // the files that have been imported or run
	nested int      // scripts inside scripts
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
		if sh.files[fromFlag], err = sh.create(settings.OutputFile, true); err != nil {
			db.close()
			return nil, err
		}
	}
	return sh, nil
}

// create opens a file for results, unless that would overwrite what the shell reads.
func (sh *Shell) create(path string, draft bool) (*output.File, error) {
	if isSameFile(path, sh.path) {
		return nil, fmt.Errorf("%s is the database; write the results to another file", path)
	} else if slices.ContainsFunc(sh.inputs, func(input string) bool { return isSameFile(path, input) }) {
		return nil, errOverwrites(path)
	}
	return output.Create(path, draft)
}

// noteInput refuses a file that results are about to replace.
func (sh *Shell) noteInput(path string) error {
	if path == "-" {
		path = "/dev/stdin"
	}
	if sh.inputs = append(sh.inputs, path); slices.ContainsFunc(sh.files[:], func(f *output.File) bool { return f != nil && isSameFile(path, f.Path) }) {
		return errOverwrites(path)
	}
	return nil
}

func errOverwrites(path string) error {
	return fmt.Errorf("%s is an input, which the results would overwrite; write them to another file", path)
}

func isSameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && first.Mode().IsRegular() && os.SameFile(first, second)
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
		style.EscapeFormulas = !file.IsDevice
		if place == fromFlag && file.Workbook == nil {
			style.Format = cmp.Or(sh.Style.Format, file.Format)
		}
	}
	if sh.EscapeFormulas != nil {
		style.EscapeFormulas = *sh.EscapeFormulas
	}
	return to, style
}

package output

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A File is somewhere that results go in place of standard output.
type File struct {
	*os.File
	Path     string    // that was asked for
	Format   Format    // that its extension asks for, or ""
	Workbook *Workbook // of an XLSX file, which is written at the end
	IsDevice bool      // such as a pipe, which a program reads
	final    string    // the path that it takes on Finish, if it is a draft
}

// Create opens a file for results. A draft is written beside the path, and
// only takes its place on Finish, so that a failure leaves the old file whole.
// (renameio does the same, but does not build for Windows.)
func Create(path string, draft bool) (*File, error) {
	format, err := FormatOf(path)
	if err != nil {
		return nil, err
	}
	if isDatabase(path) {
		return nil, fmt.Errorf("%s is a SQLite database; write the results to another file", path)
	}
	f := &File{Path: path, Format: format}
	if format == XLSX {
		f.Workbook = newWorkbook()
	}
	old, err := os.Stat(path)
	if f.IsDevice = err == nil && !old.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/"); !draft || f.IsDevice {
		if f.File, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666); err != nil {
			return nil, err
		}
		return f, nil
	}
	path = followLinks(path)
	f.final = path
	path = filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d.draft", filepath.Base(path), os.Getpid()))
	drafts.Lock()
	defer drafts.Unlock()
	if f.File, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", f.final, err.(*os.PathError).Err)
	}
	drafts.files = append(drafts.files, f.File)
	if old != nil {
		f.Chmod(old.Mode())
	}
	return f, nil
}

// followLinks gives the file that a path leads to, which need not exist yet. A draft must replace that, and not a link to it.
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		} else if folder, _ := filepath.EvalSymlinks(filepath.Dir(path)); !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
}

// drafts are those that are not finished.
var drafts struct {
	sync.Mutex
	files []*os.File
}

// RemoveDrafts is for a program that is about to end. It keeps the lock, so
// that no draft is made or finished afterwards.
func RemoveDrafts() {
	drafts.Lock()
	for _, draft := range drafts.files {
		draft.Close() // Windows will not remove an open file
		os.Remove(draft.Name())
	}
}

func isDatabase(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 16)
	file.Read(head)
	return string(head) == "SQLite format 3\x00"
}

// Finish closes the file. A draft is kept if the work had no error, and else removed.
func (f *File) Finish(workErr error) error {
	if f.Workbook != nil {
		workErr = f.Workbook.finish(f.File, workErr)
	}
	err := cmp.Or(workErr, f.Close())
	if f.final == "" {
		return err
	}
	drafts.Lock()
	defer drafts.Unlock()
	drafts.files = slices.DeleteFunc(drafts.files, func(draft *os.File) bool { return draft == f.File })
	if err == nil {
		err = f.replace()
	}
	if err != nil {
		os.Remove(f.Name())
	}
	return err
}

// replace puts the draft in the old file's place, which Windows refuses while that is open.
func (f *File) replace() error {
	if err := os.Rename(f.Name(), f.final); err != nil {
		return fmt.Errorf("cannot replace %s (%w); if a program has it open, close it there", f.final, errors.Unwrap(err))
	}
	return nil
}

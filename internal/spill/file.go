// Package spill keeps what does not fit in memory in temporary files.
//
// Its functions return no errors. A full disk or an ended context aborts the
// whole job, through [work.Abort].
package spill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Space is the temporary files of one job. It is safe for concurrent use.
type Space struct {
	// BlockBytes is about how much of a Table is read at a time.
	BlockBytes int

	lock     sync.Mutex
	files    []*File
	isClosed bool
}

// A File is temporary. Where the system allows, it has no name from the start,
// so that not even a killed process leaves it behind.
type File struct {
	file *os.File
	end  atomic.Int64
}

// NewFile makes an empty file in the system's temporary folder.
func (s *Space) NewFile() *File {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.isClosed {
		check(os.ErrClosed)
	}
	file, err := os.CreateTemp("", "sqlite-dtree-")
	check(err)
	os.Remove(file.Name()) // Windows refuses, and Close tries again
	f := &File{file: file}
	s.files = append(s.files, f)
	return f
}

// Close removes all the files. Work that still uses them fails.
func (s *Space) Close() {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, f := range s.files {
		f.Close()
	}
	s.files, s.isClosed = nil, true
}

// Close removes the file.
func (f *File) Close() {
	if f.file.Close() == nil && runtime.GOOS == "windows" {
		os.Remove(f.file.Name())
	}
}

// Reserve sets aside that many bytes, and says where. They take no disk until they are written.
func (f *File) Reserve(bytes int64) int64 { return f.end.Add(bytes) - bytes }

// Read fills items, which hold no pointers, with what has been written.
func Read[T any](f *File, items []T, at int64) {
	_, err := f.file.ReadAt(as[byte](items), at)
	check(err)
}

// Write stores items, which hold no pointers.
func Write[T any](f *File, items []T, at int64) {
	_, err := f.file.WriteAt(as[byte](items), at)
	check(err)
}

// as views memory as another type. The files never leave the machine, so its byte order will do.
func as[To, From any](items []From) []To {
	bytes := len(items) * int(unsafe.Sizeof(*new(From)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(items))), bytes/int(unsafe.Sizeof(*new(To))))
}

func check(err error) {
	if err == nil {
		return
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	work.Abort(fmt.Errorf(`the rows do not fit in memory, and the temporary file in %s failed: %w; make room there, set TMPDIR to a larger disk, or raise "max_memory_mb"`, os.TempDir(), err))
}

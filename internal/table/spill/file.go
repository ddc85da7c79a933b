package spill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/scratch"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
)

// A File is temporary: not even a killed process leaves it behind.
type File struct {
	file *os.File
	end  atomic.Int64
}

// NewFile makes an empty file in the system's temporary folder, which lasts until the space is closed.
func (s *Space) NewFile() *File {
	f := &File{}
	s.ifOpen(func() {
		var err error
		f.file, err = scratch.Create("sqlite-dtree-")
		check(err)
		s.cleanUps = append(s.cleanUps, func() { f.file.Close() })
	})
	return f
}

// reserve sets aside that many bytes, and says where.
func (f *File) reserve(bytes int64) int64 { return f.end.Add(bytes) - bytes }

// read fills items, which hold no pointers, with what has been written.
func read[T any](f *File, items []T, at int64) {
	_, err := f.file.ReadAt(As[byte](items), at)
	check(err)
}

// write stores items, which hold no pointers.
func write[T any](f *File, items []T, at int64) {
	_, err := f.file.WriteAt(As[byte](items), at)
	check(err)
}

// As views memory as another type without pointers. The files never leave the machine, so its byte order will do.
func As[To, From any](items []From) []To {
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
	work.Abort(fmt.Errorf(`the rows do not fit in memory, and the temporary file in %s failed (%w); make room there, set %s to a folder that has room, or raise "max_memory_mb"`,
		os.TempDir(), err, scratch.FolderVariable))
}

package modernc

import (
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite reads the overflow pages of a long row past its cache, if the file says that it can be read in
// parts. On a table of hundreds of columns that is a system call for each cell. So the file says that it cannot.

// fileMethods are a file's own methods, but for that one answer.
type fileMethods struct {
	sqlite3.Tsqlite3_io_methods
	characteristics uintptr // the original method
}

// changedMethods maps the address of each kind of file's methods to that of its fileMethods.
var changedMethods sync.Map

// cacheOverflowPages does nothing to a database that has no file.
func (c *conn) cacheOverflowPages() {
	out := c.tls.Alloc(pointerSize)
	defer c.tls.Free(pointerSize)
	if sqlite3.Xsqlite3_file_control(c.tls, c.db, 0, sqlite3.SQLITE_FCNTL_FILE_POINTER, out) != sqlite3.SQLITE_OK {
		return
	}
	file := at[sqlite3.Tsqlite3_file](*at[uintptr](out))
	if file == nil || file.FpMethods == 0 {
		return
	}
	changed, isKnown := changedMethods.Load(file.FpMethods)
	if !isKnown {
		address, own := allocate(c.tls, unsafe.Sizeof(fileMethods{})), at[sqlite3.Tsqlite3_io_methods](file.FpMethods)
		if address == 0 {
			return
		}
		*at[fileMethods](address) = fileMethods{*own, own.FxDeviceCharacteristics}
		at[fileMethods](address).FxDeviceCharacteristics = callback(withoutPartialReads)
		changed, _ = changedMethods.LoadOrStore(file.FpMethods, address)
	}
	file.FpMethods = changed.(uintptr)
}

func withoutPartialReads(tls *libc.TLS, file uintptr) int32 {
	original := &at[fileMethods](at[sqlite3.Tsqlite3_file](file).FpMethods).characteristics
	return (*(*func(*libc.TLS, uintptr) int32)(unsafe.Pointer(original)))(tls, file) &^ sqlite3.SQLITE_IOCAP_SUBPAGE_READ
}

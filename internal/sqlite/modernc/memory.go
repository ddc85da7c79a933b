// Package modernc hosts the functions in modernc.org/sqlite, which is SQLite
// translated to Go. The driver's own function API has no connection handle
// and no flags, so this package speaks the C API of the translation.
package modernc

import (
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

const pointerSize = int(unsafe.Sizeof(uintptr(0)))

// at is the C object at an address, which is outside Go's heap.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// array is n C objects at an address.
func array[T any](address uintptr, n int32) []T {
	if address == 0 {
		return nil
	}
	return unsafe.Slice(at[T](address), n)
}

// callback is a top-level function as the translation takes it: the word that
// a Go func value is, which for such a function never moves.
func callback[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

// allocate returns zeroed memory that sqlite3_free releases, or 0.
func allocate(tls *libc.TLS, size uintptr) uintptr {
	address := sqlite3.Xsqlite3_malloc64(tls, uint64(size))
	clear(array[byte](address, int32(size)))
	return address
}

// copyOut puts bytes, and a NUL, in memory that sqlite3_free releases.
func copyOut[B string | []byte](tls *libc.TLS, bytes B) uintptr {
	address := sqlite3.Xsqlite3_malloc64(tls, uint64(len(bytes))+1)
	if address != 0 {
		out := unsafe.Slice(at[byte](address), len(bytes)+1)
		out[copy(out, bytes)] = 0
	}
	return address
}

// readValue borrows a sqlite3_value. Most are read from the struct itself,
// which is several times quicker than a call for the type, data and length.
func readValue(tls *libc.TLS, address uintptr, out *value.Value) {
	switch v := at[sqlite3.Tsqlite3_value](address); {
	case v.Fflags&sqlite3.MEM_AffMask == sqlite3.MEM_Real:
		*out = value.Float(v.Fu.Fr)
	case v.Fflags&sqlite3.MEM_AffMask == sqlite3.MEM_Int:
		*out = value.Int(*(*int64)(unsafe.Pointer(&v.Fu)))
	case v.Fflags&(sqlite3.MEM_AffMask|sqlite3.MEM_Subtype) == sqlite3.MEM_Str && v.Fenc == sqlite3.SQLITE_UTF8:
		*out = value.TextBytes(array[byte](v.Fz, v.Fn))
	default:
		*out = readAnyValue(tls, address)
	}
}

func readAnyValue(tls *libc.TLS, address uintptr) value.Value {
	switch sqlite3.Xsqlite3_value_type(tls, address) {
	case sqlite3.SQLITE_INTEGER:
		return value.Int(sqlite3.Xsqlite3_value_int64(tls, address))
	case sqlite3.SQLITE_FLOAT:
		return value.Float(sqlite3.Xsqlite3_value_double(tls, address))
	case sqlite3.SQLITE_TEXT:
		text := array[byte](sqlite3.Xsqlite3_value_text(tls, address), sqlite3.Xsqlite3_value_bytes(tls, address))
		if sqlite3.Xsqlite3_value_subtype(tls, address) == host.JSONSubtype {
			return value.JSONText(text)
		}
		return value.TextBytes(text)
	case sqlite3.SQLITE_BLOB:
		return value.Blob(array[byte](sqlite3.Xsqlite3_value_blob(tls, address), sqlite3.Xsqlite3_value_bytes(tls, address)))
	}
	return value.Value{}
}

func readArgs(tls *libc.TLS, room []value.Value, argv uintptr) []value.Value {
	for i, address := range array[uintptr](argv, int32(len(room))) {
		readValue(tls, address, &room[i])
	}
	return room
}

// smallValue is the most bytes that are staged on the C stack, not allocated.
const smallValue = 1024

// stage puts bytes in C memory for SQLite to take, and says how to release
// them. Call unstage once SQLite has taken them.
func stage(tls *libc.TLS, bytes []byte) (address, destructor uintptr) {
	const transient = ^uintptr(0)
	address = tls.Alloc(smallValue)
	if len(bytes) > smallValue {
		return copyOut(tls, bytes), callback(sqlite3.Xsqlite3_free)
	}
	copy(array[byte](address, smallValue), bytes)
	return address, transient
}

func unstage(tls *libc.TLS) { tls.Free(smallValue) }

func setResult(tls *libc.TLS, ctx uintptr, v value.Value, err error) {
	switch {
	case err != nil:
		setError(tls, ctx, err)
	case v.Type() == value.IntType:
		sqlite3.Xsqlite3_result_int64(tls, ctx, v.Int())
	case v.Type() == value.FloatType:
		sqlite3.Xsqlite3_result_double(tls, ctx, v.Float())
	case v.Type() == value.NullType:
		sqlite3.Xsqlite3_result_null(tls, ctx)
	default:
		switch address, destructor := stage(tls, v.Bytes()); {
		case address == 0:
			sqlite3.Xsqlite3_result_error_nomem(tls, ctx)
		case v.Type() == value.BlobType:
			sqlite3.Xsqlite3_result_blob64(tls, ctx, address, uint64(len(v.Bytes())), destructor)
		default:
			sqlite3.Xsqlite3_result_text64(tls, ctx, address, uint64(len(v.Bytes())), destructor, sqlite3.SQLITE_UTF8)
		}
		unstage(tls)
		if value.IsJSON(v) {
			sqlite3.Xsqlite3_result_subtype(tls, ctx, host.JSONSubtype)
		}
	}
}

func setError(tls *libc.TLS, ctx uintptr, err error) {
	message := copyOut(tls, err.Error())
	sqlite3.Xsqlite3_result_error(tls, ctx, message, -1)
	sqlite3.Xsqlite3_result_error_code(tls, ctx, int32(host.CodeOf(err)))
	sqlite3.Xsqlite3_free(tls, message)
}

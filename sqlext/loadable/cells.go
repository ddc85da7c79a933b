//go:build loadable

package main

// #include "bridge.h"
import "C"

import (
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// readCells fills values from as many cells, borrowing their bytes.
func readCells(first *C.cell, values []value.Value) []value.Value {
	cells := unsafe.Slice(first, len(values))
	for i := range values {
		switch c, v := &cells[i], &values[i]; c._type {
		case C.CELL_INT:
			*v = value.Int(int64(c.integer))
		case C.CELL_FLOAT:
			*v = value.Float(float64(c.real))
		case C.CELL_TEXT:
			*v = value.TextBytes(unsafe.Slice((*byte)(c.bytes), c.integer))
		case C.CELL_BLOB:
			*v = value.Blob(unsafe.Slice((*byte)(c.bytes), c.integer))
		default:
			*v = value.Value{}
		}
	}
	return values
}

// rawCell is C.cell with its pointer as a number. Writing a Go pointer field
// would show the garbage collector whatever the memory held before.
type rawCell struct {
	kind, integer int64
	real          float64
	bytes         uintptr
}

// reply copies values, or else an error's message, into C's memory.
func reply(out *C.reply, err error, values ...value.Value) {
	out.code = 0
	if err != nil {
		out.code, values = C.int(host.CodeOf(err)), []value.Value{value.Text(err.Error())}
	}
	at := len(values) * C.sizeof_cell
	size := at + 1
	for i := range values {
		size += len(values[i].Bytes())
	}
	space := unsafe.Pointer(&out.small)
	if size > int(unsafe.Sizeof(out.small)) {
		space = C.reply_space(out, C.size_t(size))
		if space == nil {
			out.code, out.count = host.CodeNoMemory, 0
			return
		}
	}
	out.cells, out.count = (*C.cell)(space), C.int(len(values))
	cells, bytes := unsafe.Slice((*rawCell)(space), len(values)), unsafe.Slice((*byte)(space), size)
	for i := range values {
		v := &values[i]
		cells[i] = rawCell{int64(v.Type()), v.Int(), v.Float(), uintptr(space) + uintptr(at)}
		if v.Type() >= value.TextType {
			cells[i].integer = int64(copy(bytes[at:], v.Bytes()))
			at += len(v.Bytes())
		}
		if value.IsJSON(*v) {
			cells[i].kind = C.CELL_JSON
		}
	}
}

//go:build loadable

// Loadable is dtree.so, or dtree.dll or dtree.dylib: the functions as an extension for any other SQLite.
//
//	go build -tags loadable -buildmode=c-shared -o dtree.so ./sqlext/loadable
//
// The tag lets everything else build without a C compiler or SQLite's header.
package main

/*
#cgo CFLAGS: -O2 -Wall -fvisibility=hidden
#include "bridge.h"
*/
import "C"

import (
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/functions"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func main() {}

// The library has a Go runtime of its own.
func init() { budget.OwnCollector() }

type handle = C.uintptr_t

var (
	registered host.Handles[host.Function]
	calls      host.Handles[host.Call]
	groups     host.Handles[host.Group]
	cursors    host.Handles[host.Cursor]
)

//export goRegister
func goRegister(db *C.sqlite3, version C.int) C.int {
	list := functions.For(conn{db})
	for i := range list {
		f, name := &list[i], C.CString(list[i].Name)
		code := C.register_function(db, handle(registered.Add(f)), name, kindOf(f), C.int(f.Arity()), C.int(f.Flags(int(version))), C.int(host.MemoKey(i)))
		C.free(unsafe.Pointer(name))
		if code != 0 {
			return code
		}
	}
	return 0
}

func kindOf(f *host.Function) C.int {
	switch {
	case f.Scalar != nil:
		return C.KIND_SCALAR
	case f.IsWindow:
		return C.KIND_WINDOW
	case f.Aggregate != nil:
		return C.KIND_AGGREGATE
	case f.Safety == host.Direct:
		return C.KIND_DIRECT_TABLE
	}
	return C.KIND_TABLE
}

//export goReleaseFunction
func goReleaseFunction(function handle) { registered.Remove(uintptr(function)) }

//export goReleaseCall
func goReleaseCall(call handle) { calls.Remove(uintptr(call)) }

//export goCallScalar
func goCallScalar(function, known handle, args *C.cell, argc C.int, out *C.reply) handle {
	if known == 0 {
		known = handle(calls.Add(registered.Get(uintptr(function)).NewCall()))
	}
	call := calls.Get(uintptr(known))
	result, err := call.Run(readCells(args, call.Room(int(argc))))
	reply(out, err, result)
	return known
}

//export goStep
func goStep(function, known handle, args *C.cell, argc, inverse C.int, out *C.reply) handle {
	if known == 0 {
		known = handle(groups.Add(registered.Get(uintptr(function)).NewGroup()))
	}
	group := groups.Get(uintptr(known))
	if err := group.Step(readCells(args, group.Room(int(argc))), inverse != 0); err != nil {
		reply(out, err)
	}
	return known
}

//export goValue
func goValue(group handle, final C.int, out *C.reply) {
	result, err := groups.Get(uintptr(group)).Value()
	reply(out, err, result)
	if final != 0 {
		groups.Remove(uintptr(group))
	}
}

//export goSchema
func goSchema(function handle) *C.char { return C.CString(registered.Get(uintptr(function)).Schema()) }

//export goPlan
func goPlan(function handle, list *C.constraint, n C.int, columnsRead C.ulonglong, out *C.plan) C.int {
	offered := unsafe.Slice(list, n)
	constraints := make([]host.Constraint, n)
	for i, c := range offered {
		constraints[i] = host.Constraint{Column: int(c.column), IsEqual: c.is_equal != 0, Usable: c.usable != 0, IsBinary: c.is_binary != 0, MayBeList: c.may_be_list != 0}
	}
	number, cost, rows, usable := registered.Get(uintptr(function)).Plan(constraints, uint64(columnsRead))
	for i, c := range constraints {
		offered[i].argument, offered[i].omit = C.int(c.Argument), C.int(value.Bool(c.Omit).Int())
	}
	*out = C.plan{C.int(number), C.double(cost), C.double(rows)}
	return C.int(value.Bool(usable).Int())
}

//export goOpen
func goOpen(function handle) handle {
	return handle(cursors.Add(registered.Get(uintptr(function)).NewCursor()))
}

//export goClose
func goClose(cursor handle) { cursors.Remove(uintptr(cursor)).Close() }

//export goFilter
func goFilter(cursor handle, plan C.int, args *C.cell, argc C.int, out *C.reply) C.int64_t {
	c := cursors.Get(uintptr(cursor))
	err := c.Filter(int(plan), readCells(args, make([]value.Value, argc)))
	reply(out, err, c.Shown()...)
	return C.int64_t(c.RowID)
}

//export goNext
func goNext(cursor handle, out *C.reply) C.int64_t {
	c := cursors.Get(uintptr(cursor))
	err := c.Next()
	reply(out, err, c.Shown()...)
	return C.int64_t(c.RowID)
}

//export goColumn
func goColumn(cursor handle, i C.int, out *C.reply) {
	reply(out, nil, cursors.Get(uintptr(cursor)).Column(int(i)))
}

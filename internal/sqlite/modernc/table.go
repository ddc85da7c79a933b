package modernc

import (
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// SQLite's structs, each with our handle after it.
type (
	virtualTable struct {
		sqlite3.Tsqlite3_vtab
		binding uintptr
	}
	virtualCursor struct {
		sqlite3.Tsqlite3_vtab_cursor
		cursor uintptr
	}
)

var (
	tableModule uintptr // serves every table function, and is never freed
	cursors     host.Handles[host.Cursor]
)

func newTableModule(tls *libc.TLS) uintptr {
	address := allocate(tls, unsafe.Sizeof(sqlite3.Tsqlite3_module{}))
	if address != 0 {
		*at[sqlite3.Tsqlite3_module](address) = sqlite3.Tsqlite3_module{
			FxConnect: callback(connectTable), FxBestIndex: callback(bestIndex), FxDisconnect: callback(disconnectTable),
			FxOpen: callback(openCursor), FxClose: callback(closeCursor), FxFilter: callback(filter),
			FxNext: callback(next), FxEof: callback(isDone), FxColumn: callback(column), FxRowid: callback(rowID),
		}
	}
	return address
}

func connectTable(tls *libc.TLS, db, handle uintptr, _ int32, _, out, _ uintptr) int32 {
	b := bindings.Get(handle)
	schema := copyOut(tls, b.Schema())
	defer sqlite3.Xsqlite3_free(tls, schema)
	if code := sqlite3.Xsqlite3_declare_vtab(tls, db, schema); code != sqlite3.SQLITE_OK {
		return code
	}
	if b.Safety == host.Direct {
		sqlite3.Xsqlite3_vtab_config(tls, db, sqlite3.SQLITE_VTAB_DIRECTONLY, 0)
	} else {
		sqlite3.Xsqlite3_vtab_config(tls, db, sqlite3.SQLITE_VTAB_INNOCUOUS, 0)
	}
	table := allocate(tls, unsafe.Sizeof(virtualTable{}))
	if table == 0 {
		return sqlite3.SQLITE_NOMEM
	}
	at[virtualTable](table).binding, *at[uintptr](out) = handle, table
	return sqlite3.SQLITE_OK
}

func disconnectTable(tls *libc.TLS, table uintptr) int32 {
	sqlite3.Xsqlite3_free(tls, table)
	return sqlite3.SQLITE_OK
}

func bestIndex(tls *libc.TLS, table, address uintptr) int32 {
	info := at[sqlite3.Tsqlite3_index_info](address)
	var constraints []host.Constraint
	for i, c := range array[sqlite3.Tsqlite3_index_constraint](info.FaConstraint, info.FnConstraint) {
		equal := c.Fop == sqlite3.SQLITE_INDEX_CONSTRAINT_EQ
		constraints = append(constraints, host.Constraint{
			Column: int(c.FiColumn), IsEqual: equal, Usable: c.Fusable != 0,
			IsBinary:  equal && libc.GoString(sqlite3.Xsqlite3_vtab_collation(tls, address, int32(i))) == "BINARY",
			MayBeList: equal && sqlite3.Xsqlite3_vtab_in(tls, address, int32(i), -1) != 0,
		})
	}
	plan, cost, rows, ok := bindings.Get(at[virtualTable](table).binding).Plan(constraints, uint64(info.FcolUsed))
	if !ok {
		return sqlite3.SQLITE_CONSTRAINT
	}
	usage := array[sqlite3.Tsqlite3_index_constraint_usage](info.FaConstraintUsage, info.FnConstraint)
	for i, c := range constraints {
		usage[i].FargvIndex, usage[i].Fomit = int32(c.Argument), uint8(value.Bool(c.Omit).Int())
	}
	info.FidxNum, info.FestimatedCost, info.FestimatedRows = int32(plan), cost, int64(rows)
	return sqlite3.SQLITE_OK
}

func openCursor(tls *libc.TLS, table, out uintptr) int32 {
	address := allocate(tls, unsafe.Sizeof(virtualCursor{}))
	if address == 0 {
		return sqlite3.SQLITE_NOMEM
	}
	at[virtualCursor](address).cursor = cursors.Add(bindings.Get(at[virtualTable](table).binding).NewCursor())
	*at[uintptr](out) = address
	return sqlite3.SQLITE_OK
}

func cursorAt(address uintptr) *host.Cursor { return cursors.Get(at[virtualCursor](address).cursor) }

func tableOf(cursor uintptr) *virtualTable { return at[virtualTable](at[virtualCursor](cursor).FpVtab) }

func closeCursor(tls *libc.TLS, address uintptr) int32 {
	enter(tls, tableOf(address).binding)
	cursors.Remove(at[virtualCursor](address).cursor).Close()
	sqlite3.Xsqlite3_free(tls, address)
	return sqlite3.SQLITE_OK
}

func filter(tls *libc.TLS, address uintptr, plan int32, _ uintptr, argc int32, argv uintptr) int32 {
	enter(tls, tableOf(address).binding)
	return report(tls, address, cursorAt(address).Filter(int(plan), readArgs(tls, make([]value.Value, argc), argv)))
}

func next(tls *libc.TLS, address uintptr) int32 {
	enter(tls, tableOf(address).binding)
	return report(tls, address, cursorAt(address).Next())
}

func report(tls *libc.TLS, cursor uintptr, err error) int32 {
	if err == nil {
		return sqlite3.SQLITE_OK
	}
	table := tableOf(cursor)
	sqlite3.Xsqlite3_free(tls, table.FzErrMsg)
	table.FzErrMsg = copyOut(tls, err.Error())
	return int32(host.CodeOf(err))
}

func isDone(_ *libc.TLS, address uintptr) int32 {
	return int32(value.Bool(cursorAt(address).Row == nil).Int())
}

func column(tls *libc.TLS, address, ctx uintptr, i int32) int32 {
	setResult(tls, ctx, cursorAt(address).Column(int(i)), nil)
	return sqlite3.SQLITE_OK
}

func rowID(_ *libc.TLS, address, out uintptr) int32 {
	*at[int64](out) = cursorAt(address).RowID
	return sqlite3.SQLITE_OK
}

package modernc

import (
	"fmt"
	"sync"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/functions"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

// A binding is one function of one connection.
type binding struct {
	*host.Function
	conn    *conn
	memoKey int32
}

var (
	conns    host.Handles[conn]
	bindings host.Handles[binding]
	calls    host.Handles[host.Call]
	groups   host.Handles[host.Group]
)

// Register gives the functions to every connection opened from now on. Calling
// it again is harmless.
var Register = sync.OnceValue(register)

func register() error {
	tls := libc.NewTLS()
	defer tls.Close()
	tableModule = newTableModule(tls)
	if code := sqlite3.Xsqlite3_auto_extension(tls, callback(connect)); code != sqlite3.SQLITE_OK || tableModule == 0 {
		return fmt.Errorf("SQLite refused the extension with code %d", code)
	}
	return nil
}

func connect(tls *libc.TLS, db, _, _ uintptr) int32 {
	if err := bindAll(tls, &conn{db: db, tls: tls}); err != nil {
		return int32(host.CodeOf(err))
	}
	return sqlite3.SQLITE_OK
}

// connKey names a connection's handle among its client data.
const connKey = "sqlite-dtree"

func bindAll(tls *libc.TLS, c *conn) (err error) {
	defer work.Recover(&err)
	key := copyOut(tls, connKey)
	defer sqlite3.Xsqlite3_free(tls, key)
	if err := c.check(sqlite3.Xsqlite3_set_clientdata(tls, c.db, key, conns.Add(c), callback(releaseConn))); err != nil {
		return err
	}
	list := functions.For(c)
	for i := range list {
		if err := c.check(bind(tls, &binding{&list[i], c, int32(host.MemoKey(i))})); err != nil {
			return err
		}
	}
	return nil
}

func bind(tls *libc.TLS, b *binding) int32 {
	name, handle, release := copyOut(tls, b.Name), bindings.Add(b), callback(releaseBinding)
	defer sqlite3.Xsqlite3_free(tls, name)
	db, arity, flags := b.conn.db, int32(b.Arity()), int32(b.Flags(sqlite3.SQLITE_VERSION_NUMBER))
	switch {
	case b.Table != nil:
		return sqlite3.Xsqlite3_create_module_v2(tls, db, name, tableModule, handle, release)
	case b.Scalar != nil:
		return sqlite3.Xsqlite3_create_function_v2(tls, db, name, arity, flags, handle, callback(callScalar), 0, 0, release)
	case b.IsWindow:
		return sqlite3.Xsqlite3_create_window_function(tls, db, name, arity, flags, handle,
			callback(step), callback(final), callback(current), callback(inverse), release)
	}
	return sqlite3.Xsqlite3_create_function_v2(tls, db, name, arity, flags, handle, 0, callback(step), callback(final), release)
}

func releaseConn(_ *libc.TLS, handle uintptr)    { conns.Remove(handle) }
func releaseBinding(_ *libc.TLS, handle uintptr) { bindings.Remove(handle) }
func releaseCall(_ *libc.TLS, handle uintptr)    { calls.Remove(handle) }

// enter finds the binding of a handle, and puts its connection on the caller's stack.
func enter(tls *libc.TLS, handle uintptr) *binding {
	b := bindings.Get(handle)
	b.conn.tls = tls
	return b
}

func callScalar(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) {
	b := enter(tls, sqlite3.Xsqlite3_user_data(tls, ctx))
	var call *host.Call
	if handle := sqlite3.Xsqlite3_get_auxdata(tls, ctx, b.memoKey); handle != 0 {
		call = calls.Get(handle)
	} else {
		call = b.NewCall()
		sqlite3.Xsqlite3_set_auxdata(tls, ctx, b.memoKey, calls.Add(call), callback(releaseCall))
	}
	result, err := call.Run(readArgs(tls, call.Room(int(argc)), argv))
	setResult(tls, ctx, result, err)
}

// groupOf finds or starts the group of an aggregate call. It is 0 without memory.
func groupOf(tls *libc.TLS, ctx uintptr) uintptr {
	b := enter(tls, sqlite3.Xsqlite3_user_data(tls, ctx))
	handle := at[uintptr](sqlite3.Xsqlite3_aggregate_context(tls, ctx, int32(pointerSize)))
	if handle == nil {
		sqlite3.Xsqlite3_result_error_nomem(tls, ctx)
		return 0
	}
	if *handle == 0 {
		*handle = groups.Add(b.NewGroup())
	}
	return *handle
}

func step(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr)    { move(tls, ctx, argc, argv, false) }
func inverse(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) { move(tls, ctx, argc, argv, true) }

func move(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr, out bool) {
	if handle := groupOf(tls, ctx); handle != 0 {
		group := groups.Get(handle)
		if err := group.Step(readArgs(tls, group.Room(int(argc)), argv), out); err != nil {
			setError(tls, ctx, err)
		}
	}
}

func current(tls *libc.TLS, ctx uintptr) { finish(tls, ctx, groups.Get) }
func final(tls *libc.TLS, ctx uintptr)   { finish(tls, ctx, groups.Remove) }

func finish(tls *libc.TLS, ctx uintptr, take func(uintptr) *host.Group) {
	if handle := groupOf(tls, ctx); handle != 0 {
		result, err := take(handle).Value()
		setResult(tls, ctx, result, err)
	}
}

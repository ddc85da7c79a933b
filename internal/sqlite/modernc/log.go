package modernc

import (
	"strings"
	"sync"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

// SQLite reads a "name" that matches no column as a string, so a misspelt
// column gives a wrong answer and no error. It says so only in its log, which
// is one for the process; the C stack tells which connection is speaking.

// logWatchers maps the *libc.TLS of each Conn to its host.Watcher.
var logWatchers sync.Map

// listenToLog is for the shell alone: a program that embeds us may have a log of its own.
var listenToLog = sync.OnceFunc(func() {
	tls := libc.NewTLS()
	defer tls.Close()
	args := tls.Alloc(16)
	defer tls.Free(16)
	sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_LOG, libc.VaList(args, callback(hearLog), uintptr(0)))
})

func hearLog(tls *libc.TLS, _ uintptr, code int32, message uintptr) {
	watcher, isWatched := logWatchers.Load(tls)
	if !isWatched || code != sqlite3.SQLITE_WARNING {
		return
	}
	if name, found := strings.CutPrefix(libc.GoString(message), "double-quoted string literal: "); found {
		watcher.(host.Watcher).Warn("There is no column " + name + ", so SQLite reads it as a text. Check its spelling, or put a text in single quotes.")
	}
}

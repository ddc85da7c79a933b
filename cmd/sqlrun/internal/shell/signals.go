package shell

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
)

// running is the statement or import that a signal would cancel, while there is one.
var running atomic.Pointer[cancellable]

type cancellable struct {
	cancel context.CancelFunc
	ended  chan struct{}
}

// ending is locked for good once a signal is ending the program.
var ending sync.Mutex

// untilInterrupt is a context that a signal ends.
func untilInterrupt() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	work := &cancellable{cancel, make(chan struct{})}
	running.Store(work)
	return ctx, func() {
		running.Store(nil)
		cancel()
		close(work.ended)
		ending.Lock() // so that nothing more is run, and the signal decides the exit code
		defer ending.Unlock()
	}
}

// HandleSignals lets Ctrl-C cancel a statement or an import. At other times it ends
// the program. So do SIGTERM and SIGHUP, once they have cancelled any such work, so
// that they leave behind no draft, and no query on a server.
func HandleSignals() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for received := range signals {
			work := running.Load()
			if work != nil && received == os.Interrupt {
				work.cancel()
				continue
			}
			ending.Lock()
			if work != nil {
				const patience = 8 * time.Second // for a server that does not answer
				work.cancel()
				select {
				case <-work.ended:
				case <-time.After(patience):
				}
			}
			output.RemoveDrafts()
			os.Exit(128 + int(received.(syscall.Signal)))
		}
	}()
}

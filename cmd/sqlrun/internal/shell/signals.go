package shell

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
)

// cancelWork ends the work that Ctrl-C is for, while there is such work.
var cancelWork atomic.Pointer[context.CancelFunc]

// untilInterrupt is a context that Ctrl-C ends.
func untilInterrupt() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	cancelWork.Store(&cancel)
	return ctx, func() {
		cancelWork.Store(nil)
		cancel()
	}
}

// HandleSignals lets Ctrl-C cancel a statement or an import. At other times it
// ends the program, as SIGTERM and SIGHUP do, without leaving a draft behind.
func HandleSignals() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for received := range signals {
			if cancel := cancelWork.Load(); cancel != nil && received == os.Interrupt {
				(*cancel)()
				continue
			}
			output.RemoveDrafts()
			os.Exit(128 + int(received.(syscall.Signal)))
		}
	}()
}

package remote

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// Turns let a session run one query at a time, and be closed from another goroutine.
type Turns struct {
	lock   sync.Mutex
	closed context.Context
	close  context.CancelFunc
}

// NewTurns starts them.
func NewTurns() *Turns {
	t := &Turns{}
	t.closed, t.close = context.WithCancel(context.Background())
	return t
}

// Take runs a query with a context that also ends when the session is closed.
func (t *Turns) Take(ctx context.Context, query func(ctx context.Context, cancel func()) error) error {
	t.lock.Lock()
	defer t.lock.Unlock()
	if err := cmp.Or(ctx.Err(), t.closed.Err()); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.closed, cancel)()
	return query(ctx, cancel)
}

// Close ends any query, and then runs last, which has a few seconds.
func (t *Turns) Close(last func(ctx context.Context)) {
	t.close()
	t.lock.Lock()
	defer t.lock.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	last(ctx)
}

package work

import (
	"context"
	"time"
)

type pollKey struct{}

// WithPoll returns a context in which Supervise asks poll whether to stop. A
// host such as SQLite may only be asked from the goroutine that it called.
func WithPoll(ctx context.Context, poll func() error) context.Context {
	return context.WithValue(ctx, pollKey{}, poll)
}

// Supervise runs a long job that does not call the host. If the context has a
// poll, the job runs aside while this goroutine polls, and an error cancels it.
func Supervise[T any](ctx context.Context, job func(context.Context) (T, error)) (result T, err error) {
	poll, polls := ctx.Value(pollKey{}).(func() error)
	if !polls {
		return job(ctx)
	}
	ctx, cancel := context.WithCancel(context.WithValue(ctx, pollKey{}, nil))
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer Recover(&err)
		result, err = job(ctx)
	}()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return result, err
		case <-ticker.C:
			if stop := poll(); stop != nil {
				cancel()
				<-done
				return result, stop
			}
		}
	}
}
